package shop

import (
	"fmt"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/display"
)

// receipt is what a booking costs, line by line.
type receipt struct {
	Rows []receiptRow
	// Tax is empty where none is included.
	Total, Tax string
}

type receiptRow struct {
	Text, Amount string
	Cancelled    bool
}

func receiptOf(b *booking.Booking, cinema *catalog.Cinema) receipt {
	r := receipt{Total: cinema.FormatMoney(b.Total)}
	var discount, tax int64
	for _, line := range b.Lines {
		text := map[booking.LineKind]string{
			booking.TicketLine: line.Seat + " · " + display.Label(line.Name),
			booking.AddOnLine:  fmt.Sprintf("%d × %s", line.Quantity, display.Label(line.Name)),
			booking.FeeLine:    "Booking fee",
		}[line.Kind]
		r.Rows = append(r.Rows, receiptRow{text, cinema.FormatMoney(line.Price), line.Cancelled})
		discount, tax = discount+line.Discount, tax+line.Tax
	}
	if discount > 0 {
		r.Rows = append(r.Rows, receiptRow{Text: "Discount " + b.Coupon, Amount: "−" + cinema.FormatMoney(discount)})
	}
	if b.Points > 0 {
		r.Rows = append(r.Rows, receiptRow{Text: "Points", Amount: "−" + cinema.FormatMoney(b.Points)})
	}
	if tax > 0 {
		r.Tax = cinema.FormatMoney(tax)
	}
	return r
}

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
