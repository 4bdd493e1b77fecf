package shop

import (
	"fmt"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
)

// refundNotes say how each of a booking's refunds stands.
func refundNotes(b *booking.Booking, cinema *catalog.Cinema) (notes []string) {
	for _, refund := range b.Refunds {
		var note string
		switch {
		case refund.Status == booking.RefundVoid:
			continue
		case refund.Reason == booking.Exchanged:
			note = "%s went towards the tickets that you took in exchange."
		case refund.Status == booking.RefundPaid:
			note = "%s has been refunded."
		case refund.ByHand:
			note = "The cinema owes you %s, and will pay it back to you directly."
		default:
			note = "%s is on its way back to you."
		}
		if why := unusedBecause[refund.Reason]; why != "" {
			note = why + ", so it bought nothing. " + note
		}
		notes = append(notes, fmt.Sprintf(note, catalog.FormatMoney(refund.Amount, refund.Currency, cinema.Locale)))
	}
	return notes
}

var unusedBecause = map[booking.Reason]string{
	booking.TooLate:          "Your payment arrived after the hold had ended",
	booking.AlreadyCancelled: "Your payment arrived after the seats were released",
	booking.PaidTwice:        "A second payment arrived",
	booking.WrongAmount:      "A payment was not for the total",
	booking.CouponGone:       "Your payment arrived after the code had been used up",
	booking.PointsGone:       "Your payment arrived after the points had been spent",
}
