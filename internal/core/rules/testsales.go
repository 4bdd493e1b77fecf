package rules

import (
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
)

// MarkTest records that a payment went through a test account, as did any other on its page.
func (s *Show) MarkTest(before *booking.Booking, id booking.EntryID) *booking.Booking {
	attempt := before.Payment(id)
	if attempt.Test {
		return before
	}
	b := before.Clone()
	for i := range b.Payments {
		if p := &b.Payments[i]; p.Provider == attempt.Provider && private.Of(p).Page == private.Of(attempt).Page {
			p.Test = true
		}
	}
	if p := b.Purchase(); p != nil {
		b.Test = p.Test
	}
	s.emit(b, EventNoted, booking.EventDetails{})
	return s.put(before, b)
}

// EndTest gives up all that waits on a test payment, and frees the seats that it bought or was to buy.
// No money came, so none is owed, but the coupon and the points are given back.
func (s *Show) EndTest(before *booking.Booking, id booking.EntryID) (*booking.Booking, error) {
	b, version := before.Clone(), s.Version
	p := b.Payment(id)
	awaited := p.Open()
	if p.Status == booking.PaymentPending {
		private.Of(p).Abandoned = true
		s.closeAttempt(b, p)
	}
	if awaited && b.Status == booking.Pending {
		s.endHold(b, booking.Cancelled, booking.TestEnded)
	}
	for i := range b.Refunds {
		if r := &b.Refunds[i]; r.Payment == id && money.Unpaid(*r) {
			s.setRefund(b, r, booking.RefundVoid)
		}
	}
	if b.Test {
		if err := s.cancelTestSale(b); err != nil {
			return nil, err
		}
	}
	if s.Version == version {
		return before, nil
	}
	return s.put(before, b), nil
}

func (s *Show) cancelTestSale(b *booking.Booking) error {
	if err := s.lockAllowances(b); err != nil {
		return err
	}
	claimed := len(private.Of(b).Claims) > 0
	private.Of(b).Claims = nil
	switch {
	case b.Status == booking.Confirmed:
		s.emit(b, booking.EventCancelled, booking.EventDetails{Seats: slices.Clone(b.Seats), Reason: booking.TestEnded})
		_, err := cancelLines(b, nil, true)
		return err
	case claimed:
		s.emit(b, EventNoted, booking.EventDetails{})
	}
	return nil
}
