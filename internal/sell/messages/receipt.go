package messages

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/text/display"
)

// bill gathers the rows of a receipt. Lines cancelled since stay in it, so that it adds up to what was paid.
type bill struct {
	w        writer
	currency string
	rows     []Row
	total    int64
	// taxes are those that the prices include.
	taxes []booking.TaxPart
}

func (w writer) newBill(currency string) *bill {
	return &bill{w: w, currency: currency}
}

// note adds a row that is no part of the total.
func (l *bill) note(label string, amount int64) {
	l.rows = append(l.rows, Row{Label: label, Value: l.w.money(amount, l.currency)})
}

func (l *bill) deduct(label string, amount int64) {
	if amount != 0 {
		l.note(label, -amount)
		l.total -= amount
	}
}

func (l *bill) addLine(label string, line booking.Line) {
	l.note(label, line.Price)
	l.total += line.Price
}

// addTax follows the rows of some lines.
func (l *bill) addTax(lines []booking.Line) {
	included, added := money.TaxOf(lines)
	l.taxes = money.AddTaxParts(l.taxes, included)
	for _, part := range added {
		l.note(part.Label(), part.Amount)
		l.total += part.Amount
	}
}

func (l *bill) addBooking(b *booking.Booking, prefix string) {
	var discount int64
	for _, line := range money.Merged(b.Lines) {
		l.addLine(prefix+describe(line)+inFamily(line)+sinceCancelled(line), line)
		discount += line.Discount
	}
	if b.Coupon != "" {
		l.deduct(fmt.Sprintf("Discount (%s)", b.Coupon), discount)
	} else {
		l.deduct("Discount", discount)
	}
	l.deduct("Loyalty points", b.Points)
	l.addTax(b.Lines)
}

func (l *bill) addTotal(label string) {
	l.note(label, l.total)
	l.rows[len(l.rows)-1].Strong = true
	for _, part := range l.taxes {
		l.note(fmt.Sprintf("Includes %s at %v%%", cmp.Or(part.Name, "tax"), part.Rate), part.Amount)
	}
}

func (l *bill) addTenders(o *booking.Order) {
	for p := range o.Purchases {
		switch {
		case p.Provider == booking.Gift:
			l.note("Paid by "+cardNamed(p.GiftCard), p.Amount)
		case p.Tender() == booking.Invoice:
			l.note("On invoice", p.Amount)
		case p.AtProvider():
			l.note("Paid online", p.Amount)
		case p.Tender() == booking.External:
			l.note("Paid", p.Amount)
		default:
			l.note("Paid by "+display.Line(p.Tender()), p.Amount)
		}
	}
}

// addRefunds leaves out those of payments that bought nothing, which are not on the bill either.
func (l *bill) addRefunds(o *booking.Order) {
	bought := slices.DeleteFunc(slices.Clone(o.Refunds), func(r booking.Refund) bool {
		p := o.Payment(r.Payment)
		return p != nil && !p.Bought()
	})
	if total, _ := money.RefundTotals(bought, l.currency); total > 0 {
		l.note("Refund", -total)
	}
}

// receipt lists what a hold is for.
func (w writer) receipt(totalLabel string) []Row {
	l := w.newBill(w.Booking.Currency)
	l.addBooking(w.Booking, "")
	paid, _ := money.PartPaid(w.books())
	l.deduct("Paid so far", paid)
	l.addTotal(totalLabel)
	return l.rows
}

// paidReceipt names tenders only for a booking that is the whole of its order.
func (w writer) paidReceipt() []Row {
	l, books := w.newBill(w.Booking.Currency), w.books()
	l.addBooking(w.Booking, "")
	switch purchases := slices.Collect(books.Purchases); {
	case w.Order != nil && !w.Order.Lone():
		l.addTotal("Total of this booking")
	case len(purchases) > 1, purchases != nil && slices.Contains([]string{booking.Gift, booking.Invoice}, purchases[0].Tender()):
		l.addTotal("Total")
		l.addTenders(books)
	default:
		l.addTotal("Total paid")
	}
	l.addRefunds(books)
	return l.rows
}

// orderReceipt leaves out any change that is not paid for yet.
func (w writer) orderReceipt() []Row {
	l, exchanged := w.newBill(w.Order.Currency), false
	for i, b := range w.Order.Bookings {
		if b.HadTickets() {
			l.addBooking(b, w.at(i).title()+" – ")
			l.deduct("Tickets given in exchange", money.Carried(b))
			exchanged = exchanged || b.Replaces != booking.ID{}
		}
	}
	own := slices.DeleteFunc(slices.Clone(w.Order.Lines), func(l booking.Line) bool { return l.Pending })
	for _, line := range own {
		l.addLine(describe(line)+sinceCancelled(line), line)
	}
	l.addTax(own)
	if exchanged {
		l.taxes = nil // they would count both the old tickets and the new
	}
	l.addTotal("Total")
	l.addTenders(w.Order)
	l.addRefunds(w.Order)
	return l.rows
}

func describe(line booking.Line) string {
	switch line.Kind {
	case booking.TicketLine:
		if line.Quantity > 1 {
			return display.MergedTickets(line.Name, line.Quantity).String()
		}
		if display.Unreserved(line.Seat) {
			return display.Label(line.Name) + " ticket"
		}
		return fmt.Sprintf("%s, seat %s", display.Label(line.Name), line.Seat)
	case booking.AddOnLine:
		return fmt.Sprintf("%d × %s", line.Quantity, display.Label(line.Name))
	case booking.MembershipLine:
		return "Membership: " + display.Line(line.Name)
	case booking.GiftCardLine:
		return "Gift card"
	}
	return "Booking fee"
}

func inFamily(line booking.Line) string {
	if line.Family == nil {
		return ""
	}
	return " (" + line.Family.Name + ")"
}

func sinceCancelled(line booking.Line) string {
	if line.Cancelled {
		return " (since cancelled)"
	}
	return ""
}

// cardNamed is such as "gift card ending in 9RTA". A very short code has no ending to show.
func cardNamed(ending string) string {
	if ending == "" {
		return "gift card"
	}
	return "gift card ending in " + ending
}
