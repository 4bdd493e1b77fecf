package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
)

// Tally derives a booking's Seats, Total, Points, RefundTotal and RefundDue from its lines and refunds.
func Tally(b *booking.Booking) {
	b.Seats = make([]string, 0, len(b.Lines))
	b.Total, b.Points, b.RefundTotal, b.RefundDue = 0, 0, 0, 0
	for _, line := range b.Lines {
		b.Total += line.Paid()
		b.Points += line.Points
		if line.Kind == booking.TicketLine && (!line.Cancelled || b.Status == booking.Cancelled) {
			b.Seats = append(b.Seats, line.Seat)
		}
	}
	if b.Moves != nil { // its lines have kept their places, whichever seats they got
		slices.SortFunc(b.Seats, bySeat)
	}
	for _, refund := range b.Refunds {
		if refund.Status == booking.RefundVoid || refund.Reason == booking.Exchanged || refund.Currency != b.Currency {
			continue
		}
		b.RefundTotal += refund.Amount
		if Unpaid(refund) {
			b.RefundDue += refund.Amount
		}
	}
}

// Unpaid reports whether the buyer is still owed a refund.
func Unpaid(r booking.Refund) bool {
	return r.Status == booking.RefundDue || r.Status == booking.RefundFailed
}

// bySeat orders ids by row and number, as most plans do.
func bySeat(a, b string) int {
	const digits = "0123456789"
	return cmp.Or(cmp.Compare(strings.TrimRight(a, digits), strings.TrimRight(b, digits)), len(a)-len(b), cmp.Compare(a, b))
}
