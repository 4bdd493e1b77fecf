package sales

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// Hold takes seats at a show.
func (s *Service) Hold(ctx context.Context, c access.Caller, show catalog.ID, r *booking.Request) (*booking.Booking, error) {
	return s.HoldIf(ctx, c, show, r, nil)
}

// ErrNotTried is how HoldIf answers if its condition fails.
var ErrNotTried = fault.New(fault.Unavailable, "the seats could not be held just now; try again")

// HoldIf is Hold, provided that a condition is true of the show at the moment of the decision.
func (s *Service) HoldIf(
	ctx context.Context, c access.Caller, show catalog.ID, r *booking.Request, condition func(*rules.Show) bool,
) (*booking.Booking, error) {
	t := s.acquirePermits(ctx, &c, show, r)
	b, err := s.Act(ctx, c, access.OnShow(c, show, func(show *rules.Show) (*booking.Booking, error) {
		if condition != nil && !condition(show) {
			return nil, ErrNotTried
		}
		return s.throughGate(&c, show, func() (*booking.Booking, error) { return t.decide(show, c.Holder(), nil, r) })
	}), "hold", r)
	s.releasePermits(ctx, t, err)
	s.countTowardsRush(ctx, &c, show, err)
	return b, err
}

// Hire holds the whole room at a show.
func (s *Service) Hire(ctx context.Context, c access.Caller, show catalog.ID, h booking.Hire) (*booking.Booking, error) {
	return s.Act(ctx, c, access.OnShow(c, show, func(show *rules.Show) (*booking.Booking, error) {
		return show.Hire(c.Holder(), h)
	}), "hire", h)
}

// Change alters a hold. A refusal leaves it as it was.
func (s *Service) Change(ctx context.Context, c access.Caller, id booking.ID, r *booking.Request) (*booking.Booking, error) {
	t := s.acquirePermits(ctx, &c, id.Show, r)
	b, err := s.Act(ctx, c, access.On(c, id, func(show *rules.Show, b *booking.Booking) (*booking.Booking, error) {
		change := func() (*booking.Booking, error) {
			changed, err := t.decide(show, c.Holder(), b, r)
			if err != nil {
				return nil, err
			}
			return s.LimitReservation(&c, show, b, changed)
		}
		if r.Size() <= len(b.Seats) {
			return change()
		}
		return s.throughGate(&c, show, change)
	}), "change", id, r)
	s.releasePermits(ctx, t, err)
	return b, err
}

// Confirm takes the caller's word about a payment that it handled itself.
func (s *Service) Confirm(ctx context.Context, c access.Caller, id booking.ID, r booking.Report) (*booking.Booking, error) {
	return Via(s.Report(ctx, c, access.OrderOf(id), r))
}

// Cancel releases a hold, or cancels tickets under the refund policy.
func (s *Service) Cancel(ctx context.Context, c access.Caller, id booking.ID, r booking.Cancellation) (*booking.Booking, error) {
	return s.Act(ctx, c, access.On(c, id, func(show *rules.Show, b *booking.Booking) (*booking.Booking, error) {
		after, err := show.Cancel(b, r)
		if after == b && c.Staff != 0 && r.Refund != nil { // or staff would be told to give money back twice
			return nil, fault.New(fault.BookingCancelled, "these tickets were cancelled already")
		}
		return after, err
	}), "cancel", id, r, r.Override)
}

// Booking returns a booking as it stands, with its show.
func (s *Service) Booking(ctx context.Context, c access.Caller, id booking.ID) (*booking.Booking, *catalog.Show, error) {
	type withShow struct {
		*booking.Booking
		show *catalog.Show
	}
	found, err := engine.Read(ctx, s.engine, access.On(c, id, func(show *rules.Show, b *booking.Booking) (withShow, error) {
		return withShow{b, show.Show}, nil
	}))
	return view(&c, found.Booking), found.show, err
}

// Quote says what a cancellation would return now.
func (s *Service) Quote(ctx context.Context, c access.Caller, id booking.ID, r booking.Cancellation) (booking.Quote, error) {
	return engine.Do(ctx, s.engine, quoting(c, id, r))
}

func quoting(c access.Caller, id booking.ID, r booking.Cancellation) engine.Command[booking.Quote] {
	command := access.On(c, id, func(show *rules.Show, b *booking.Booking) (booking.Quote, error) { return show.Quote(b, r) })
	command.ReadOnly = true
	return command
}

// Seats returns a show's seats as of a moment within the call. For the public, see [Service.VisibleSeats].
func (s *Service) Seats(ctx context.Context, show catalog.ID) (*rules.Snapshot, error) {
	return s.seats(ctx, access.System(), show)
}

func (s *Service) seats(ctx context.Context, c access.Caller, show catalog.ID) (*rules.Snapshot, error) {
	return engine.Read(ctx, s.engine, access.OnShow(c, show, func(show *rules.Show) (*rules.Snapshot, error) {
		return show.Snapshot(), nil
	}))
}

// Follow is [Service.Booking], but for a hold that was rebooked returns the booking that took its place.
func (s *Service) Follow(ctx context.Context, c access.Caller, id booking.ID) (*booking.Booking, *catalog.Show, error) {
	b, show, err := s.Booking(ctx, c, id)
	if err == nil && b.RebookedAs != (booking.ID{}) {
		return s.Booking(ctx, c, b.RebookedAs)
	}
	return b, show, err
}

// LimitReservation follows a caller's decision about a hold, and binds the public if the hold is now a reservation.
func (s *Service) LimitReservation(c *access.Caller, show *rules.Show, before, after *booking.Booking) (*booking.Booking, error) {
	if c.Client == "" || after == before || !rules.IsReserved(after) {
		return after, nil
	}
	return show.LimitReservation(c.Holder(), before, after, s.Proofs())
}
