package payments

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/store/paymentstore"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/payment"
)

// Unrecorded is a payment that a restore has lost.
type Unrecorded = paymentstore.Unrecorded

// UnrecordedPerPage is how many are listed at once.
const UnrecordedPerPage = 100

// Untraceable lists the live accounts whose providers cannot list their payments.
func (s *Service) Untraceable() []string {
	providers := s.Providers()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(providers)), func(name string) bool {
		_, traceable := providers[name].(payment.Traceable)
		return traceable || payment.InTestMode(providers[name])
	})
}

// FindUnrecorded lists the live payments of a period that the database lacks. It keeps what it has found before an error.
func (s *Service) FindUnrecorded(ctx context.Context, from, to time.Time) error {
	var errs []error
	for account, provider := range s.Providers() {
		traceable, ok := provider.(payment.Traceable)
		if !ok || payment.InTestMode(provider) {
			continue
		}
		// One charge that cannot be read must not hide the rest, nor an outage be met once for each.
		const mostFailures = 10
		var failures []error
		for charge, err := range traceable.Charges(ctx, from, to) {
			if err == nil {
				err = s.noteCharge(ctx, account, provider, charge)
			}
			if err != nil {
				failures = append(failures, err)
			}
			if len(failures) == mostFailures {
				break
			}
		}
		if len(failures) > 0 {
			errs = append(errs, fmt.Errorf("%s: %w", account, failures[0]))
		}
	}
	return errors.Join(errs...)
}

func (s *Service) noteCharge(ctx context.Context, account string, provider payment.Provider, id string) error {
	if known, err := s.PaymentStore.KnowsCharge(ctx, account, id); known || err != nil {
		return err
	}
	origin, err := provider.(payment.Traceable).Trace(ctx, id)
	if err != nil {
		return err
	}
	u := Unrecorded{Account: account, Charge: id, Outcome: paymentstore.Foreign}
	if _, err := booking.ParseEntryID(origin.Attempt); err != nil { // such as the trial of an account
		return s.PaymentStore.AddUnrecorded(ctx, u)
	}
	notice := payment.Notice{ID: "restore-" + id, Type: "restore", Page: origin.Page}
	attempt, found, err := s.PaymentStore.AttemptFor(ctx, account, notice)
	if err != nil {
		return err
	}
	if found { // its page was in the backup, so a poll takes the money in
		defer s.Wake(rules.PaymentWorker(account))
		return s.PaymentStore.AddNotice(ctx, account, notice, attempt, s.Engine.Now())
	}
	u.Page, u.Attempt, u.PaidAt, u.Outcome = origin.Page, origin.Attempt, origin.PaidAt, paymentstore.Unresolved
	u.Description = fmt.Sprintf("%.*s", maxDescription, names.Tidy(strings.ReplaceAll(origin.Description, "\x00", "")))
	_, charge, err := chargeOf(ctx, provider, u)
	if err != nil {
		return err
	}
	u.Amount, u.Currency = charge.Amount, charge.Currency
	if unreturned(charge) == 0 && charge.Disputed == 0 {
		u.Outcome = paymentstore.Refunded
	}
	return s.PaymentStore.AddUnrecorded(ctx, u)
}

func chargeOf(ctx context.Context, provider payment.Provider, u Unrecorded) (payment.State, payment.Charge, error) {
	state, err := provider.Check(ctx, u.Page)
	i := slices.IndexFunc(state.Charges, func(c payment.Charge) bool { return c.ID == u.Charge })
	if err != nil || i < 0 {
		return state, payment.Charge{}, cmp.Or(err, fmt.Errorf("the page %s does not show the charge %s", u.Page, u.Charge))
	}
	return state, state.Charges[i], nil
}

// unreturned is what the cinema still has of a charge.
func unreturned(c payment.Charge) int64 {
	left := c.Amount - c.Disputed
	for _, r := range c.Refunds {
		if r.Status != payment.RefundFailed {
			left -= r.Amount
		}
	}
	return max(0, left)
}

// ListUnrecorded gives one page, from 0, of the lost payments that staff have dealt with, or have not.
func (s *Service) ListUnrecorded(ctx context.Context, resolved bool, page int) (items []Unrecorded, more bool, err error) {
	items, err = s.PaymentStore.ListUnrecorded(ctx, resolved, page*UnrecordedPerPage, UnrecordedPerPage+1)
	return items[:min(len(items), UnrecordedPerPage)], len(items) > UnrecordedPerPage, err
}

// CountUnresolved counts the lost payments that staff have yet to deal with.
func (s *Service) CountUnresolved(ctx context.Context) (int, error) {
	return s.PaymentStore.CountUnresolved(ctx)
}

// Unrecorded returns a lost payment.
func (s *Service) Unrecorded(ctx context.Context, account, charge string) (Unrecorded, error) {
	if !names.IsText(account + charge) {
		charge, account = "", ""
	}
	return s.PaymentStore.Unrecorded(ctx, account, charge)
}

// Trace asks the provider who made a lost payment, which Usher does not store.
func (s *Service) Trace(ctx context.Context, u Unrecorded) (payment.Origin, error) {
	provider, ok := s.Providers()[u.Account].(payment.Traceable)
	if !ok {
		return payment.Origin{}, noAnswer(nil)
	}
	ctx, cancel := context.WithTimeout(ctx, providerTimeout)
	defer cancel()
	origin, err := provider.Trace(ctx, u.Charge)
	if err != nil {
		return origin, noAnswer(err)
	}
	return origin, nil
}

func noAnswer(cause error) error {
	return fault.New(fault.ProviderFailed, "the payment provider could not be asked: try again in a moment").Because(cause)
}

var errResolved = fault.New(fault.Invalid, "this payment has been dealt with already")

// CheckUnresolved refuses a lost payment that staff have dealt with.
func CheckUnresolved(u Unrecorded) error {
	if u.Outcome != paymentstore.Unresolved {
		return errResolved
	}
	return nil
}

// present is how a lost payment stands at its provider, if it is still unresolved.
func (s *Service) present(ctx context.Context, u Unrecorded) (payment.Provider, payment.State, payment.Charge, error) {
	if err := CheckUnresolved(u); err != nil {
		return nil, payment.State{}, payment.Charge{}, err
	}
	provider, err := s.provider(u.Account)
	if err != nil {
		return nil, payment.State{}, payment.Charge{}, noAnswer(err)
	}
	ctx, cancel := context.WithTimeout(ctx, providerTimeout)
	defer cancel()
	state, charge, err := chargeOf(ctx, provider, u)
	if err != nil {
		return nil, state, charge, noAnswer(err)
	}
	return provider, state, charge, nil
}

// RefundUnrecorded sends back what is left of a lost payment. The money never was in the books, and neither is its refund.
func (s *Service) RefundUnrecorded(ctx context.Context, u Unrecorded) error {
	provider, _, charge, err := s.present(ctx, u)
	if err != nil {
		return err
	}
	refused := fault.New(fault.ProviderFailed, "the provider does not refund this payment: see why in its dashboard")
	if charge.Disputed > 0 {
		return refused
	}
	if left := unreturned(charge); left > 0 {
		call, cancel := context.WithTimeout(ctx, providerTimeout)
		defer cancel()
		refund, err := provider.Refund(call, payment.RefundOrder{
			ID:   fmt.Sprintf("restore-%.16x", sha256.Sum256([]byte(u.Charge))),
			Page: u.Page, Charge: u.Charge, Amount: left, Currency: charge.Currency, Charged: charge.Amount,
		})
		if errors.Is(err, payment.ErrRefused) || refund.Status == payment.RefundFailed {
			return refused.Because(err)
		}
		if err != nil {
			return noAnswer(err)
		}
	}
	return s.PaymentStore.Resolve(context.WithoutCancel(ctx), u, paymentstore.Refunded)
}

// DismissUnrecorded takes a lost payment off the list, or puts it back.
func (s *Service) DismissUnrecorded(ctx context.Context, u Unrecorded, dismissed bool) error {
	switch {
	case u.Outcome == paymentstore.Refunded, u.Outcome == paymentstore.Rebooked:
		return errResolved
	case dismissed:
		return s.PaymentStore.Resolve(ctx, u, paymentstore.Dismissed)
	}
	return s.PaymentStore.Resolve(ctx, u, paymentstore.Unresolved)
}

// Rebook pays an unpaid order with a lost payment of the same amount. The order takes over the provider's page,
// so its refunds go back to the buyer's card as any other's do. The unique key of a payment's reference keeps it to one order.
func (s *Service) Rebook(ctx context.Context, c access.Caller, u Unrecorded, order booking.ID) (*sales.Order, error) {
	_, state, charge, err := s.present(ctx, u)
	if err != nil {
		return nil, err
	}
	if unreturned(charge) != charge.Amount {
		return nil, fault.New(fault.Invalid, "some of this payment has gone back to the buyer: refund the rest, and sell the tickets anew")
	}
	return s.Sales.ActOnOrder(ctx, c, access.OnOrder(c, access.Order(order), func(o *rules.Order) error {
		switch {
		case !o.Unpaid(), slices.ContainsFunc(o.Payments, func(p booking.Payment) bool { return p.Open() && p.AtProvider() }):
			return fault.New(fault.Invalid, "that order has ended, is paid or is being paid")
		case o.Currency != charge.Currency, o.Balance() != charge.Amount:
			return fault.New(fault.WrongAmount, "the order costs %s, which is not what was paid: change it at the counter, or refund the payment",
				o.Venue().FormatMoney(o.Balance()))
		}
		if err := o.StartPayment(booking.Checkout{Provider: u.Account}, false); err != nil {
			return err
		}
		attempt := o.Payments[len(o.Payments)-1].ID
		o.Opened(attempt, payment.Page{ID: u.Page})
		return o.Reconcile(attempt, state)
	}), "rebook", order, u.Charge)
}
