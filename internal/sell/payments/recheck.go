package payments

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/store/jobstore"
)

// rechecksPerSecond leaves most of a provider's rate limit to the buyers who wait for a page.
const rechecksPerSecond = 5

// Recheck is Refresh for a caller who may ask any number of times. Past the rate limit, it
// returns the booking as it stands, and the worker's poll comes within seconds anyway.
func (s *Service) Recheck(ctx context.Context, c access.Caller, id booking.ID) (*booking.Booking, error) {
	command := access.On(c, id, func(_ *rules.Show, b *booking.Booking) (*booking.Booking, error) { return b, nil })
	b, err := s.Sales.Act(ctx, c, command, "recheck", id)
	if err != nil {
		return nil, err
	}
	if b.AwaitsProvider() && s.rechecks.allow(id, s.Engine.Now()) {
		b = s.Refresh(ctx, b)
	}
	s.Await(ctx, b)
	return b, nil
}

// Await is for a buyer who is watching for their payment. However old its page is, the next poll comes within seconds.
func (s *Service) Await(ctx context.Context, b *booking.Booking) {
	// Rounding keeps the polls pollOpen apart, however often the buyer asks.
	soon := s.Engine.Now().Truncate(pollOpen).Add(pollOpen)
	for _, p := range b.Payments {
		if !p.Open() || private.Of(&p).Page == "" {
			continue
		}
		job := jobstore.JobKey{Receiver: rules.PaymentWorker(p.Provider), Subject: p.ID.String()}
		if err := s.JobStore.ExpediteJob(ctx, job, soon); err != nil && ctx.Err() == nil {
			s.Logger.Warn("the poll of a payment could not be brought forward", "payment", p.ID, "error", err)
		}
	}
}

// recheckLimiter lets through a few bookings in each second, once each.
type recheckLimiter struct {
	mu     sync.Mutex
	second int64
	served []booking.ID
}

func (r *recheckLimiter) allow(id booking.ID, now time.Time) bool {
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

// Stop closes the page on which a hold can be paid, and keeps the hold. If the page
// turns out to be paid, the booking comes back confirmed. What the provider does not answer is left to the worker.
func (s *Service) Stop(ctx context.Context, c access.Caller, id booking.ID) (*booking.Booking, error) {
	type withPage = rules.WithDetail[*booking.Payment]
	command := access.On(c, id, func(show *rules.Show, hold *booking.Booking) (withPage, error) {
		b, err := show.StopPayment(hold)
		return withPage{Booking: b, Detail: hold.OpenPage()}, err
	})
	b, open, err := sales.ActWithDetail(ctx, s.Sales, c, command, "stop-payment", id)
	if err != nil || open == nil {
		return b, err
	}
	if provider := s.Providers()[open.Provider]; provider != nil {
		call, cancel := context.WithTimeout(ctx, pollNowTimeout)
		defer cancel()
		_ = provider.Close(call, private.Of(open).Page) // the worker tries again
	}
	return s.pollNow(ctx, b, open), nil
}
