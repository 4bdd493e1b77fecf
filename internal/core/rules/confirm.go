package rules

import (
	"cmp"
	"errors"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/reasons"
)

// receive records money that has come. It pays for the order, or with part for some of it, and is otherwise owed back.
// An order that is closing waits for just this, but only from a provider. The only error is a record that is wanted first.
func (o *Order) receive(p *booking.Payment, amount int64, currency string, part bool) error {
	var refusal error
	switch {
	case !p.AtProvider():
		refusal = o.checkUnpaid()
	case !o.Closing: // a page is the order's, whichever booking has had it checked
		refusal = o.checkOpen()
	}
	switch {
	case errors.Is(refusal, fault.AlreadyPaid) && private.Of(p).ForChange:
		refusal = holdExpired(o.ExpiresAt)
	case refusal != nil:
	case currency != o.Currency, amount > o.Balance(), amount < o.Balance() && !part:
		refusal = fault.New(fault.WrongAmount, "the wrong amount")
	default:
		p.Status = booking.PaymentSuccess // so that a refusal does not close it
		refusal = o.recheck()
	}
	if errors.Is(refusal, errWanted) {
		return refusal
	}
	p.Status, p.Amount, p.Currency, p.URL = booking.PaymentSuccess, amount, currency, ""
	if refusal == nil {
		o.take(p, Till{})
		return nil
	}
	p.Unused = booking.Reason(fault.CodeOf(refusal))
	event := o.emit(o.lead(), booking.EventPaymentUnused, booking.EventDetails{Payment: p.ID, Amount: amount, Reason: p.Unused})
	o.record(event, p, amount, Till{}, nil)
	o.refundFrom(p, o.lead(), amount, p.Unused)
	return nil
}

// take puts a payment towards the balance, which it does not exceed, and confirms the order if that leaves none.
func (o *Order) take(p *booking.Payment, till Till) {
	p.Status, private.Of(p).Staff = booking.PaymentSuccess, int64(till.Staff)
	if p.Amount == o.Balance() {
		o.confirm(p, till)
		return
	}
	p.Part = true
	o.record(o.emit(o.lead(), booking.EventPaymentReceived, booking.EventDetails{Payment: p.ID, Amount: p.Amount}), p, p.Amount, till, nil)
	o.extend()
	o.abandonAttempts()
}

// confirm turns holds into tickets, and pending lines into sold ones. Last is the payment that
// has completed the balance, and nil if there was nothing left to pay.
func (o *Order) confirm(last *booking.Payment, till Till) {
	_, cost := money.OrderTotals(o.Order)
	holds, details, ofOrder := holdsOf(o.Order), booking.EventDetails{}, o.confirmation(cost)
	o.Test = o.Test || slices.ContainsFunc(holds, o.restsOnTestTerm)
	for i := range o.Payments {
		p := &o.Payments[i]
		if p.Part || p == last {
			p.Part, o.Test, details.Payment = false, o.Test || p.Test, p.ID
		}
	}
	if last != nil {
		details.Payment = last.ID
	}
	o.Status, o.Closing = booking.Confirmed, false
	var sold []*booking.Line
	var givenBack []soldLine
	var event Event
	for _, b := range holds {
		lines := money.Pointers(b.Lines)
		for _, line := range lines {
			line.Returned = line.Paid() // until its money comes in
		}
		sold = append(sold, lines...)
		b.RefundTiers = o.Venue().Refunds
		if b.Replaces != (booking.ID{}) {
			givenBack = o.completeExchange(b, till.Staff)
		}
		b.Status, b.Closing, b.Test = booking.Confirmed, false, o.Test
		if b.Account() != "" && !b.Test {
			b.Loyalty = o.Venue().Loyalty
		}
		details.Seats, details.Amount = b.Seats, b.Total
		event = *o.emit(b, booking.EventConfirmed, details)
	}
	sold = append(sold, o.sellLines(till)...)
	if !o.Lone() {
		ofOrder.Payment = details.Payment
		event = *o.emit(nil, booking.EventOrderConfirmed, ofOrder)
	}
	if p := o.Payment(details.Payment); p != nil {
		var amount int64
		if last != nil {
			amount = last.Amount
		}
		o.record(&event, p, amount, till, money.Move(nil, sold, cost))
	}
	o.invoice(sold, givenBack, ofOrder.Reason == "")
	o.abandonAttempts()
	if ofOrder.Reason == "" {
		o.addressGiftCards()
	}
}

// confirmation tells a change from the order itself, before either is confirmed.
func (o *Order) confirmation(cost int64) booking.EventDetails {
	details := booking.EventDetails{Amount: cost}
	switch holds := holdsOf(o.Order); {
	case !o.WasConfirmed():
	case holds == nil:
		details.Reason = booking.Added
	default:
		details.Reason, details.Replacement = booking.Exchanged, holds[0].ID
	}
	return details
}

// addressGiftCards gives each mail to a recipient an event of its own, so that it is retried alone.
func (o *Order) addressGiftCards() {
	for i, line := range o.Lines {
		if line.GiftCard != nil && line.GiftCard.Email != "" {
			o.emit(nil, booking.EventGiftCardAddressed, booking.EventDetails{Lines: []int{i}})
		}
	}
}

// sellLines returns the order's pending lines as sold ones, whose money has yet to come in.
// Add-ons for a booking become that booking's. Others that staff sell are handed over at once.
func (o *Order) sellLines(till Till) []*booking.Line {
	first := slices.IndexFunc(o.Lines, func(l booking.Line) bool { return l.Pending })
	if first < 0 {
		return nil
	}
	lines, to := o.Lines[first:], private.Of(o.Order).AddTo
	for i := range lines {
		line := &lines[i]
		line.Pending, line.Returned = false, line.Paid()
		switch {
		case line.GiftCard != nil:
			line.GiftCard = new(*line.GiftCard)
			line.GiftCard.Code = o.home.policies.NewCode()
		case line.Term != nil:
			o.beginTerm(first + i)
		case till.Staff != 0 && to == 0:
			line.CollectedAt = o.home.now
		}
	}
	if to == 0 {
		return money.Pointers(lines)
	}
	b := o.Bookings[to-1]
	b.Credit = money.Carried(b) // the rest has gone back, and does not pay for these
	b.Lines, o.Lines, private.Of(o.Order).AddTo = append(b.Lines, lines...), o.Lines[:first], 0
	Tally(b)
	return money.Pointers(b.Lines[len(b.Lines)-len(lines):])
}

// record enters a movement of money in the ledger, under the event that tells of it.
func (o *Order) record(e *Event, p *booking.Payment, amount int64, till Till, parts []money.Part) {
	if o.Test && !p.Test {
		parts = nil // the money is real, but what it paid for is not
	}
	if amount == 0 && parts == nil {
		return
	}
	entry := Entry{e.Number, e.Type, o.home.now, p.ID, amount, p.Currency, parts, Till{cmp.Or(till.Method, p.Tender()), till.Staff}}
	if ledger := o.home.journal.Ledger; e.Show != o.home.StreamID || len(ledger) > 0 && ledger[len(ledger)-1].Event >= e.Number {
		entry.Event = o.emit(nil, EventNoted, booking.EventDetails{}).Number
	}
	o.home.journal.Ledger = append(o.home.journal.Ledger, entry)
}

// move is record for money that goes back from a payment, or comes back to it. The order must show it already.
func (o *Order) move(e *Event, p *booking.Payment, amount int64, till Till) {
	var parts []money.Part
	if p.Bought() {
		before := o.appendSold(nil)
		parts = money.Rebalance(o.Order)
		o.correct(before, whyMoved(e, amount))
	}
	o.record(e, p, amount, till, parts)
}

// returnParts gives every part payment back to its tender.
func (o *Order) returnParts(reason booking.Reason) {
	for i := range o.Payments {
		if p := &o.Payments[i]; p.Part {
			o.returnPart(p, reason)
		}
	}
}

func (o *Order) returnPart(p *booking.Payment, reason booking.Reason) {
	p.Part, p.Unused = false, reason
	o.emit(o.lead(), booking.EventPaymentUnused, booking.EventDetails{Payment: p.ID, Amount: p.Amount, Reason: reason, Part: true})
	o.refundFrom(p, o.lead(), p.Amount, reason)
}

// ReturnPart takes a part payment off the order, and gives it back. Only staff can do so with any but a gift card's.
func (o *Order) ReturnPart(id booking.EntryID, staff bool) error {
	p := o.Payment(id)
	switch {
	case p == nil:
		return fault.New(fault.NotFound, "this order has no payment %s", id)
	case p.Unused != "":
		return nil
	case !p.Part:
		return cmp.Or(o.checkUnpaid(), errAlreadyPaid)
	case p.Provider != booking.Gift && !staff:
		return fault.New(fault.Forbidden, "only staff can give this payment back")
	}
	o.returnPart(p, booking.ByBuyer)
	o.abandonAttempts()
	return nil
}

// whyUnused is the answer to a caller whose money bought nothing.
func (o *Order) whyUnused(p *booking.Payment) error {
	if p.Unused == "" {
		return nil
	}
	code, why := fault.Code(p.Unused), reasons.WhyUnused(p.Unused)
	switch p.Unused {
	case booking.WrongAmount:
		why = i18n.Message("it did not match the booking's total of %s|after: because", o.Venue().FormatMoney(o.amountToPay()))
	case booking.ByBuyer:
		code = fault.BookingCancelled
	}
	return fault.New(code, "the payment of %s bought nothing and is owed back, because %s",
		catalog.FormatMoney(p.Amount, p.Currency, o.Venue().Locale), why)
}
