package rules

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
)

// owe makes a refund due from a payment, if the amount is more than nothing.
func (s *Show) owe(b *booking.Booking, p *booking.Payment, amount int64, reason booking.Reason) {
	if amount <= 0 {
		return
	}
	s.setRefund(b, s.addRefund(b, p, amount, reason), booking.RefundDue, booking.EventRefundDue)
	if p.AtProvider() {
		s.sendErrand(PaymentWorker, Attempt(b, p).String())
	}
}

// addRefund's result is good until the next call.
func (s *Show) addRefund(b *booking.Booking, p *booking.Payment, amount int64, reason booking.Reason) *booking.Refund {
	b.Refunds = append(b.Refunds, booking.Refund{
		ID: s.nextEntry(b), Booking: b.ID, Payment: p.ID, Status: booking.RefundDue,
		Amount: amount, Currency: p.Currency, Reason: reason, ByHand: !p.AtProvider(), CreatedAt: s.now,
	})
	return &b.Refunds[len(b.Refunds)-1]
}

// setRefund changes a refund's status. Money goes out when it becomes paid, and comes back when it ceases to be.
func (s *Show) setRefund(b *booking.Booking, r *booking.Refund, status booking.RefundStatus, kind booking.EventType) {
	event := s.emit(b, kind, booking.EventDetails{Payment: r.Payment, Refund: r.ID, Amount: r.Amount, Reason: r.Reason})
	if r.Status == booking.RefundPaid {
		event.Moved += r.Amount
	}
	if r.Status = status; status == booking.RefundPaid {
		event.Moved -= r.Amount
	}
}

// MarkPaid records that somebody has paid a refund by hand.
func (s *Show) MarkPaid(before *booking.Booking, id booking.EntryID) (*booking.Booking, error) {
	b := before.Clone()
	r := b.Refund(id)
	switch {
	case r == nil, r.Status == booking.RefundVoid:
		return nil, fault.New(fault.NotFound, "there is no refund %s to pay", id)
	case r.Status == booking.RefundPaid:
		return before, nil
	case !r.ByHand:
		return nil, fault.New(fault.RefundUnderWay, "this refund is being sent through the payment provider, so it must not be paid by hand")
	}
	s.setRefund(b, r, booking.RefundPaid, booking.EventRefundPaid)
	return s.put(before, b), nil
}
