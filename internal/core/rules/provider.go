package rules

import (
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/payment"
)

// Opened records the page that a provider made for an attempt, and has it polled from now on.
// The page of an attempt that ended meanwhile is closed, and its address is given to nobody.
func (s *Show) Opened(before *booking.Booking, id booking.EntryID, page payment.Page) *booking.Booking {
	b := before.Clone()
	p := b.Payment(id)
	if private.Of(p).Page != "" {
		return before
	}
	private.Of(p).Page = page.ID
	if p.Open() {
		p.URL = page.URL
	}
	s.emit(b, booking.EventPaymentOpened, booking.EventDetails{Payment: id})
	s.pollSoon(b, p)
	return s.put(before, b)
}

// NotOpened ends an attempt for which the provider refused to make a page. The hold stands.
func (s *Show) NotOpened(before *booking.Booking, id booking.EntryID) *booking.Booking {
	b := before.Clone()
	p := b.Payment(id)
	if private.Of(p).Page != "" || !p.Open() {
		return before
	}
	s.closeAttempt(b, p)
	return s.put(before, b)
}

// Waive confirms a hold for nothing, since its provider has refused an attempt as too small.
func (s *Show) Waive(before *booking.Booking, id booking.EntryID) (*booking.Booking, error) {
	b := before.Clone()
	p := b.Payment(id)
	if private.Of(p).Page != "" || !p.Open() {
		return before, nil
	}
	if err := s.recheckClaims(b); err != nil {
		return nil, err
	}
	s.closeAttempt(b, p)
	b.Lines = money.Waive(b.Lines, b.Total)
	Tally(b)
	s.confirm(b, nil, Till{})
	b.Test = p.Test
	return s.put(before, b), nil
}

// Reconcile brings the books into line with what a provider says about an attempt's page.
// States may come twice or out of order: nothing that was received is ever taken back by one.
func (s *Show) Reconcile(before *booking.Booking, id booking.EntryID, state payment.State) (*booking.Booking, error) {
	if private.Of(before.Payment(id)).Rebooked {
		return before, nil
	}
	if b, err := s.rebook(before, id, state); b != nil || err != nil {
		return b, err
	}
	b, version := before.Clone(), s.Version
	for _, charge := range state.Charges {
		p := s.paymentFor(b, id, charge.ID)
		if state.Incomplete {
			charge.Disputed = p.Disputed
		}
		if err := s.reconcileCharge(b, p, charge); err != nil {
			return nil, err
		}
	}
	switch p := b.Payment(id); {
	case p.Status != booking.PaymentPending:
	case state.Status == payment.PageFailed:
		s.failPayment(b, p)
	case state.Status == payment.PageClosed:
		s.closeAttempt(b, p)
	}
	if b.Closing && !b.AwaitsProvider() {
		s.endHold(b, booking.Expired, "")
	}
	if s.Version == version {
		return before, nil
	}
	return s.put(before, b), nil
}

func (s *Show) reconcileCharge(b *booking.Booking, p *booking.Payment, charge payment.Charge) error {
	if p.Status != booking.PaymentSuccess {
		p.Reference = charge.ID
		if err := s.receivePayment(b, p, charge.Amount, charge.Currency); err != nil {
			return err
		}
	}
	s.reconcileRefunds(b, p, charge.Refunds)
	if moved := p.Disputed - charge.Disputed; moved != 0 {
		p.Disputed = charge.Disputed
		s.emit(b, booking.EventPaymentDisputed, booking.EventDetails{Payment: p.ID, Amount: p.Disputed}).Moved = moved
	}
	s.limitRefunds(b, p)
	if p != b.Purchase() {
		return nil
	}
	return s.cancelUnpaid(b, charge.Lost)
}

// paymentFor returns the row for a charge on an attempt's page. The first charge
// is the attempt's own, and each further one gets a row with the same page.
func (s *Show) paymentFor(b *booking.Booking, id booking.EntryID, charge string) *booking.Payment {
	attempt := b.Payment(id)
	provider, page := attempt.Provider, private.Of(attempt).Page
	if p := paymentByReference(b, provider, charge); p != nil {
		return p
	}
	if attempt.Reference == "" {
		return attempt
	}
	p := s.addPayment(b, provider)
	private.Of(p).Page, p.Test = page, attempt.Test
	return p
}

// paymentByReference returns the payment with a provider's or a caller's id, or nil.
func paymentByReference(b *booking.Booking, provider, reference string) *booking.Payment {
	for i, p := range b.Payments {
		if p.Provider == provider && p.Reference == reference {
			return &b.Payments[i]
		}
	}
	return nil
}

// Attempt returns the first row for p's page, by whose id the page is polled.
func Attempt(b *booking.Booking, p *booking.Payment) booking.EntryID {
	first := slices.IndexFunc(b.Payments, func(q booking.Payment) bool {
		return q.Provider == p.Provider && private.Of(&q).Page == private.Of(p).Page
	})
	return b.Payments[first].ID
}

// pollSoon has p's page polled after the commit.
func (s *Show) pollSoon(b *booking.Booking, p *booking.Payment) {
	s.addJob(PaymentWorker(p.Provider), Attempt(b, p).String())
}

// Sent records a provider's answer to one of our refund orders.
func (s *Show) Sent(before *booking.Booking, id booking.EntryID, answer payment.Refund) *booking.Booking {
	b, version := before.Clone(), s.Version
	r := b.Refund(id)
	s.followRefund(b, r, answer)
	s.limitRefunds(b, b.Payment(r.Payment))
	if s.Version == version {
		return before
	}
	return s.put(before, b)
}

// NotSent hands staff a refund that the provider has refused, if it is still to be sent.
func (s *Show) NotSent(before *booking.Booking, id booking.EntryID) *booking.Booking {
	if !Unsent(before.Refund(id)) {
		return before
	}
	return s.Sent(before, id, payment.Refund{Status: payment.RefundFailed})
}

func (s *Show) reconcileRefunds(b *booking.Booking, p *booking.Payment, refunds []payment.Refund) {
	var foreign []payment.Refund
	for _, theirs := range refunds {
		i := slices.IndexFunc(b.Refunds, func(r booking.Refund) bool {
			return r.Payment == p.ID && (r.Reference == theirs.ID || r.ID.String() == theirs.Order)
		})
		switch {
		case i >= 0:
			s.followRefund(b, &b.Refunds[i], theirs)
		case theirs.Status != payment.RefundFailed:
			foreign = append(foreign, theirs)
		}
	}
	// A refund made at the provider is taken to replace those that were waiting for staff.
	for _, theirs := range foreign {
		if isLostRefund(b, theirs) {
			s.creditLostRefund(b, p, theirs.Amount)
		} else {
			s.moveRefunds(b, p, theirs.Amount, failed, booking.RefundVoid)
		}
		s.followRefund(b, s.addRefund(b, p, theirs.Amount, booking.MadeAtProvider), theirs)
	}
}

func (s *Show) followRefund(b *booking.Booking, r *booking.Refund, theirs payment.Refund) {
	if r.ByHand {
		return // it failed for good, and has been staff's since
	}
	switch {
	case theirs.Status == payment.RefundFailed && r.Status != booking.RefundVoid:
		r.Reference, r.ByHand = theirs.ID, true
		s.setRefund(b, r, booking.RefundFailed)
	case theirs.Status == payment.RefundPaid && r.Status != booking.RefundPaid:
		r.Reference = theirs.ID
		s.setRefund(b, r, booking.RefundPaid)
	case theirs.Status == payment.RefundPending && r.Reference == "":
		r.Reference = theirs.ID
		s.setRefund(b, r, booking.RefundDue)
	}
}
