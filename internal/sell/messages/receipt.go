package messages

import (
	"fmt"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
)

// receipt lists what was bought. Lines cancelled since stay in it, so that it adds up to what was paid.
func (w writer) receipt(totalLabel string) []Row {
	b := w.Booking
	var rows []Row
	add := func(label string, amount int64) {
		rows = append(rows, Row{Label: label, Value: w.money(amount, b.Currency)})
	}
	var discount int64
	taxes := map[catalog.Percent]int64{}
	for _, line := range b.Lines {
		add(describe(line), line.Price)
		discount += line.Discount
		if line.Tax != 0 {
			taxes[line.TaxRate] += line.Tax
		}
	}
	switch {
	case discount != 0 && b.Coupon != "":
		add(fmt.Sprintf("Discount (%s)", b.Coupon), -discount)
	case discount != 0:
		add("Discount", -discount)
	}
	if b.Points != 0 {
		add("Loyalty points", -b.Points)
	}
	add(totalLabel, b.Total)
	rows[len(rows)-1].Strong = true
	for _, rate := range slices.Sorted(maps.Keys(taxes)) {
		add(fmt.Sprintf("Includes tax at %v%%", rate), taxes[rate])
	}
	if b.RefundTotal > 0 {
		add("Refund", -b.RefundTotal)
	}
	return rows
}

func describe(line booking.Line) (text string) {
	switch line.Kind {
	case booking.TicketLine:
		text = fmt.Sprintf("%s, seat %s", display.Label(line.Name), line.Seat)
	case booking.AddOnLine:
		text = fmt.Sprintf("%d × %s", line.Quantity, display.Label(line.Name))
	case booking.FeeLine:
		text = "Booking fee"
	}
	if line.Cancelled {
		text += " (since cancelled)"
	}
	return text
}
