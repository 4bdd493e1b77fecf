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
func (o *Order) Opened(id booking.EntryID, page payment.Page) {
	p := o.Payment(id)
	if private.Of(p).Page != "" {
		return
	}
	private.Of(p).Page = page.ID
	if p.Open() {
		p.URL = page.URL
	}
	o.emit(o.lead(), booking.EventPaymentOpened, booking.EventDetails{Payment: id})
	o.pollSoon(p)
}

// NotOpened ends an attempt for which the provider refused to make a page. The holds stand.
// If the refusal is that the balance is too small, the order is confirmed without it.
func (o *Order) NotOpened(id booking.EntryID, tooSmall bool) error {
	p := o.Payment(id)
	if private.Of(p).Page != "" || !p.Open() {
		return nil
	}
	o.closeAttempt(p)
	if !tooSmall {
		return nil
	}
	if err := o.recheck(); err != nil {
		return err
	}
	lines := slices.DeleteFunc(money.Pointers(o.Lines), func(l *booking.Line) bool { return !l.Pending })
	for _, b := range holdsOf(o.Order) {
		lines = append(lines, money.Pointers(b.Lines)...)
	}
	if !money.Waive(lines, o.Balance()) {
		return nil
	}
	for _, b := range holdsOf(o.Order) {
		Tally(b)
	}
	o.Test = o.Test || p.Test
	o.confirm(nil, Till{})
	return nil
}

// Reconcile brings the books into line with what a provider says about an attempt's page.
// States may come twice or out of order: nothing that was received is ever taken back by one.
func (o *Order) Reconcile(id booking.EntryID, state payment.State) error {
	if private.Of(o.Payment(id)).Rebooked {
		return nil
	}
	if rebooked, err := o.rebook(id, state); rebooked || err != nil {
		return err
	}
	for _, charge := range state.Charges {
		p := o.paymentFor(id, charge.ID)
		if state.Incomplete {
			charge.Disputed, charge.Lost = p.Disputed, private.Of(p).Lost
		}
		if err := o.reconcileCharge(p, charge); err != nil {
			return err
		}
	}
	switch p := o.Payment(id); {
	case p.Status != booking.PaymentPending:
	case state.Status == payment.PageFailed:
		o.failPayment(p)
	case state.Status == payment.PageClosed:
		o.closeAttempt(p)
	}
	if o.Closing && !o.AwaitsProvider() {
		o.end(booking.Expired, "")
	}
	return nil
}

func (o *Order) reconcileCharge(p *booking.Payment, charge payment.Charge) error {
	if p.Status != booking.PaymentSuccess {
		p.Reference = charge.ID
		if err := o.receive(p, charge.Amount, charge.Currency, false); err != nil {
			return err
		}
	}
	o.reconcileRefunds(p, charge.Refunds)
	if moved := p.Disputed - charge.Disputed; moved != 0 {
		p.Disputed = charge.Disputed
		o.move(o.emit(o.lead(), booking.EventPaymentDisputed, booking.EventDetails{Payment: p.ID, Amount: p.Disputed}), p, moved, Till{})
	}
	if private.Of(p).Lost != charge.Lost {
		private.Of(p).Lost = charge.Lost
		o.emit(o.lead(), EventNoted, booking.EventDetails{})
	}
	o.limitRefunds(p)
	if !p.Bought() {
		return nil
	}
	return o.cancelUnpaid()
}

// paymentFor returns the row for a charge on an attempt's page. The first charge
// is the attempt's own, and each further one gets a row with the same page.
func (o *Order) paymentFor(id booking.EntryID, charge string) *booking.Payment {
	attempt := o.Payment(id)
	provider, page, test := attempt.Provider, private.Of(attempt).Page, attempt.Test
	if p := o.paymentByReference(provider, charge); p != nil {
		return p
	}
	if attempt.Reference == "" {
		return attempt
	}
	p := o.addPayment(provider)
	private.Of(p).Page, p.Test = page, test
	return p
}

// paymentByReference returns the payment with a provider's or a caller's id, or nil.
func (o *Order) paymentByReference(provider, reference string) *booking.Payment {
	for i, p := range o.Payments {
		if p.Provider == provider && p.Reference == reference {
			return &o.Payments[i]
		}
	}
	return nil
}

// Attempt returns the first of an order's payments that has p's page, by whose id the page is polled.
func Attempt(payments []booking.Payment, p *booking.Payment) booking.EntryID {
	first := slices.IndexFunc(payments, func(q booking.Payment) bool {
		return q.Provider == p.Provider && private.Of(&q).Page == private.Of(p).Page
	})
	return payments[first].ID
}

// pollSoon has p's page polled after the commit.
func (o *Order) pollSoon(p *booking.Payment) {
	o.home.addJob(PaymentWorker(p.Provider), Attempt(o.Payments, p).String(), o.home.now)
}

// Sent records a provider's answer to one of our refund orders.
func (o *Order) Sent(id booking.EntryID, answer payment.Refund) {
	r := o.Refund(id)
	o.followRefund(r, answer)
	o.limitRefunds(o.Payment(r.Payment))
}

// NotSent hands staff a refund that the provider has refused, if it is still to be sent.
func (o *Order) NotSent(id booking.EntryID) {
	if Unsent(o.Refund(id)) {
		o.Sent(id, payment.Refund{Status: payment.RefundFailed})
	}
}

func (o *Order) reconcileRefunds(p *booking.Payment, refunds []payment.Refund) {
	var foreign []payment.Refund
	for _, theirs := range refunds {
		i := slices.IndexFunc(o.Refunds, func(r booking.Refund) bool {
			return r.Payment == p.ID && (r.Reference == theirs.ID || r.ID.String() == theirs.Order)
		})
		switch {
		case i >= 0:
			o.followRefund(&o.Refunds[i], theirs)
		case theirs.Status != payment.RefundFailed:
			foreign = append(foreign, theirs)
		}
	}
	// A refund made at the provider is taken to replace those that were waiting for staff.
	for _, theirs := range foreign {
		if o.isLostRefund(theirs) {
			o.creditLostRefund(p, theirs.Amount)
		} else {
			o.moveRefunds(p, theirs.Amount, waitsForStaff, booking.RefundVoid)
		}
		o.followRefund(o.addRefund(p, o.lead(), theirs.Amount, booking.MadeAtProvider), theirs)
	}
}

func (o *Order) followRefund(r *booking.Refund, theirs payment.Refund) {
	if r.ByHand {
		return // it failed for good, and has been staff's since
	}
	switch {
	case theirs.Status == payment.RefundFailed && r.Status != booking.RefundVoid:
		r.Reference, r.ByHand = theirs.ID, true
		o.setRefund(r, booking.RefundFailed, Till{})
	case theirs.Status == payment.RefundPaid && r.Status != booking.RefundPaid:
		r.Reference = theirs.ID
		o.setRefund(r, booking.RefundPaid, Till{})
	case theirs.Status == payment.RefundPending && r.Reference == "":
		r.Reference = theirs.ID
		o.setRefund(r, booking.RefundDue, Till{})
	}
}
