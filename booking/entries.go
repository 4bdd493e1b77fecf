package booking

import "github.com/usher-cinema/usher/internal/core/private"

// An order's payments and refunds are found by their numbers, which are unique within it.

// Payment returns the attempt with this id, or nil.
func (o *Order) Payment(id EntryID) *Payment {
	return first(o.Payments, func(p *Payment) bool { return p.ID.Number == id.Number })
}

// Refund returns the refund with this id, or nil.
func (o *Order) Refund(id EntryID) *Refund {
	return first(o.Refunds, func(r *Refund) bool { return r.ID.Number == id.Number })
}

// OpenPage returns the attempt whose page the buyer can pay on, or nil.
func (o *Order) OpenPage() *Payment {
	return first(o.Payments, func(p *Payment) bool { return p.Open() && p.URL != "" })
}

// AwaitsProvider reports whether any of the attempts is [Payment.Awaited].
func (o *Order) AwaitsProvider() bool { return first(o.Payments, (*Payment).Awaited) != nil }

// Purchase returns the first payment that has bought something. It is nil before then, and for a free order.
func (o *Order) Purchase() *Payment { return first(o.Payments, (*Payment).Bought) }

// Purchases yields the payments that have bought something.
func (o *Order) Purchases(yield func(*Payment) bool) {
	for i := range o.Payments {
		if p := &o.Payments[i]; p.Bought() && !yield(p) {
			return
		}
	}
}

// Refundable is the part of a payment that no refund has a claim on yet.
func (o *Order) Refundable(p *Payment) int64 {
	left := p.Amount
	for _, refund := range o.Refunds {
		if refund.Payment == p.ID && refund.Status != RefundVoid {
			left -= refund.Amount
		}
	}
	return left
}

// Kept is what was paid for the order, less all refunds.
func (o *Order) Kept() (amount int64) {
	for p := range o.Purchases {
		amount += max(0, o.Refundable(p))
	}
	return amount
}

func first[T any](list []T, match func(*T) bool) *T {
	for i := range list {
		if match(&list[i]) {
			return &list[i]
		}
	}
	return nil
}

// entries is the booking's view of its order's money.
func (b *Booking) entries() *Order { return &Order{Payments: b.Payments, Refunds: b.Refunds} }

// Payment is [Order.Payment].
func (b *Booking) Payment(id EntryID) *Payment { return b.entries().Payment(id) }

// Refund is [Order.Refund], among the refunds for this booking.
func (b *Booking) Refund(id EntryID) *Refund { return b.entries().Refund(id) }

// OpenPage is [Order.OpenPage].
func (b *Booking) OpenPage() *Payment { return b.entries().OpenPage() }

// AwaitsProvider is [Order.AwaitsProvider].
func (b *Booking) AwaitsProvider() bool { return b.entries().AwaitsProvider() }

// Purchase is [Order.Purchase].
func (b *Booking) Purchase() *Payment { return b.entries().Purchase() }

// Purchases is [Order.Purchases].
func (b *Booking) Purchases(yield func(*Payment) bool) { b.entries().Purchases(yield) }

// Refundable is the part of a payment that no refund for this booking has a claim on yet.
func (b *Booking) Refundable(p *Payment) int64 { return b.entries().Refundable(p) }

// Kept is what was paid for the booking, less all refunds.
func (b *Booking) Kept() int64 {
	if !b.HadTickets() {
		return 0
	}
	var own int64
	for _, line := range b.Lines {
		own += line.Paid() - line.Refund
	}
	return max(0, min(own, b.entries().Kept()-private.Of(b).RefundedElsewhere))
}
