// Package moves takes a show with its audience to another screen, plan or time, and takes seats out of use.
//
// A move changes the catalog and the sales in one transaction. That locks the catalog, and then
// the engine locks the shows' heads and any allowances. A preview is the same work on a snapshot.
package moves

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

var errUnreserved = fault.New(fault.Invalid, "the seating is unreserved, so there are no seats to name: block places, or lower the capacity")

// Service moves shows.
type Service struct {
	Store     showstore.Queries
	Engine    *engine.Engine
	Programme *programme.Service
}

// Result is a reseating with its seat maps.
type Result struct {
	booking.Reseating
	// Before and After have an entry for each of its shows.
	Before, After []*rules.Snapshot

	moved []*catalogstore.ShowRecord
}

// Move moves a show or, as a preview, only says what that would do.
func (s *Service) Move(ctx context.Context, c access.Caller, id catalog.ID, m booking.Move, preview bool) (Result, error) {
	show, err := s.Store.Show(ctx, id)
	if err != nil {
		return Result{}, err
	}
	key, err := c.Request("move", m)
	if err != nil {
		return Result{}, err
	}
	r := request{consent: m.Consent, preview: preview, key: key, arguments: fmt.Sprint(m.OutOfUse)}
	return s.run(ctx, c, show.Cinema, r, func(tx *programme.CinemaTx) (steps []step, err error) {
		relocations, err := tx.Relocate(ctx, id, m)
		if err != nil {
			return nil, err
		}
		steps = make([]step, len(relocations))
		for i, relocation := range relocations {
			steps[i], err = stepFor(ctx, tx, relocation)
			if err != nil {
				return nil, err
			}
		}
		if len(m.OutOfUse) > 0 && relocations[0].Is.Unreserved() {
			return nil, errUnreserved
		}
		closed, err := seatsOf(ctx, tx, relocations[0].Is.Plan, m.OutOfUse)
		steps[0].closed = append(steps[0].closed, closed...)
		return steps, err
	})
}

// stepFor blocks the seats that are out of use on a show's new screen, and unblocks those of its old one.
func stepFor(ctx context.Context, tx *programme.CinemaTx, r programme.Relocation) (s step, err error) {
	s.Relocation = r
	if !r.Replanned() {
		return s, nil
	}
	s.plan, err = tx.Plan(ctx, r.Is.Plan)
	if err == nil {
		s.closed, err = tx.Cinemas.OutOfUse(ctx, r.Is.Screen)
	}
	if err == nil {
		s.reopened, err = tx.Cinemas.OutOfUse(ctx, r.Was.Screen)
	}
	return s, err
}

// SetOutOfUse takes seats of a screen out of use and puts others back or, as a preview, only says what that would do.
func (s *Service) SetOutOfUse(ctx context.Context, c access.Caller, cinemaID catalog.ID, b booking.Breakage, preview bool) (Result, error) {
	cinema, err := s.Store.Cinema(ctx, cinemaID)
	if err != nil {
		return Result{}, err
	}
	if len(b.OutOfUse)+len(b.BackInUse) == 0 {
		return Result{}, fault.New(fault.Invalid, "name the seats to take out of use, or to put back")
	}
	r := request{consent: b.Consent, preview: preview, arguments: fmt.Sprint(b.Screen, b.OutOfUse, b.BackInUse)}
	return s.run(ctx, c, cinema, r, func(tx *programme.CinemaTx) (steps []step, err error) {
		screen, err := tx.Screen(b.Screen)
		if err != nil {
			return nil, err
		}
		change, all, err := breakage(ctx, tx, screen, b)
		if err == nil && !preview {
			err = tx.Cinemas.SetOutOfUse(ctx, screen, all)
		}
		if err != nil {
			return nil, err
		}
		coming, err := tx.Coming(ctx, screen)
		for _, show := range coming {
			change.Relocation = show
			steps = append(steps, change)
		}
		return steps, err
	})
}

// breakage returns what closes and reopens at each show of a screen, and all that is then out of use.
func breakage(
	ctx context.Context, tx *programme.CinemaTx, screen *catalogstore.ScreenRecord, b booking.Breakage,
) (change step, all []string, err error) {
	all, err = tx.Cinemas.OutOfUse(ctx, screen)
	if err != nil {
		return change, nil, err
	}
	plan, err := tx.Plan(ctx, screen.Plan)
	if err != nil {
		return change, nil, err
	}
	// A seat can be put back although the plan has since lost it.
	var others []string
	for _, id := range plan.WholeSofas(b.BackInUse) {
		if i := slices.IndexFunc(all, func(seat string) bool { return strings.EqualFold(seat, id) }); i >= 0 {
			change.reopened = append(change.reopened, all[i])
			all = slices.Delete(all, i, i+1)
		} else {
			others = append(others, id)
		}
	}
	_, unknown := seatsOf(ctx, tx, screen.Plan, others)
	change.closed, err = seatsOf(ctx, tx, screen.Plan, b.OutOfUse)
	return change, slices.Compact(slices.Sorted(slices.Values(append(all, change.closed...)))), cmp.Or(err, unknown)
}

// seatsOf returns ids as a plan spells them, with the rest of their sofas.
func seatsOf(ctx context.Context, tx *programme.CinemaTx, record *catalogstore.PlanRecord, ids []string) (seats []string, err error) {
	if len(ids) > 0 && record.Unreserved {
		return nil, errUnreserved
	}
	plan, err := tx.Plan(ctx, record)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		i, ok := plan.Find(id)
		if !ok {
			return nil, fault.New(fault.UnknownSeat, "the room has no seat %.40q", id)
		}
		seats = append(seats, plan.Seats()[i].ID)
	}
	return plan.WholeSofas(seats), nil
}

// ScreenUse is a screen with its seats that are out of use.
type ScreenUse struct {
	Name       string   `json:"name"`
	Seats      int      `json:"seats_total"`
	OutOfUse   []string `json:"out_of_use"`
	Unreserved bool     `json:"unreserved,omitempty" doc:"It has a capacity and no seat plan"`
	// Outdated is set if the show that was asked about is on an older plan of this screen.
	Outdated bool `json:"-"`
}

// Screens lists a cinema's screens. The show is optional.
func (s *Service) Screens(ctx context.Context, c access.Caller, cinemaID, show catalog.ID) (screens []ScreenUse, err error) {
	cinema, err := s.Store.Cinema(ctx, cinemaID)
	if err != nil {
		return nil, err
	}
	if err := c.Cinemas.Check(cinemaID); err != nil {
		return nil, err
	}
	err = s.Programme.InCinemaTx(ctx, sqldb.Snapshot, cinema, func(tx *programme.CinemaTx) (err error) {
		own := &catalogstore.ShowRecord{}
		if show != 0 {
			own, err = tx.Record(ctx, show)
			if err != nil {
				return err
			}
		}
		screens = make([]ScreenUse, len(tx.Screens()))
		return sqldb.ForEach(ctx, tx, tx.Screens(), func(screen *catalogstore.ScreenRecord) error {
			outOfUse, err := tx.Cinemas.OutOfUse(ctx, screen)
			outdated := own.Screen == screen && own.Plan.Digest != screen.Plan.Digest
			screens[slices.Index(tx.Screens(), screen)] = ScreenUse{screen.Name, screen.Plan.Capacity, outOfUse, screen.Plan.Unreserved, outdated}
			return err
		})
	})
	return screens, err
}
