package rules

import (
	"cmp"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/payment"
)

// refund makes an amount due from the order's purchases, for a booking or with nil for the order's own lines.
// Package money decides amounts, and this file records them.
func (o *Order) refund(b *booking.Booking, amount int64, reason booking.Reason) {
	for _, source := range money.RefundSources(o.Order, amount) {
		o.refundFrom(o.Payment(source.Payment), b, source.Amount, reason)
	}
}

// refundFrom makes a refund due from a payment, if the amount is more than nothing.
// A gift card is refilled at once, and an unpaid invoice lowered.
func (o *Order) refundFrom(p *booking.Payment, b *booking.Booking, amount int64, reason booking.Reason) {
	if amount <= 0 {
		return
	}
	r, status := o.addRefund(p, b, amount, reason), booking.RefundDue
	if p.Provider == booking.Gift || p.Tender() == booking.Invoice {
		r.ByHand, status = false, booking.RefundPaid
	}
	o.setRefund(r, status, Till{})
	o.limitRefunds(p)
}

// addRefund's result is valid until the next call.
func (o *Order) addRefund(p *booking.Payment, b *booking.Booking, amount int64, reason booking.Reason) *booking.Refund {
	r := booking.Refund{
		ID: o.nextEntry(), Order: o.ID, Payment: p.ID, Status: booking.RefundDue,
		Amount: amount, Currency: p.Currency, Reason: reason, ByHand: !p.AtProvider(), CreatedAt: o.home.now,
	}
	if b != nil {
		r.Booking = b.ID
	}
	o.Refunds = append(o.Refunds, r)
	return &o.Refunds[len(o.Refunds)-1]
}

var refundEvents = map[booking.RefundStatus]booking.EventType{
	booking.RefundDue:      booking.EventRefundDue,
	booking.RefundPaid:     booking.EventRefundPaid,
	booking.RefundFailed:   booking.EventRefundFailed,
	booking.RefundVoid:     booking.EventRefundVoid,
	booking.RefundWithheld: booking.EventRefundWithheld,
}

// setRefund changes a refund's status. Money goes out when it becomes paid, and comes back when it ceases to be.
func (o *Order) setRefund(r *booking.Refund, status booking.RefundStatus, till Till) {
	p, kind := o.Payment(r.Payment), refundEvents[status]
	if status == booking.RefundDue && r.Reference != "" {
		kind = booking.EventRefundSent
	}
	event := o.emit(o.Booking(r.Booking), kind, booking.EventDetails{Payment: r.Payment, Refund: r.ID, Amount: r.Amount, Reason: r.Reason})
	wasPaid := r.Status == booking.RefundPaid
	r.Status = status
	switch paid := status == booking.RefundPaid; {
	case paid && !wasPaid:
		r.Payout = booking.Payout{PaidAt: o.home.now, Method: cmp.Or(till.Method, p.Tender()), Staff: till.Staff}
		o.move(event, p, -r.Amount, till)
	case wasPaid && !paid:
		r.Payout = booking.Payout{}
		o.move(event, p, r.Amount, till)
	}
	if Unsent(r) {
		o.pollSoon(p)
	}
}

// Unsent reports whether a refund is waiting for Usher to order it from the provider.
func Unsent(r *booking.Refund) bool {
	return r.Status == booking.RefundDue && !r.ByHand && r.Reference == ""
}

func waitsForStaff(r *booking.Refund) bool { return money.Unpaid(*r) && r.ByHand }
func withheld(r *booking.Refund) bool      { return r.Status == booking.RefundWithheld }

// awaitingPayout is true of a refund that staff or Usher are about to pay.
func awaitingPayout(r *booking.Refund) bool { return waitsForStaff(r) || Unsent(r) }

// limitRefunds keeps money that has gone back some other way from going back again. A refund
// made at the provider voids ours. A dispute only withholds them, since the cinema may win it.
func (o *Order) limitRefunds(p *booking.Payment) {
	voidable := func(r *booking.Refund) bool { return awaitingPayout(r) || withheld(r) }
	o.moveRefunds(p, -o.Refundable(p), voidable, booking.RefundVoid)
	toWithhold := max(0, p.Disputed-max(0, o.Refundable(p)))
	for i := range o.Refunds {
		switch r := &o.Refunds[i]; {
		case r.Payment != p.ID, !withheld(r):
		case r.Amount <= toWithhold:
			toWithhold -= r.Amount
		case r.ByHand:
			o.setRefund(r, booking.RefundFailed, Till{})
		default:
			o.setRefund(r, booking.RefundDue, Till{})
		}
	}
	o.moveRefunds(p, toWithhold, awaitingPayout, booking.RefundWithheld)
}

// moveRefunds gives a status to as many of p's eligible refunds as make up an amount.
// A refund's amount never changes, so one that must be split is made void, and new ones stand for its parts.
func (o *Order) moveRefunds(p *booking.Payment, amount int64, eligible func(*booking.Refund) bool, to booking.RefundStatus) {
	for i := range len(o.Refunds) {
		old := o.Refunds[i]
		if amount <= 0 || old.Payment != p.ID || !eligible(&old) {
			continue
		}
		part := func(amount int64, status booking.RefundStatus) {
			if status != booking.RefundVoid {
				r := o.addRefund(p, o.Booking(old.Booking), amount, old.Reason)
				r.ByHand = old.ByHand
				o.setRefund(r, status, Till{})
			}
		}
		if amount >= old.Amount {
			o.setRefund(&o.Refunds[i], to, Till{})
		} else {
			o.setRefund(&o.Refunds[i], booking.RefundVoid, Till{})
			part(old.Amount-amount, old.Status)
			part(amount, to)
		}
		amount -= old.Amount
	}
}

// MarkPaid records that somebody has paid a refund by hand, in one of the cinema's tenders or with [booking.External] in some other way.
func (o *Order) MarkPaid(id booking.EntryID, till Till) (err error) {
	r := o.Refund(id)
	switch {
	case r == nil, id.Booking != o.ID && id.Booking != r.Booking: // another booking's id also leads to the order
		return fault.New(fault.NotFound, "there is no refund %s to pay", id)
	case r.Status == booking.RefundVoid:
		return fault.New(fault.NotFound,
			"the refund %s is void, as money went back at the provider; whatever is left of it is listed anew", id)
	case r.Status == booking.RefundPaid && till.Staff != 0: // a retry is answered by its key, so this is another till
		return fault.New(fault.AlreadyPaid, "this refund has been paid back already, so do not pay it again")
	case r.Status == booking.RefundPaid:
		return nil
	case o.Payment(r.Payment).Test:
		return fault.New(fault.Invalid, "this was a test payment, so no money came and none must be paid back")
	case withheld(r):
		return fault.New(fault.RefundUnderWay,
			"the buyer's bank has taken this money back in a dispute, so do not pay it while that stands")
	case !r.ByHand:
		return fault.New(fault.RefundUnderWay, "this refund goes through the payment provider, so it must not be paid by hand")
	}
	switch p := o.Payment(r.Payment); {
	case till.Method == "" && !p.AtProvider(), till.Method == p.Tender() && !p.AtProvider():
		till.Method = p.Tender()
	case till.Method == "", till.Method == booking.External:
		till.Method = booking.External
	default:
		till.Method, err = o.tender(till.Method)
	}
	if err != nil || till.Method == booking.Invoice {
		return cmp.Or(err, error(fault.New(fault.Invalid, "a refund is paid in money, and cannot go on an invoice")))
	}
	o.setRefund(r, booking.RefundPaid, till)
	return nil
}

// A restore can lose a cancellation whose refund was paid. The provider still lists that refund, under an
// id of ours that the order does not have. Its money counts towards the cancellation when that is made again.

func (o *Order) isLostRefund(theirs payment.Refund) bool {
	id, err := booking.ParseEntryID(theirs.Order)
	return err == nil && id.Booking == o.ID
}

// creditLostRefund sets its amount against the refunds that are still to be sent, and the rest against later ones.
func (o *Order) creditLostRefund(p *booking.Payment, amount int64) {
	before := o.Refundable(p)
	o.moveRefunds(p, amount, Unsent, booking.RefundVoid)
	private.Of(p).Prepaid += amount - (o.Refundable(p) - before)
}

// usePrepaid uses up what has gone back for a lost cancellation, once it is taken off another's refund.
func (o *Order) usePrepaid(amount int64) {
	for p := range o.Purchases {
		part := min(amount, private.Of(p).Prepaid)
		private.Of(p).Prepaid -= part
		amount -= part
	}
}
