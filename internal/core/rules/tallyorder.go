package rules

import (
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/money"
)

// TallyOrder derives an order's status, totals, deadline and gift cards from its bookings, lines and money.
func TallyOrder(o *booking.Order) {
	if o.WasConfirmed() {
		o.Status = booking.Cancelled
		if slices.ContainsFunc(o.Bookings, isConfirmed) || slices.ContainsFunc(o.Lines, standing) {
			o.Status = booking.Confirmed
		}
	}
	if holds := holdsOf(o); holds != nil {
		o.ExpiresAt = slices.MinFunc(holds, func(a, b *booking.Booking) int { return a.ExpiresAt.Compare(b.ExpiresAt) }).ExpiresAt
	}
	o.Total, o.BalanceDue = totalAndBalance(o)
	o.RefundTotal, o.RefundDue = money.RefundTotals(o.Refunds, o.Currency)
	o.GiftCards = nil
	for _, line := range o.Lines {
		if line.GiftCard != nil && standing(line) {
			o.GiftCards = append(o.GiftCards, *line.GiftCard)
		}
	}
}

func totalAndBalance(o *booking.Order) (total, balance int64) {
	total, unconfirmed := money.OrderTotals(o)
	if paid, _ := money.PartPaid(o); o.Unpaid() {
		balance = unconfirmed - paid
	}
	return total, balance
}

// Balance is what is still to be paid, as the order stands in the middle of a decision.
func (o *Order) Balance() int64 {
	_, balance := totalAndBalance(o.Order)
	return balance
}
