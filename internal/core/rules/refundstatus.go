package rules

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/payment"
)

// refund makes an amount due from the payments that bought b's tickets. Package money decides amounts, and this file records them.
func (s *Show) refund(b *booking.Booking, amount int64, reason booking.Reason) {
	for _, source := range money.RefundSources(b, amount) {
		s.refundFrom(b, b.Payment(source.Payment), source.Amount, reason)
	}
}

// refundFrom makes a refund due from a payment, if the amount is more than nothing.
func (s *Show) refundFrom(b *booking.Booking, p *booking.Payment, amount int64, reason booking.Reason) {
	if amount > 0 {
		s.setRefund(b, s.addRefund(b, p, amount, reason), booking.RefundDue)
		s.limitRefunds(b, p)
	}
}

// addRefund's result is valid until the next call.
func (s *Show) addRefund(b *booking.Booking, p *booking.Payment, amount int64, reason booking.Reason) *booking.Refund {
	b.Refunds = append(b.Refunds, booking.Refund{
		ID: s.nextEntry(b), Booking: b.ID, Payment: p.ID, Status: booking.RefundDue,
		Amount: amount, Currency: p.Currency, Reason: reason, ByHand: !p.AtProvider(), CreatedAt: s.now,
	})
	return &b.Refunds[len(b.Refunds)-1]
}

var refundEvents = map[booking.RefundStatus]booking.EventType{
	booking.RefundDue:      booking.EventRefundDue,
	booking.RefundPaid:     booking.EventRefundPaid,
	booking.RefundFailed:   booking.EventRefundFailed,
	booking.RefundVoid:     booking.EventRefundVoid,
	booking.RefundWithheld: booking.EventRefundWithheld,
}

// setRefund changes a refund's status. Money goes out when it becomes paid, and comes back when it ceases to be.
func (s *Show) setRefund(b *booking.Booking, r *booking.Refund, status booking.RefundStatus) *Event {
	kind := refundEvents[status]
	if status == booking.RefundDue && r.Reference != "" {
		kind = booking.EventRefundSent
	}
	event := s.emit(b, kind, booking.EventDetails{Payment: r.Payment, Refund: r.ID, Amount: r.Amount, Reason: r.Reason})
	if r.Status == booking.RefundPaid {
		event.Moved += r.Amount
	}
	r.Status = status
	if status == booking.RefundPaid {
		event.Moved -= r.Amount
	}
	if Unsent(r) {
		s.pollSoon(b, b.Payment(r.Payment))
	}
	return event
}

// Unsent reports whether a refund is waiting for Usher to order it from the provider.
func Unsent(r *booking.Refund) bool {
	return r.Status == booking.RefundDue && !r.ByHand && r.Reference == ""
}

func failed(r *booking.Refund) bool   { return r.Status == booking.RefundFailed }
func withheld(r *booking.Refund) bool { return r.Status == booking.RefundWithheld }

// awaitingPayout is true of a refund that staff or Usher are about to pay.
func awaitingPayout(r *booking.Refund) bool { return failed(r) || Unsent(r) }

// limitRefunds keeps money that has gone back some other way from going back again. A refund
// made at the provider voids ours. A dispute only withholds them, since the cinema may win it.
func (s *Show) limitRefunds(b *booking.Booking, p *booking.Payment) {
	voidable := func(r *booking.Refund) bool { return awaitingPayout(r) || withheld(r) }
	s.moveRefunds(b, p, -b.Refundable(p), voidable, booking.RefundVoid)

	toWithhold := max(0, p.Disputed-max(0, b.Refundable(p)))
	for i := range b.Refunds {
		switch r := &b.Refunds[i]; {
		case r.Payment != p.ID, !withheld(r):
		case r.Amount <= toWithhold:
			toWithhold -= r.Amount
		case r.ByHand:
			s.setRefund(b, r, booking.RefundFailed)
		default:
			s.setRefund(b, r, booking.RefundDue)
		}
	}
	s.moveRefunds(b, p, toWithhold, awaitingPayout, booking.RefundWithheld)
}

// moveRefunds gives a status to as many of p's eligible refunds as make up an amount.
// A refund's amount never changes, so one that must be split is made void, and new ones stand for its parts.
func (s *Show) moveRefunds(b *booking.Booking, p *booking.Payment, amount int64,
	eligible func(*booking.Refund) bool, to booking.RefundStatus) {
	for i := range len(b.Refunds) {
		old := b.Refunds[i]
		if amount <= 0 || old.Payment != p.ID || !eligible(&old) {
			continue
		}
		part := func(amount int64, status booking.RefundStatus) {
			if status != booking.RefundVoid {
				r := s.addRefund(b, p, amount, old.Reason)
				r.ByHand = old.ByHand
				s.setRefund(b, r, status)
			}
		}
		if amount >= old.Amount {
			s.setRefund(b, &b.Refunds[i], to)
		} else {
			s.setRefund(b, &b.Refunds[i], booking.RefundVoid)
			part(old.Amount-amount, old.Status)
			part(amount, to)
		}
		amount -= old.Amount
	}
}

// MarkPaid records that somebody has paid a refund by hand. The till is zero where that is not known.
func (s *Show) MarkPaid(before *booking.Booking, id booking.EntryID, till Till) (*booking.Booking, error) {
	b := before.Clone()
	r := b.Refund(id)
	switch {
	case r == nil:
		return nil, fault.New(fault.NotFound, "there is no refund %s to pay", id)
	case r.Status == booking.RefundVoid:
		return nil, fault.New(fault.NotFound,
			"the refund %s is void, as money went back at the provider; whatever is left of it is listed anew", id)
	case r.Status == booking.RefundPaid && till.Staff != 0: // a retry is answered by its key, so this is another till
		return nil, fault.New(fault.AlreadyPaid, "this refund has been paid back already, so do not pay it again")
	case r.Status == booking.RefundPaid:
		return before, nil
	case b.Payment(r.Payment).Test:
		return nil, fault.New(fault.Invalid, "this was a test payment, so no money came and none must be paid back")
	case withheld(r):
		return nil, fault.New(fault.RefundUnderWay,
			"the buyer's bank has taken this money back in a dispute, so do not pay it while that stands")
	case !r.ByHand:
		return nil, fault.New(fault.RefundUnderWay, "this refund goes through the payment provider, so it must not be paid by hand")
	}
	s.setRefund(b, r, booking.RefundPaid).Till = till
	return s.put(before, b), nil
}

// A restore can lose a cancellation whose refund was paid. The provider still lists that refund, under an
// id of ours that the booking does not have. Its money counts towards the cancellation when that is made again.

func isLostRefund(b *booking.Booking, theirs payment.Refund) bool {
	id, err := booking.ParseEntryID(theirs.Order)
	return err == nil && id.Booking == b.ID
}

// creditLostRefund sets its amount against the refunds that are still to be sent, and the rest against later ones.
func (s *Show) creditLostRefund(b *booking.Booking, p *booking.Payment, amount int64) {
	before := b.Refundable(p)
	s.moveRefunds(b, p, amount, Unsent, booking.RefundVoid)
	private.Of(p).Prepaid += amount - (b.Refundable(p) - before)
}

// usePrepaid uses up what has gone back for a lost cancellation, once it is taken off another's refund.
func usePrepaid(b *booking.Booking, amount int64) {
	for p := range b.Purchases {
		part := min(amount, private.Of(p).Prepaid)
		private.Of(p).Prepaid -= part
		amount -= part
	}
}
