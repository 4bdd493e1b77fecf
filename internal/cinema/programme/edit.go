package programme

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Editable is a show as its form needs it.
type Editable struct {
	*catalogstore.ShowRecord
	// HadBuyers is set if it can no longer be deleted.
	HadBuyers bool
}

// Editable returns a show as it is stored.
func (s *Service) Editable(ctx context.Context, id catalog.ID) (e Editable, err error) {
	err = s.edit(ctx, sqldb.Snapshot, func(tx *catalogstore.Tx) (err error) {
		e, err = s.editable(ctx, tx, id)
		return err
	})
	return e, err
}

func (s *Service) editable(ctx context.Context, tx *catalogstore.Tx, id catalog.ID) (e Editable, err error) {
	e.ShowRecord, err = s.allowedShow(ctx, tx, id)
	if err == nil {
		e.HadBuyers, err = tx.Shows.HadBuyers(ctx, id)
	}
	return e, err
}

func (s *Service) allowedShow(ctx context.Context, tx *catalogstore.Tx, id catalog.ID) (*catalogstore.ShowRecord, error) {
	show, err := tx.Shows.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	return show, s.allowed.Check(show.Screen.Cinema.ID)
}

// EditShow changes a show's movie, details and opening by the rules of [Service.Apply].
// Change is given the show as it is, perhaps more than once, and cannot move it.
func (s *Service) EditShow(ctx context.Context, id catalog.ID, change func(*catalog.Screening) error) (Proposal, error) {
	return s.propose(ctx, false, func(tx *catalogstore.Tx) (*input, error) {
		show, err := s.allowedShow(ctx, tx, id)
		if err != nil {
			return nil, err
		}
		if show.Cancelled {
			return nil, fault.New(fault.ShowCancelled, "a cancelled show cannot be edited")
		}
		was, is := screeningOf(show), screeningOf(show)
		if err := change(&is); err != nil {
			return nil, err
		}
		is.Reference, is.City, is.Cinema, is.Screen, is.Start = was.Reference, was.City, was.Cinema, was.Screen, was.Start
		is.Clear = catalog.ShowDetails()
		return (&showList{screenings: []catalog.Screening{is}}).input(nil)
	})
}

// DeleteShow removes a show that nobody has ever held, bought or waited for a seat of, even if it is cancelled.
func (s *Service) DeleteShow(ctx context.Context, id catalog.ID) error {
	return s.edit(ctx, sqldb.Write, func(tx *catalogstore.Tx) error {
		show, err := s.editable(ctx, tx, id)
		if err != nil {
			return err
		}
		if show.HadBuyers {
			return fault.New(fault.ShowBooked, "%s has had a booking or a waitlist, so it can only be cancelled", describe(show.ShowRecord))
		}
		return tx.Shows.Delete(ctx, id)
	})
}

// ReplaceLink gives a show that is reached by link another, on every server. The old one opens nothing from then on.
func (s *Service) ReplaceLink(ctx context.Context, id catalog.ID) error {
	show, err := s.Show(ctx, id)
	if err != nil {
		return err
	}
	if show.Visibility != catalog.ByLink {
		return fault.New(fault.Invalid, "this show is not reached by link, so it has none to replace")
	}
	return s.edit(ctx, sqldb.Write, func(tx *catalogstore.Tx) error { return tx.Shows.ReplaceLink(ctx, id, s.now()) })
}
