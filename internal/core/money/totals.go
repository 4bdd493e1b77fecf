package money

import "github.com/usher-cinema/usher/booking"

// Total is what is paid for some lines, in money and in points.
func Total(lines []booking.Line) (amount, points int64) {
	for i := range lines {
		amount += lines[i].Paid()
		points += lines[i].Points
	}
	return amount, points
}

// Carried is the part of a booking's total that the tickets which it replaces pay for.
func Carried(b *booking.Booking) int64 { return min(b.Credit, b.Total) }

// OrderTotals is what an order costs in all, and the part of that which is for what is not confirmed.
func OrderTotals(o *booking.Order) (total, unconfirmed int64) {
	add := func(amount int64, confirmed bool) {
		total += amount
		if !confirmed {
			unconfirmed += amount
		}
	}
	for _, b := range o.Bookings {
		add(b.Total-Carried(b), b.HadTickets())
	}
	for _, line := range o.Lines {
		add(line.Paid(), !line.Pending)
	}
	return total, unconfirmed
}

// PartPaid is what has come towards an order's balance, in all and from gift cards.
func PartPaid(o *booking.Order) (all, byGiftCard int64) {
	for _, p := range o.Payments {
		if p.Part {
			all += p.Amount
		}
		if p.Part && p.Provider == booking.Gift {
			byGiftCard += p.Amount
		}
	}
	return all, byGiftCard
}

// OpenToGiftCards is how much more of an order gift cards may pay. They cannot buy other
// gift cards, or freezing one whose payment has gone back would come too late.
func OpenToGiftCards(o *booking.Order) int64 {
	_, open := OrderTotals(o)
	for _, line := range o.Lines {
		if line.Pending && line.Kind == booking.GiftCardLine {
			open -= line.Paid()
		}
	}
	_, paid := PartPaid(o)
	return open - paid
}

// RefundTotals is all the money in a currency that is owed back so far, and the part of it that is not yet paid.
func RefundTotals(refunds []booking.Refund, currency string) (total, due int64) {
	for _, r := range refunds {
		if r.Status == booking.RefundVoid || r.Currency != currency {
			continue
		}
		total += r.Amount
		if Unpaid(r) {
			due += r.Amount
		}
	}
	return total, due
}

// Unpaid reports whether the buyer is still owed a refund.
func Unpaid(r booking.Refund) bool {
	return r.Status == booking.RefundDue || r.Status == booking.RefundFailed
}

// Invoiced is what is still to be paid of a payment on invoice, and 0 for any other.
func Invoiced(o *booking.Order, p *booking.Payment) int64 {
	if p.Tender() != booking.Invoice || !p.Bought() {
		return 0
	}
	return o.Refundable(p)
}
