package web

import (
	"fmt"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/display"
)

// Receipt is what a booking costs, line by line.
type Receipt struct {
	Rows []ReceiptRow
	// Tax is empty where none is included.
	Total, Tax string
}

// ReceiptRow is one line of a [Receipt].
type ReceiptRow struct {
	Text, Amount string
	Cancelled    bool
}

// ReceiptOf words a booking's lines.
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
	return r
}
