package sales

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/rules"
)

// Rehold releases a hold and makes a new one for another buyer in the same step, so that nobody
// can take the seats in between. It is for a guest who has signed in. A refusal leaves the hold as it was.
func (s *Service) Rehold(ctx context.Context, c Caller, id booking.ID, buyer string, r *booking.Request) (*booking.Booking, error) {
	return s.Act(ctx, c, c.On(id, func(show *rules.Show, b *booking.Booking) (*booking.Booking, error) {
		if _, err := show.Cancel(b, booking.Cancellation{HoldOnly: true}); err != nil {
			return nil, err
		}
		return show.Hold(rules.Holder{Buyer: buyer, Client: c.Client}, r)
	}), "rehold", id, buyer)
}
