package sales

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// LimitReservation follows a caller's decision about a hold, and binds the public if the hold is now a reservation.
func (s *Service) LimitReservation(c *access.Caller, show *rules.Show, before, after *booking.Booking) (*booking.Booking, error) {
	if c.Client == "" || after == before || !rules.IsReserved(after) {
		return after, nil
	}
	return show.LimitReservation(c.Holder(), before, after, s.CanSignIn())
}

// Extend gives a hold the time that a payment would have, for its buyer to confirm a reservation in.
func (s *Service) Extend(ctx context.Context, c access.Caller, id booking.ID) (*booking.Booking, error) {
	return s.Act(ctx, c, access.On(c, id, (*rules.Show).Extend), "extend", id)
}
