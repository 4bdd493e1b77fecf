package web

import (
	"cmp"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// Receipt is what a booking or an order costs, line by line, and how it was paid.
type Receipt struct {
	Rows []ReceiptRow
	// Tax is empty where the prices include none. Tax that is added is among the Rows.
	Total, Tax string
	// TaxParts make up Tax or NetTax, and are nil unless some have names.
	TaxParts []ReceiptRow
	// Payments follow the total. Due is what they leave to pay, and is set only if something is paid and something is left.
	Payments []ReceiptRow
	Due      string
	// Refunds follow those. Net is what they leave of the total, and NetTax, for an order, the tax in that.
	Refunds     []ReceiptRow
	Net, NetTax string

	cinema *catalog.Cinema
}

// ReceiptRow is one line of a [Receipt].
type ReceiptRow struct {
	Text               i18n.Text
	Amount             string
	Cancelled, Heading bool
}

// ToPay is the total, less whatever has been put towards it.
func (r Receipt) ToPay() string { return cmp.Or(r.Due, r.Total) }

// ReceiptOf describes one booking. It leaves out the money of the rest of its order.
func ReceiptOf(b *booking.Booking, cinema *catalog.Cinema) Receipt {
	r := Receipt{cinema: cinema, Total: cinema.FormatMoney(b.Total)}
	r.addLines(b.Lines, b.Coupon)
	r.setTaxIn(b.Lines)

	credit, inOrder := money.Carried(b), private.Of(b).InOrder
	if credit > 0 {
		r.Payments = append(r.Payments, r.row(i18n.Message("Credit for the earlier tickets"), credit))
	}
	entries := &booking.Order{Payments: b.Payments, Refunds: b.Refunds}
	switch {
	case b.HadTickets():
		r.addPaymentsOf(b, b.Total-credit)
	case b.Status == booking.Pending && (!inOrder || b.Replaces != booking.ID{}):
		r.addPartPayments(entries, b.Total-credit)
	}

	refunded := r.addRefunds(entries)
	var givenUp int64
	for _, line := range b.Lines {
		givenUp += line.Refund
	}
	net := b.Total - refunded
	if inOrder && givenUp > refunded {
		r.Refunds, net = append(r.Refunds, r.minus(i18n.Message("Carried over to other tickets"), givenUp-refunded)), b.Total-givenUp
	}
	if inOrder && net < 0 { // the order's own snacks go with its last tickets
		r.Refunds, net = append(r.Refunds, r.row(i18n.Message("Of that, for the rest of the order"), -net)), 0
	}
	if r.Refunds == nil && slices.ContainsFunc(b.Lines, func(l booking.Line) bool { return l.Cancelled }) {
		r.Refunds = []ReceiptRow{r.row(i18n.Message("Refund"), 0)}
	}
	r.Net = cinema.FormatMoney(net)
	return r
}

// ReceiptOfOrder describes what an order has bought, without any change that waits to be paid for. Before then it is [BillOf].
func ReceiptOfOrder(o *sales.Order) Receipt {
	if !o.WasConfirmed() {
		return BillOf(o)
	}
	r := Receipt{cinema: o.Venue}
	r.addOrder(o, true)
	total, unconfirmed := money.OrderTotals(o.Order)
	r.Total = r.cinema.FormatMoney(total - unconfirmed)
	for p := range o.Purchases {
		r.addPayment(p)
	}
	r.Net = r.cinema.FormatMoney(total - unconfirmed - r.addRefunds(o.Order))

	var tax []booking.TaxPart
	for _, line := range money.SoldLines(o.Order) {
		if !line.TaxAdded || r.Refunds != nil {
			tax = money.AddTaxParts(tax, money.TaxIn(*line, max(0, line.Paid()-max(line.Refund, line.Returned))))
		}
	}
	if r.Refunds == nil {
		r.Tax, r.TaxParts = r.sumUp(tax)
	} else {
		r.NetTax, r.TaxParts = r.sumUp(tax)
	}
	return r
}

// BillOf describes the part of an order that is not paid for, with what has been put towards it.
func BillOf(o *sales.Order) Receipt {
	r := Receipt{cinema: o.Venue}
	lines := r.addOrder(o, false)
	_, total := money.OrderTotals(o.Order)
	r.Total = r.cinema.FormatMoney(total)
	if cost, _ := money.Total(lines); cost == total { // the tax on an exchange is not in its difference
		r.setTaxIn(lines)
	}
	r.addPartPayments(o.Order, total)
	return r
}

// addOrder adds and returns the lines that were sold, or those that were not.
func (r *Receipt) addOrder(o *sales.Order, sold bool) (lines []booking.Line) {
	for i, b := range o.Bookings {
		if b.HadTickets() != sold {
			continue
		}
		show := o.Shows[i]
		heading := i18n.Message("%s, %s|a film and its time", i18n.Own(show.Movie.Title), display.ShortWhen(show.Cinema, show.Start))
		shown := slices.Clone(b.Lines)
		if b.Exchanged() { // its lines still count, and come off again as credit
			heading = i18n.Message("%s (exchanged)", heading)
			for n := range shown {
				shown[n].Cancelled = false
			}
		}
		r.Rows = append(r.Rows, ReceiptRow{Text: heading, Heading: true})
		r.addLines(shown, b.Coupon)
		if credit := money.Carried(b); credit > 0 {
			r.Rows = append(r.Rows, r.minus(i18n.Message("Credit for the earlier tickets"), credit))
		}
		lines = append(lines, b.Lines...)
	}
	own := slices.DeleteFunc(slices.Clone(o.Lines), func(l booking.Line) bool { return l.Pending == sold })
	if len(own) > 0 && len(lines) > 0 {
		r.Rows = append(r.Rows, ReceiptRow{Text: i18n.Message("Also"), Heading: true})
	}
	r.addLines(own, "")
	return append(lines, own...)
}

func (r *Receipt) addLines(lines []booking.Line, coupon string) {
	var discount, points int64
	for _, line := range money.Merged(lines) {
		text := LineName(&line)
		if line.Family != nil {
			text = i18n.Message("%s (%s)", text, i18n.Own(line.Family.Name))
		}
		r.Rows = append(r.Rows, ReceiptRow{Text: text, Amount: r.cinema.FormatMoney(line.Price), Cancelled: line.Cancelled})
		discount, points = discount+line.Discount, points+line.Points
	}
	if discount > 0 {
		r.Rows = append(r.Rows, r.minus(i18n.Message("Discount %s", coupon), discount))
	}
	if points > 0 {
		r.Rows = append(r.Rows, r.minus(i18n.Message("Points"), points))
	}
	_, added := money.TaxOf(lines)
	for _, part := range added {
		r.Rows = append(r.Rows, r.row(display.Tax(part), part.Amount))
	}
}

// LineName says what a line is for.
func LineName(line *booking.Line) i18n.Text {
	switch {
	case line.Kind == booking.TicketLine && line.Quantity > 1:
		return display.MergedTickets(line.Name, line.Quantity)
	case line.Kind == booking.TicketLine:
		return i18n.Join([]i18n.Text{display.SeatName(line.Seat), display.Name(line.Name)}, " · ")
	case line.Kind == booking.FeeLine:
		return i18n.Message("Booking fee")
	case line.Kind == booking.GiftCardLine:
		return i18n.Message("Gift card")
	case line.Kind == booking.MembershipLine:
		return i18n.Message("Membership: %s", i18n.Own(line.Name))
	}
	return i18n.Message("%d × %s", line.Quantity, display.Name(line.Name))
}

// addPaymentsOf names a booking's tenders where they paid for nothing else: they are all
// that its order has or, for an exchange, the next that came and made up the difference.
func (r *Receipt) addPaymentsOf(b *booking.Booking, cost int64) {
	exchange := b.Replaces != booking.ID{}
	purchases := slices.DeleteFunc(slices.Collect(b.Purchases), func(p *booking.Payment) bool {
		return exchange && p.CreatedAt.Before(b.CreatedAt)
	})
	if cost == 0 || len(purchases) == 0 {
		return
	}
	for first := range purchases {
		var sum int64
		for last := first; last < len(purchases); last++ {
			sum += purchases[last].Amount
			if all := last-first+1 == len(purchases); sum != cost || !exchange && !all {
				continue
			}
			for _, p := range purchases[first : last+1] {
				r.addPayment(p)
			}
			return
		}
	}
	r.Payments = append(r.Payments, r.row(i18n.Message("Paid with the rest of its order"), cost))
}

func (r *Receipt) addPartPayments(o *booking.Order, due int64) {
	for i := range o.Payments {
		if p := &o.Payments[i]; p.Part {
			r.addPayment(p)
			due -= p.Amount
		}
	}
	if r.Payments != nil {
		r.Due = r.cinema.FormatMoney(due)
	}
}

func (r *Receipt) addPayment(p *booking.Payment) {
	text := i18n.Message("Paid %s|how, such as online or by card", byTender(p, p.Tender()))
	if p.Tender() == booking.Invoice {
		text = i18n.Message("On invoice")
	}
	r.Payments = append(r.Payments, r.row(text, p.Amount))
}

// byTender says how a payment came, or how some of it went back.
func byTender(p *booking.Payment, tender string) i18n.Text {
	switch {
	case tender == booking.Gift:
		return i18n.Message("by gift card …%s", p.GiftCard)
	case tender == booking.External:
		return i18n.Message("elsewhere|paid or refunded")
	case tender == p.Provider && p.AtProvider():
		return i18n.Message("online|paid or refunded")
	case tender == booking.Cash:
		return i18n.Message("by cash")
	case tender == booking.Card:
		return i18n.Message("by card")
	}
	return i18n.Message("by %s|a way of paying", i18n.Own(tender))
}

var refundWords = map[booking.RefundStatus]i18n.Text{
	booking.RefundPaid: i18n.Message("Refunded"), booking.RefundDue: i18n.Message("Refund due"),
	booking.RefundFailed: i18n.Message("Refund due"), booking.RefundWithheld: i18n.Message("Refund withheld"),
}

// addRefunds returns their sum. It leaves out those of payments that bought nothing, which are no part of the total.
func (r *Receipt) addRefunds(o *booking.Order) (sum int64) {
	severalTenders := len(slices.Collect(o.Purchases)) > 1
	for _, refund := range o.Refunds {
		p := o.Payment(refund.Payment)
		if refund.Status == booking.RefundVoid || p.Unused != "" {
			continue
		}
		text := refundWords[refund.Status]
		if severalTenders {
			text = i18n.Message("%s %s|such as Refunded, and then by card", text, byTender(p, cmp.Or(refund.Method, p.Tender())))
		}
		r.Refunds = append(r.Refunds, r.minus(text, refund.Amount))
		sum += refund.Amount
	}
	return sum
}

func (r *Receipt) row(text i18n.Text, amount int64) ReceiptRow {
	return ReceiptRow{Text: text, Amount: r.cinema.FormatMoney(amount)}
}

func (r *Receipt) minus(text i18n.Text, amount int64) ReceiptRow {
	return ReceiptRow{Text: text, Amount: "−" + r.cinema.FormatMoney(amount)}
}

func (r *Receipt) setTaxIn(lines []booking.Line) {
	included, _ := money.TaxOf(lines)
	r.Tax, r.TaxParts = r.sumUp(included)
}

// sumUp gives the total of a tax unless that is nothing, and a row for each part if any has a name.
func (r *Receipt) sumUp(parts []booking.TaxPart) (total string, rows []ReceiptRow) {
	var sum int64
	named := slices.ContainsFunc(parts, func(part booking.TaxPart) bool { return part.Name != "" })
	for _, part := range parts {
		sum += part.Amount
		if named && part.Amount != 0 {
			rows = append(rows, r.row(display.Tax(part), part.Amount))
		}
	}
	if sum == 0 {
		return "", nil
	}
	return r.cinema.FormatMoney(sum), rows
}
