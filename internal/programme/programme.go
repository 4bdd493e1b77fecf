// Package programme changes the catalog and searches it.
package programme

import (
	"context"
	"errors"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store"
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
	store *store.Store
	now   func() time.Time
}

// New returns a service on a store.
func New(st *store.Store, now func() time.Time) *Service { return &Service{store: st, now: now} }

// Apply stores changes, whole or not at all. A dry run makes the same checks and the same
// report, and stores nothing. A refusal is [catalog.Problems], with everything that is wrong.
func (s *Service) Apply(ctx context.Context, changes catalog.Changes, dryRun bool) (catalog.Report, error) {
	in, err := prepare(changes)
	if err != nil {
		return catalog.Report{}, err
	}
	var d *draft
	compare := func(tx *store.CatalogTx) error {
		d = &draft{tx: tx, now: s.now()}
		return d.compare(ctx, in)
	}
	// A rehearsal on a snapshot keeps changes that are refused, or stored already, from holding up sales.
	if err := s.edit(ctx, sqldb.Snapshot, compare); err != nil {
		return catalog.Report{}, err
	}
	if dryRun {
		d.report.DryRun, d.report.ShowIDs = true, nil
	}
	if dryRun || d.writes.Empty() {
		return d.report, nil
	}
	err = s.edit(ctx, sqldb.Write, func(tx *store.CatalogTx) error {
		if err := compare(tx); err != nil {
			return err
		}
		return tx.Write(ctx, &d.writes)
	})
	if err != nil {
		return catalog.Report{}, err
	}
	if len(d.writes.NewShows) >= manyShows {
		_ = s.store.Analyze(ctx) // the changes are stored, and the database will do this by itself in time
	}
	return d.report, nil
}

// edit runs work in a transaction, and again if that lost a wait for a lock.
func (s *Service) edit(ctx context.Context, mode sqldb.Mode, work func(*store.CatalogTx) error) (err error) {
	for range attempts {
		err = s.store.EditCatalog(ctx, mode, work)
		if errors.Is(err, sqldb.ErrUnknownCommit) {
			return fault.New(fault.OutcomeUnknown, "the change may or may not have been stored; making it again is safe").Because(err)
		}
		if !errors.Is(err, sqldb.ErrContended) {
			return err
		}
	}
	return fault.New(fault.Unavailable, "the database is too busy, and nothing was changed; try again").Because(err)
}
