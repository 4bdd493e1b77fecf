package sales

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// Transfer gives a hold to another buyer. It is for a guest who has signed in.
func (s *Service) Transfer(ctx context.Context, c access.Caller, id booking.ID, buyer string) (*booking.Booking, error) {
	return s.Act(ctx, c, access.On(c, id, func(show *rules.Show, b *booking.Booking) (*booking.Booking, error) {
		transferred, err := show.Transfer(b, buyer)
		if err != nil {
			return nil, err
		}
		return s.LimitReservation(new(c.For(buyer)), show, b, transferred)
	}), "transfer", id, buyer)
}
