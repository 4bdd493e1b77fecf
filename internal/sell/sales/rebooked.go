package sales

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
)

// Follow is [Service.Booking], but for a hold that was rebooked returns the booking that took its place.
func (s *Service) Follow(ctx context.Context, c access.Caller, id booking.ID) (*booking.Booking, *catalog.Show, error) {
	b, show, err := s.Booking(ctx, c, id)
	if err == nil && b.RebookedAs != (booking.ID{}) {
		return s.Booking(ctx, c, b.RebookedAs)
	}
	return b, show, err
}
