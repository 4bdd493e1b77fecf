package rules

import (
	"errors"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/text/reasons"
)

const (
	// counterCutoff is how long before the show a booking must be paid at the counter.
	counterCutoff = 20 * time.Minute
	maxAttempts   = 20
	// pageTimeout is how long an attempt may go without a page before another replaces it.
	// A provider can answer every repeat of a request with the error that it first gave.
	pageTimeout = 30 * time.Second
)

// StartPayment adds an attempt and extends the hold to cover it. It confirms a free booking
// at once, and changes nothing while an attempt with the same provider is open. Test says that the provider has test keys.
func (s *Show) StartPayment(hold *booking.Booking, c booking.Checkout, test bool) (*booking.Booking, error) {
	if err := s.checkHeld(hold); err != nil {
		return nil, err
	}
	if c.Total != nil && *c.Total != hold.Total {
		return nil, s.totalChanged(hold)
	}
	b := hold.Clone()
	// Nobody is sent to pay for a booking whose coupon or points are known to be gone.
	if err := s.recheckClaims(b); err != nil {
		return nil, err
	}
	if b.Total == 0 {
		s.confirm(b, nil, Till{})
		return s.put(hold, b), nil
	}
	same := func(p booking.Payment) bool {
		return p.Open() && p.Provider == c.Provider && p.Test == test && !s.pageTimedOut(&p)
	}
	if slices.ContainsFunc(b.Payments, same) {
		return hold, nil
	}
	if len(b.Payments) >= maxAttempts {
		return nil, errTooManyAttempts
	}
	if c.Provider == booking.Counter {
		deadline := s.Start.Add(-counterCutoff)
		if !deadline.After(s.now) {
			return nil, fault.New(fault.SalesClosed, "it is too close to the show to reserve and pay at the counter")
		}
		b.ExpiresAt = later(b.ExpiresAt, deadline)
	} else {
		s.extend(b)
	}
	s.abandonAttempts(b)
	p := s.addPayment(b, c.Provider)
	private.Of(p).ReturnURL, private.Of(p).Deadline, p.Test = c.ReturnURL, b.ExpiresAt, test
	s.emit(b, booking.EventPaymentStarted, booking.EventDetails{Payment: p.ID, Amount: p.Amount})
	return s.put(hold, b), nil
}

func (s *Show) totalChanged(hold *booking.Booking) error {
	return fault.New(fault.AmountChanged, "the total is now %s", s.Cinema.FormatMoney(hold.Total))
}

func (s *Show) pageTimedOut(p *booking.Payment) bool {
	return p.AtProvider() && private.Of(p).Page == "" && s.now.Sub(p.CreatedAt) >= pageTimeout
}

var errTooManyAttempts = fault.New(fault.Invalid,
	"this booking has had %d attempts to pay: release it and start again", maxAttempts)

// extend gives the buyer the payment window, up to the hard cap. It never shortens a hold.
func (s *Show) extend(b *booking.Booking) {
	limit := b.CreatedAt.Add(s.Cinema.MaxHold)
	if b.Offered {
		limit = b.CreatedAt.Add(offerLifetime + s.Cinema.PaymentWindow)
	}
	window := min(s.Cinema.PaymentWindow, limit.Sub(s.now))
	b.ExpiresAt = later(b.ExpiresAt, s.now.Add(window))
}

// addPayment's result is valid until the next call.
func (s *Show) addPayment(b *booking.Booking, provider string) *booking.Payment {
	b.Payments = append(b.Payments, booking.Payment{
		ID: s.nextEntry(b), Provider: provider, Status: booking.PaymentPending,
		Amount: b.Total, Currency: b.Currency, CreatedAt: s.now,
	})
	return &b.Payments[len(b.Payments)-1]
}

// nextEntry numbers a payment or a refund by the clock, so that not even a restored
// backup repeats an id that a provider has seen.
func (s *Show) nextEntry(b *booking.Booking) booking.EntryID {
	number := s.now.UnixMicro()
	if n := len(b.Payments); n > 0 {
		number = max(number, b.Payments[n-1].ID.Number+1)
	}
	if n := len(b.Refunds); n > 0 {
		number = max(number, b.Refunds[n-1].ID.Number+1)
	}
	return booking.EntryID{Booking: b.ID, Number: number}
}

// StopPayment has the page of a hold's payment closed, so that its buyer can change the order.
func (s *Show) StopPayment(hold *booking.Booking) (*booking.Booking, error) {
	if err := s.checkHeld(hold); err != nil {
		return nil, err
	}
	if hold.OpenPage() == nil {
		return hold, nil
	}
	b := hold.Clone()
	s.closePages(b)
	return s.put(hold, b), nil
}

// closePages is abandonAttempts as a change of its own.
func (s *Show) closePages(b *booking.Booking) {
	s.emit(b, EventNoted, booking.EventDetails{})
	s.abandonAttempts(b)
}

// abandonAttempts has the providers' open pages closed. A promise to pay at the counter
// lasts as long as the hold and follows its total, and a caller's own payment is the caller's to end.
func (s *Show) abandonAttempts(b *booking.Booking) {
	for i := range b.Payments {
		switch p := &b.Payments[i]; {
		case !p.Open(), p.Provider == booking.External:
		case private.Of(p).Page != "":
			private.Of(p).Abandoned, p.URL = true, ""
			s.pollSoon(b, p)
		case p.AtProvider(), b.Status != booking.Pending:
			s.closeAttempt(b, p)
		default:
			p.Amount = b.Total
		}
	}
}

func (s *Show) closeAttempt(b *booking.Booking, p *booking.Payment) {
	p.Status, p.URL = booking.PaymentFailed, ""
	s.emit(b, booking.EventPaymentClosed, booking.EventDetails{Payment: p.ID})
}

// failPayment records a final failure, which frees the seats unless another attempt is open.
func (s *Show) failPayment(b *booking.Booking, p *booking.Payment) {
	awaited := p.Open()
	p.Status, p.URL = booking.PaymentFailed, ""
	s.emit(b, booking.EventPaymentFailed, booking.EventDetails{Payment: p.ID})
	anotherOpen := slices.ContainsFunc(b.Payments, func(p booking.Payment) bool { return p.Open() })
	if awaited && b.Status == booking.Pending && !anotherOpen {
		s.endHold(b, booking.Cancelled, booking.PaymentDeclined)
	}
}

// receivePayment records money. It buys the tickets if it can, and is otherwise owed back.
// A hold that is closing waits for just this, but only from a provider. The only error is a record that is wanted first.
func (s *Show) receivePayment(b *booking.Booking, p *booking.Payment, amount int64, currency string) error {
	p.Status, p.Amount, p.Currency, p.URL = booking.PaymentSuccess, amount, currency, ""
	var refusal error
	if !b.Closing || !p.AtProvider() {
		refusal = s.checkHeld(b)
	}
	switch {
	case refusal != nil:
	case amount != b.Total || currency != b.Currency:
		refusal = fault.New(fault.WrongAmount, "the wrong amount")
	default:
		refusal = s.recheckClaims(b)
	}
	switch {
	case errors.Is(refusal, errWanted):
		return refusal
	case refusal == nil:
		s.confirm(b, p, Till{})
	default:
		p.Unused = booking.Reason(fault.CodeOf(refusal))
		s.emit(b, booking.EventPaymentUnused, booking.EventDetails{Payment: p.ID, Amount: amount, Reason: p.Unused}).Moved = amount
		s.refundFrom(b, p, amount, p.Unused)
	}
	return nil
}

// confirm turns a hold into tickets. A free booking has no payment.
func (s *Show) confirm(b *booking.Booking, p *booking.Payment, till Till) {
	b.Status, b.Closing, b.RefundTiers = booking.Confirmed, false, s.Cinema.Refunds
	b.Test = p != nil && p.Test
	if b.Account() != "" && !b.Test {
		b.Loyalty = s.Cinema.Loyalty
	}
	event := s.emit(b, booking.EventConfirmed, booking.EventDetails{Seats: b.Seats, Amount: b.Total})
	if p != nil {
		event.Payment, event.Moved, event.Till = p.ID, p.Amount, till
	}
	s.abandonAttempts(b)
}

// whyUnused is the answer to a caller whose money bought nothing.
func (s *Show) whyUnused(b *booking.Booking, p *booking.Payment) error {
	if p.Unused == "" {
		return nil
	}
	why := reasons.WhyUnused(p.Unused)
	if p.Unused == booking.WrongAmount {
		why += " of " + s.Cinema.FormatMoney(b.Total)
	}
	return fault.New(fault.Code(p.Unused), "the payment of %s bought nothing and is owed back, because %s",
		catalog.FormatMoney(p.Amount, p.Currency, s.Cinema.Locale), why)
}
