package sales

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/rules"
)

// Transfer gives a hold to another buyer. It is for a guest who has signed in.
func (s *Service) Transfer(ctx context.Context, c Caller, id booking.ID, buyer string) (*booking.Booking, error) {
	return s.Act(ctx, c, c.On(id, func(show *rules.Show, b *booking.Booking) (*booking.Booking, error) {
		return show.Transfer(b, buyer)
	}), "transfer", id, buyer)
}
