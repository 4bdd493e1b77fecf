package rules

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/payment"
)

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
