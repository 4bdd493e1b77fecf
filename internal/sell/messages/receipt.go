package messages

import (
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
		l.note(display.Tax(part).In(l.w.Language), part.Amount)
		l.total += part.Amount
	}
}

func (l *bill) addBooking(b *booking.Booking, prefix string) {
	var discount int64
	for _, line := range money.Merged(b.Lines) {
		l.addLine(prefix+l.w.describe(line)+l.w.inFamily(line)+l.w.sinceCancelled(line), line)
		discount += line.Discount
	}
	if b.Coupon != "" {
		l.deduct(l.w.T("Discount (%s)", b.Coupon), discount)
	} else {
		l.deduct(l.w.T("Discount"), discount)
	}
	l.deduct(l.w.T("Loyalty points"), b.Points)
	l.addTax(b.Lines)
}

func (l *bill) addTotal(label string) {
	l.note(label, l.total)
	l.rows[len(l.rows)-1].Strong = true
	for _, part := range l.taxes {
		rate := fmt.Sprintf("%v%%", part.Rate)
		if part.Name == "" {
			l.note(l.w.T("Includes tax at %s", rate), part.Amount)
		} else {
			l.note(l.w.T("Includes %s at %s", part.Name, rate), part.Amount)
		}
	}
}

func (l *bill) addTenders(o *booking.Order) {
	for p := range o.Purchases {
		switch {
		case p.Provider == booking.Gift:
			l.note(byEnding(p.GiftCard, l.w.T("Paid by gift card"), l.w.T("Paid by gift card ending in %s", p.GiftCard)), p.Amount)
		case p.Tender() == booking.Invoice:
			l.note(l.w.T("On invoice"), p.Amount)
		case p.AtProvider():
			l.note(l.w.T("Paid online"), p.Amount)
		case p.Tender() == booking.External:
			l.note(l.w.T("Paid"), p.Amount)
		case p.Tender() == "cash":
			l.note(l.w.T("Paid by cash"), p.Amount)
		case p.Tender() == "card":
			l.note(l.w.T("Paid by card"), p.Amount)
		default:
			l.note(l.w.T("Paid by %s", display.Line(l.w.Own(p.Tender()))), p.Amount)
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
		l.note(l.w.T("Refund"), -total)
	}
}

// receipt lists what a hold is for.
func (w writer) receipt(totalLabel string) []Row {
	l := w.newBill(w.Booking.Currency)
	l.addBooking(w.Booking, "")
	paid, _ := money.PartPaid(w.books())
	l.deduct(w.T("Paid so far"), paid)
	l.addTotal(totalLabel)
	return l.rows
}

// paidReceipt names tenders only for a booking that is the whole of its order.
func (w writer) paidReceipt() []Row {
	l, books := w.newBill(w.Booking.Currency), w.books()
	l.addBooking(w.Booking, "")
	switch purchases := slices.Collect(books.Purchases); {
	case w.Order != nil && !w.Order.Lone():
		l.addTotal(w.T("Total of this booking"))
	case len(purchases) > 1, purchases != nil && slices.Contains([]string{booking.Gift, booking.Invoice}, purchases[0].Tender()):
		l.addTotal(w.T("Total"))
		l.addTenders(books)
	default:
		l.addTotal(w.T("Total paid"))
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
			l.deduct(w.T("Tickets given in exchange"), money.Carried(b))
			exchanged = exchanged || b.Replaces != booking.ID{}
		}
	}
	own := slices.DeleteFunc(slices.Clone(w.Order.Lines), func(l booking.Line) bool { return l.Pending })
	for _, line := range own {
		l.addLine(w.describe(line)+w.sinceCancelled(line), line)
	}
	l.addTax(own)
	if exchanged {
		l.taxes = nil // they would count both the old tickets and the new
	}
	l.addTotal(w.T("Total"))
	l.addTenders(w.Order)
	l.addRefunds(w.Order)
	return l.rows
}

func (w writer) describe(line booking.Line) string {
	switch line.Kind {
	case booking.TicketLine:
		if line.Quantity > 1 {
			return display.MergedTickets(line.Name, line.Quantity).In(w.Language)
		}
		if display.Unreserved(line.Seat) {
			return w.T("%s ticket|of a type, such as Adult", w.name(line))
		}
		return w.T("%s, seat %s", w.name(line), line.Seat)
	case booking.AddOnLine:
		return w.T("%d × %s", line.Quantity, w.name(line))
	case booking.MembershipLine:
		return w.T("Membership: %s", display.Line(w.Own(line.Name)))
	case booking.GiftCardLine:
		return w.T("Gift card")
	}
	return w.T("Booking fee")
}

func (w writer) inFamily(line booking.Line) string {
	if line.Family == nil {
		return ""
	}
	return " (" + w.Own(line.Family.Name) + ")"
}

func (w writer) sinceCancelled(line booking.Line) string {
	if line.Cancelled {
		return " " + w.T("(since cancelled)")
	}
	return ""
}

// cardNamed is such as "gift card ending in 9RTA". A very short code has no ending to show.
func (w writer) name(line booking.Line) string { return display.Name(line.Name).In(w.Language) }

// byEnding picks the words for a gift card. A very short code has no ending to show.
func byEnding(ending, without, with string) string {
	if ending == "" {
		return without
	}
	return with
}
