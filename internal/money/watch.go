package money

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/outbox"
	"github.com/usher-cinema/usher/internal/rules"
	"github.com/usher-cinema/usher/internal/sales"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/payment"
)

const (
	day = 24 * time.Hour
	// pollOpen is how often a page that can be paid is checked, which is what makes webhooks optional.
	pollOpen = 3 * time.Second
	// watchUnpaid outlasts the three days in which a bank may still approve a payment that it had left unanswered.
	watchUnpaid = 5 * day
	// watchPaid outlasts the four months in which a dispute may come, and the month in which a refund may fail.
	watchPaid = 130 * day
)

// Worker watches each payment page, from when it is opened until nothing more can come of it.
// Webhooks, the end of a hold and a new refund all do no more than make it look at once.
func (s *Service) Worker() outbox.Receiver {
	return outbox.Receiver{
		// Few workers leave most of a provider's rate limit to the buyers who wait for a page.
		Name: rules.PaymentWorker, Workers: 8, Persistent: true,
		Handle: func(ctx context.Context, job store.Job) (time.Time, error) {
			id, err := booking.ParseEntryID(job.Subject)
			if err != nil {
				return time.Time{}, err
			}
			return s.watch(ctx, id)
		},
	}
}

// watch closes a page if it should be, takes in what the provider knows, and sends the
// refunds that are due. It asks before it sends, so that what went back already is not sent again.
func (s *Service) watch(ctx context.Context, id booking.EntryID) (again time.Time, err error) {
	b, _, err := s.Sales.Booking(ctx, sales.Caller{}, id.Booking)
	if err != nil {
		return again, err
	}
	p := b.Payment(id)
	provider, err := s.provider(p.Provider)
	if err != nil {
		return again, err
	}
	var closing error
	if p.Abandoned && p.Status == booking.PaymentPending {
		closing = provider.Close(ctx, p.Page)
	}
	b, state, err := s.check(ctx, provider, p)
	if err != nil {
		return again, errors.Join(closing, err)
	}
	// A page can also be open without our waiting for it, if it was made just as its attempt ended.
	if p = b.Payment(id); state.Status == payment.PageOpen && p.Status == booking.PaymentFailed {
		closing = provider.Close(ctx, p.Page)
	}
	b, err = s.sendRefunds(ctx, provider, b, p.Page)
	if err = errors.Join(closing, err); err != nil {
		return again, err
	}
	return nextLook(b, p, s.Engine.Now()), nil
}

func (s *Service) check(ctx context.Context, provider payment.Provider, p *booking.Payment) (*booking.Booking, payment.State, error) {
	state, err := provider.Check(ctx, p.Page)
	if err != nil {
		return nil, state, err
	}
	b, err := s.decide(ctx, p.ID.Booking, func(show *rules.Show, b *booking.Booking) (*booking.Booking, error) {
		return show.Reconcile(b, p.ID, state)
	})
	return b, state, err
}

func (s *Service) sendRefunds(ctx context.Context, provider payment.Provider, b *booking.Booking, page string) (*booking.Booking, error) {
	for _, refund := range b.Refunds {
		from := b.Payment(refund.Payment)
		if from.Page != page || !rules.Unsent(&refund) {
			continue
		}
		answer, err := provider.Refund(ctx, payment.RefundOrder{
			ID: refund.ID.String(), Charge: from.Reference, Amount: refund.Amount, Currency: refund.Currency,
		})
		if errors.Is(err, payment.ErrRefused) {
			s.Logger.Error("the provider refused a refund, which must now be paid by hand", "refund", refund.ID, "error", err)
			answer, err = payment.Refund{Status: payment.RefundFailed}, nil
		}
		if err != nil {
			return nil, err
		}
		b, err = s.decide(ctx, b.ID, func(show *rules.Show, b *booking.Booking) (*booking.Booking, error) {
			return show.Sent(b, refund.ID, answer), nil
		})
		if err != nil {
			return nil, err
		}
	}
	return b, nil
}

// nextLook is soon while something is under way, then ever more rarely, and zero once it is all over.
func nextLook(b *booking.Booking, attempt *booking.Payment, now time.Time) time.Time {
	if attempt.Open() {
		return now.Add(pollOpen)
	}
	latest, watchFor, underWay := attempt.Deadline, watchUnpaid, attempt.Status == booking.PaymentPending
	if attempt.Status == booking.PaymentSuccess {
		latest, watchFor = attempt.CreatedAt, watchPaid
	}
	for _, refund := range b.Refunds {
		if b.Payment(refund.Payment).Page == attempt.Page && !refund.ByHand {
			latest, underWay = refund.CreatedAt, underWay || refund.Status == booking.RefundDue
		}
	}
	switch age := now.Sub(latest); {
	case underWay:
		return now.Add(min(max(age, pollOpen), 6*time.Hour))
	case age < watchFor:
		return now.Add(min(max(2*age, 5*time.Minute), 14*day))
	}
	return time.Time{}
}

// Refresh asks the provider about a booking's open attempt at once, for a buyer who has just come
// back from its page. If the provider cannot say, the booking is returned as it stands.
func (s *Service) Refresh(ctx context.Context, b *booking.Booking) *booking.Booking {
	ctx, cancel := context.WithTimeout(ctx, providerTimeout/4)
	defer cancel()
	for i := range b.Payments {
		p := &b.Payments[i]
		if provider := s.Providers[p.Provider]; provider != nil && p.Open() && p.Page != "" {
			if checked, _, err := s.check(ctx, provider, p); err == nil {
				return checked
			}
		}
	}
	return b
}

// Webhook verifies and stores a provider's notice. Nothing in it is believed: it only has the payment checked.
func (s *Service) Webhook(ctx context.Context, account string, header http.Header, body []byte) error {
	provider, err := s.provider(account)
	if err != nil {
		return fault.New(fault.NotFound, "there is no payment account %.40q", account)
	}
	notice, err := provider.Notice(header, body)
	if err != nil {
		return fault.New(fault.Invalid, "the webhook's signature or body is not valid").Because(err)
	}
	for _, text := range []string{notice.ID, notice.Type, notice.Page, notice.Charge} {
		if err := rules.CheckText("an id in the webhook", text, maxURLLength/4); err != nil {
			return err
		}
	}
	attempt, found, err := s.Store.AttemptFor(ctx, account, notice)
	if err != nil || !found {
		return err // an account may serve other programs too
	}
	if err := s.Store.AddNotice(ctx, account, notice, attempt, s.Engine.Now()); err != nil {
		return err
	}
	s.Wake(rules.PaymentWorker)
	return nil
}
