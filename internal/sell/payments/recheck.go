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
// returns the order as it stands, and the worker's poll comes within seconds anyway.
func (s *Service) Recheck(ctx context.Context, c access.Caller, target access.Target) (*sales.Order, error) {
	o, err := s.Sales.ActOnOrder(ctx, c, access.OnOrder(c, target, access.AsItStands), "recheck", target.ID)
	if err != nil {
		return nil, err
	}
	if o.AwaitsProvider() && s.rechecks.allow(o.ID, s.Engine.Now()) {
		o = sales.ViewOrder(c, s.Refresh(ctx, o))
	}
	s.Await(ctx, o.Payments)
	return o, nil
}

// Await is for a buyer who is watching for their payment. However old its page is, the next poll comes within seconds.
func (s *Service) Await(ctx context.Context, payments []booking.Payment) {
	// Rounding keeps the polls pollOpen apart, however often the buyer asks.
	soon := s.Engine.Now().Truncate(pollOpen).Add(pollOpen)
	for _, p := range payments {
		if !p.Open() || private.Of(&p).Page == "" {
			continue
		}
		job := jobstore.JobKey{Receiver: rules.PaymentWorker(p.Provider), Subject: p.ID.String()}
		if err := s.JobStore.ExpediteJob(ctx, job, soon); err != nil && ctx.Err() == nil {
			s.Logger.Warn("the poll of a payment could not be brought forward", "payment", p.ID, "error", err)
		}
	}
}

// recheckLimiter lets through a few orders in each second, once each.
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

// Stop closes the page on which an order can be paid, and keeps its holds. If the page
// turns out to be paid, the order comes back confirmed. What the provider does not answer is left to the worker.
func (s *Service) Stop(ctx context.Context, c access.Caller, target access.Target) (*sales.Order, error) {
	o, err := s.Sales.ActOnOrder(ctx, c, access.OnOrder(c, target, (*rules.Order).StopPayment), "stop-payment", target.ID)
	if err != nil || o.Attempt == (booking.EntryID{}) {
		return o, err
	}
	open := o.Payment(o.Attempt)
	if provider := s.Providers()[open.Provider]; provider != nil {
		call, cancel := context.WithTimeout(ctx, pollNowTimeout)
		defer cancel()
		_ = provider.Close(call, private.Of(open).Page) // the worker tries again
	}
	return sales.ViewOrder(c, s.pollNow(ctx, o, open)), nil
}
