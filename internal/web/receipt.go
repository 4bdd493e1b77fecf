package web

import (
	"fmt"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
)

// Receipt is what a booking costs, line by line.
type Receipt struct {
	Rows []ReceiptRow
	// Tax is empty where none is included.
	Total, Tax string
	// Refunds follow the total, and Net is what they leave of it.
	Refunds []ReceiptRow
	Net     string
}

// ReceiptRow is one line of a [Receipt].
type ReceiptRow struct {
	Text, Amount string
	Cancelled    bool
}

// ReceiptOf describes a booking's lines.
func ReceiptOf(b *booking.Booking, cinema *catalog.Cinema) Receipt {
	r := Receipt{Total: cinema.FormatMoney(b.Total)}
	var discount, tax int64
	for _, line := range b.Lines {
		text := map[booking.LineKind]string{
			booking.TicketLine: line.Seat + " · " + display.Label(line.Name),
			booking.AddOnLine:  fmt.Sprintf("%d × %s", line.Quantity, display.Label(line.Name)),
			booking.FeeLine:    "Booking fee",
		}[line.Kind]
		r.Rows = append(r.Rows, ReceiptRow{text, cinema.FormatMoney(line.Price), line.Cancelled})
		discount, tax = discount+line.Discount, tax+line.Tax
	}
	if discount > 0 {
		r.Rows = append(r.Rows, ReceiptRow{Text: "Discount " + b.Coupon, Amount: "−" + cinema.FormatMoney(discount)})
	}
	if b.Points > 0 {
		r.Rows = append(r.Rows, ReceiptRow{Text: "Points", Amount: "−" + cinema.FormatMoney(b.Points)})
	}
	if tax > 0 {
		r.Tax = cinema.FormatMoney(tax)
	}
	r.addRefunds(b, cinema)
	return r
}

var refundWords = map[booking.RefundStatus]string{
	booking.RefundPaid: "Refunded", booking.RefundDue: "Refund due",
	booking.RefundFailed: "Refund due", booking.RefundWithheld: "Refund withheld",
}

// addRefunds leaves out those of payments that bought nothing, which are no part of the total.
func (r *Receipt) addRefunds(b *booking.Booking, cinema *catalog.Cinema) {
	net := b.Total
	for _, refund := range b.Refunds {
		if refund.Status == booking.RefundVoid || b.Payment(refund.Payment).Unused != "" {
			continue
		}
		text := refundWords[refund.Status]
		if refund.Reason == booking.Exchanged {
			text = "Carried over to other tickets"
		}
		r.Refunds = append(r.Refunds, ReceiptRow{Text: text, Amount: "−" + cinema.FormatMoney(refund.Amount)})
		net -= refund.Amount
	}
	if r.Refunds == nil && slices.ContainsFunc(b.Lines, func(l booking.Line) bool { return l.Cancelled }) {
		r.Refunds = []ReceiptRow{{Text: "Refund", Amount: cinema.FormatMoney(0)}}
	}
	r.Net = cinema.FormatMoney(net)
}
