package payments

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/outbox"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/store/paymentstore"
	"github.com/usher-cinema/usher/payment"
)

const (
	day = 24 * time.Hour
	// A page that can be paid is checked at waits from pollOpen to pollIdle, which is what makes webhooks optional.
	pollOpen = 3 * time.Second
	pollIdle = 5 * time.Minute
	// closeAhead is how long before its hold ends a page is closed. It leaves the buyer the last whole second.
	closeAhead = 500 * time.Millisecond
	// pollNowTimeout bounds a check that somebody is waiting for, and can do without.
	pollNowTimeout = 5 * time.Second
	// watchUnpaid outlasts the three days in which a bank may still approve a payment that it had left unanswered.
	watchUnpaid = 5 * day
	// watchPaid outlasts the four months in which a dispute may come, and the month in which a refund may fail.
	watchPaid = 130 * day
)

// Worker polls each payment page of an account, from when it is opened until nothing more can come of it.
// Webhooks, the end of a hold and a new refund all do no more than make it poll at once.
// Each account has its own, so an outage at one delays no other, and a process without it leaves its pages alone.
func (s *Service) Worker(account string, provider payment.Provider) outbox.Receiver {
	return outbox.Receiver{
		// Few workers leave most of a provider's rate limit to the buyers who wait for a page.
		Name: rules.PaymentWorker(account), Workers: 8, Persistent: true,
		Handle: func(ctx context.Context, job jobstore.Job) (time.Time, error) {
			id, err := booking.ParseEntryID(job.Subject)
			if err != nil {
				return time.Time{}, err
			}
			return s.poll(ctx, provider, id)
		},
	}
}

// poll closes a page if it should be, takes in what the provider knows, and sends the
// refunds that are due. It asks before it sends, so that what went back already is not sent again.
func (s *Service) poll(ctx context.Context, provider payment.Provider, id booking.EntryID) (again time.Time, err error) {
	o, err := s.decide(ctx, access.Order(id.Booking), access.AsItStands)
	if err != nil {
		return again, err
	}
	p := o.Payment(id)
	if private.Of(p).Rebooked {
		return again, nil
	}
	if p.Test && !payment.InTestMode(provider) {
		return again, s.endTest(ctx, paymentstore.PaymentRef{ID: id, Account: p.Provider})
	}
	var closing error
	ending := p.Open() && o.ExpiresAt.Sub(s.Engine.Now()) <= closeAhead
	if ending || private.Of(p).Abandoned && p.Status == booking.PaymentPending {
		closing = provider.Close(ctx, private.Of(p).Page)
	}
	if p.Open() || o.Closing {
		// Backing off after an outage would let the hold lapse on a buyer who has paid.
		again = nextPoll(o, p, s.Engine.Now())
	}
	o, state, checking := s.check(ctx, provider, access.Order(o.ID), p)
	if o == nil {
		return again, errors.Join(closing, checking)
	}
	// A page can also be open without our waiting for it, as when it was made just as its attempt ended.
	p = o.Payment(id)
	if state.Status == payment.PageOpen && p.Status != booking.PaymentPending {
		closing = provider.Close(ctx, private.Of(p).Page)
	}
	o, err = s.sendRefunds(ctx, provider, o, p)
	if err := errors.Join(closing, checking, err); err != nil {
		return again, err
	}
	return nextPoll(o, p, s.Engine.Now()), nil
}

// check returns the order if it has taken in an answer, which comes with an error if the answer was incomplete.
func (s *Service) check(
	ctx context.Context, provider payment.Provider, target access.Target, p *booking.Payment,
) (*sales.Order, payment.State, error) {
	state, failure := provider.Check(ctx, private.Of(p).Page)
	if failure != nil && !state.Incomplete {
		return nil, state, failure
	}
	// A provider that has used up the time may still have told of the money.
	o, err := s.decide(context.WithoutCancel(ctx), target, func(o *rules.Order) error {
		if payment.InTestMode(provider) {
			o.MarkTest(p.ID) // one of schema 1 may not be marked yet
		}
		return o.Reconcile(p.ID, state)
	})
	return o, state, errors.Join(failure, err)
}

func (s *Service) sendRefunds(
	ctx context.Context, provider payment.Provider, o *sales.Order, attempt *booking.Payment,
) (*sales.Order, error) {
	for i := 0; i < len(o.Refunds); i++ {
		refund := o.Refunds[i]
		from := o.Payment(refund.Payment)
		if !rules.Unsent(&refund) || rules.Attempt(o.Payments, from) != attempt.ID {
			continue
		}
		answer, err := provider.Refund(ctx, payment.RefundOrder{
			ID: refund.ID.String(), Page: private.Of(attempt).Page, Charge: from.Reference,
			Amount: refund.Amount, Currency: refund.Currency, Charged: from.Amount,
		})
		refused := errors.Is(err, payment.ErrRefused)
		if refused {
			s.Logger.Error("the provider refused a refund", "refund", refund.ID, "error", err)
			// The cause may be a refund or a dispute since the last poll, and then staff must not pay as well.
			_, _, err = s.check(ctx, provider, access.Order(o.ID), attempt)
		}
		if err != nil {
			return nil, err
		}
		o, err = s.decide(ctx, access.Order(o.ID), func(o *rules.Order) error {
			if refused {
				o.NotSent(refund.ID)
			} else {
				o.Sent(refund.ID, answer)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return o, nil
}

// nextPoll is soon while something is under way, then ever more rarely, and zero once it is all over.
func nextPoll(o *sales.Order, attempt *booking.Payment, now time.Time) time.Time {
	latest, underWay := attempt.CreatedAt, attempt.Status == booking.PaymentPending
	if attempt.Open() || o.Closing && attempt.Awaited() {
		// Providers rate-limit reads. Polls are closest when most buyers pay, and when a late one would cost the seats.
		left := o.ExpiresAt.Sub(now)
		wait := min(max(min(now.Sub(latest), left)/20, pollOpen), pollIdle)
		if left > closeAhead {
			wait = min(wait, left-closeAhead)
		}
		return now.Add(wait)
	}
	for _, refund := range o.Refunds {
		if rules.Attempt(o.Payments, o.Payment(refund.Payment)) == attempt.ID && refund.Status != booking.RefundVoid {
			latest, underWay = refund.CreatedAt, underWay || refund.Status == booking.RefundDue
		}
	}
	until := private.Of(attempt).Deadline.Add(watchUnpaid)
	if attempt.Status == booking.PaymentSuccess {
		until = latest.Add(watchPaid)
	}
	switch age := now.Sub(latest); {
	case underWay:
		return now.Add(min(max(age, pollOpen), 6*time.Hour))
	case now.Before(until):
		return now.Add(min(max(2*age, 5*time.Minute), 14*day))
	}
	return time.Time{}
}

// Refresh asks the provider about an order's latest page at once, for a buyer who has just come
// back from it. If the provider cannot say, the order is returned as it stands.
func (s *Service) Refresh(ctx context.Context, o *sales.Order) *sales.Order {
	for _, p := range slices.Backward(o.Payments) {
		if p.Awaited() {
			return s.pollNow(ctx, o, &p)
		}
	}
	return o
}

// pollNow checks a payment's page out of turn, and leaves it to the worker if that fails.
func (s *Service) pollNow(ctx context.Context, o *sales.Order, p *booking.Payment) *sales.Order {
	ctx, cancel := context.WithTimeout(ctx, pollNowTimeout)
	defer cancel()
	if provider := s.Providers()[p.Provider]; provider != nil && payment.InTestMode(provider) == p.Test {
		if checked, _, _ := s.check(ctx, provider, access.TargetOf(o), o.Payment(rules.Attempt(o.Payments, p))); checked != nil {
			return checked
		}
	}
	return o
}

// RefreshBooking is Refresh for a booking's order.
func (s *Service) RefreshBooking(ctx context.Context, b *booking.Booking) *booking.Booking {
	if !b.AwaitsProvider() {
		return b
	}
	o, err := s.Sales.Order(ctx, access.System(), access.OrderOf(b.ID))
	if err != nil {
		return b
	}
	return s.Refresh(ctx, o).Via
}
