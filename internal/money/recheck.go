package money

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/rules"
	"github.com/usher-cinema/usher/internal/sales"
)

// rechecksPerSecond leaves most of a provider's rate limit to the buyers who wait for a page.
const rechecksPerSecond = 5

// Recheck is Refresh for a caller who may ask any number of times. Past its ration, it
// returns the booking as it stands, and the regular look comes within seconds anyway.
func (s *Service) Recheck(ctx context.Context, c sales.Caller, id booking.ID) (*booking.Booking, error) {
	b, err := s.Sales.Act(ctx, c, c.On(id, func(_ *rules.Show, b *booking.Booking) (*booking.Booking, error) { return b, nil }), "recheck", id)
	if err != nil {
		return nil, err
	}
	awaited := slices.ContainsFunc(b.Payments, func(p booking.Payment) bool { return p.Open() && p.Page != "" })
	if awaited && s.rechecks.allow(id, s.Engine.Now()) {
		b = s.Refresh(ctx, b)
	}
	return b, nil
}

// ration lets through a few bookings in each second, once each.
type ration struct {
	mu     sync.Mutex
	second int64
	served []booking.ID
}

func (r *ration) allow(id booking.ID, now time.Time) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if now.Unix() != r.second {
		r.second, r.served = now.Unix(), nil
	}
	if len(r.served) == rechecksPerSecond || slices.Contains(r.served, id) {
		return false
	}
	r.served = append(r.served, id)
	return true
}
