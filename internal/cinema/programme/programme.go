// Package programme changes the catalog, and reads what its forms need.
package programme

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/allowancestore"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

const (
	// attempts bounds the wait for locks, each of which the database gives up on after a few seconds.
	attempts = 3
	// manyShows is enough new shows to change how searches are best planned.
	manyShows = 5000
)

// Service holds the operations on the catalog.
type Service struct {
	allowanceStore allowancestore.Queries
	catalogStore   catalogstore.Queries
	showStore      showstore.Queries
	now            func() time.Time
	edits          *atomic.Int64
	// These are set by Within, Sharing and AsPreviewed.
	allowed   access.Cinemas
	shares    bool
	previewed string
}

// New returns a service on a store, for all cinemas.
func New(st *store.Store, now func() time.Time) *Service {
	return &Service{
		allowanceStore: allowancestore.New(st), catalogStore: catalogstore.New(st),
		showStore: showstore.New(st), edits: new(atomic.Int64),
		now: now, allowed: access.AllCinemas(),
	}
}

// Apply stores changes, whole or not at all. A dry run makes the same checks and the same
// report, and stores nothing. A refusal is [catalog.Problems], with everything that is wrong.
func (s *Service) Apply(ctx context.Context, changes catalog.Changes, dryRun bool) (catalog.Report, error) {
	in, err := prepare(changes)
	if err != nil {
		return catalog.Report{}, err
	}
	in.importing = true
	if !s.shares && !s.allowed.All() {
		in.refuseShared()
	}
	d, err := s.apply(ctx, dryRun, func(*catalogstore.Tx) (*input, error) { return in, nil })
	if err != nil {
		return catalog.Report{}, err
	}
	return d.report, nil
}

// apply stores an input, which may depend on the catalog as it then is. It returns the last draft even if that is refused.
func (s *Service) apply(ctx context.Context, dryRun bool, read func(*catalogstore.Tx) (*input, error)) (*draft, error) {
	d := &draft{}
	compare := func(tx *catalogstore.Tx) error {
		d = newDraft(tx, s.now(), s.allowed)
		in, err := read(tx)
		if err != nil {
			return err
		}
		err = d.compare(ctx, in)
		if err == nil && s.previewed != "" && s.previewed != Digest(d.report) {
			return errStale
		}
		return err
	}
	// A dry run on a snapshot keeps changes that are refused, or stored already, from holding up sales.
	if err := s.edit(ctx, sqldb.Snapshot, compare); err != nil {
		return d, err
	}
	if dryRun {
		d.preview()
	}
	if dryRun || d.writes.Empty() {
		return d, nil
	}
	err := s.edit(ctx, sqldb.Write, func(tx *catalogstore.Tx) error {
		if err := compare(tx); err != nil {
			return err
		}
		return tx.Write(ctx, &d.writes)
	})
	if err == nil && len(d.writes.NewShows) >= manyShows {
		_ = s.catalogStore.Analyze(ctx) // the changes are stored, and the database will do this by itself in time
	}
	return d, err
}

// edit runs work in a transaction, and again if that lost a wait for a lock.
func (s *Service) edit(ctx context.Context, mode sqldb.Mode, work func(*catalogstore.Tx) error) (err error) {
	if mode == sqldb.Write {
		defer s.edits.Add(1)
	}
	for range attempts {
		err = s.catalogStore.Edit(ctx, mode, work)
		if !errors.Is(err, sqldb.ErrContended) || errors.Is(err, fault.OutcomeUnknown) {
			return err
		}
	}
	return fault.New(fault.Unavailable, "the database is too busy, and nothing was changed; try again").Because(err)
}

// Edits rises with each change that this server makes to the catalog.
func (s *Service) Edits() int64 { return s.edits.Load() }

// The stored records that operations return, under names that pages and routes can use.
type (
	// MovieRecord is a movie with its opening.
	MovieRecord = catalogstore.MovieRecord
	// LastShown is a movie with the details of its last show.
	LastShown = catalogstore.LastShown
	// ScreenRecord is a screen with its cinema and its plan.
	ScreenRecord = catalogstore.ScreenRecord
	// ScreenSetup is a screen as its set-up shows it.
	ScreenSetup = catalogstore.ScreenSetup
	// OldPlanShow is a show that still has an earlier plan of its screen.
	OldPlanShow = catalogstore.OldPlanShow
)

// Within returns the service for a caller. One who is limited to some cinemas
// adds no cinema, and changes neither another nor what they all share.
func (s *Service) Within(cinemas access.Cinemas) *Service {
	limited := *s
	limited.allowed = cinemas
	return &limited
}

// Sharing returns the service for a limited caller who may, or may not, import movies and coupons all the same.
func (s *Service) Sharing(may bool) *Service {
	sharing := *s
	sharing.shares = may
	return &sharing
}

// refuseShared takes from the input what concerns every cinema.
func (in *input) refuseShared() {

	for _, release := range in.releases {
		in.problems.Add(release.Source, "the opening of %q concerns every cinema, and you are limited to some", release.Title)
	}
	for _, coupon := range in.coupons {
		in.problems.Add("", "the coupon %s concerns every cinema, and you are limited to some", coupon.Code)
	}
	for _, list := range in.priceLists {
		in.problems.Add(list.Source, "the price list %q concerns every cinema, and you are limited to some", list.Name)
	}
	for _, distributor := range in.distributors {
		in.problems.Add(distributor.Source, "the distributor %q concerns every cinema, and you are limited to some", distributor.Name)
	}
	for _, season := range in.seasons {
		in.problems.Add(season.Source, "the season %q concerns every cinema, and you are limited to some", season.Name)
	}
	for _, t := range in.translations {
		in.problems.Add(t.Source, "the translation of %.80q concerns every cinema, and you are limited to some", t.Original)
	}
	in.releases, in.coupons, in.priceLists, in.distributors, in.seasons, in.translations = nil, nil, nil, nil, nil, nil
}
