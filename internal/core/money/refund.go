package money

import (
	"cmp"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/pricing"
)

// Cancellation is the giving back of some of an order's lines.
type Cancellation struct {
	Order  *booking.Order
	Cinema *catalog.Cinema
	Lines  []*booking.Line
	// Booking and its Show have the terms of the refund. The order's own lines need none, as they go back in full.
	Booking *booking.Booking
	Show    *catalog.Show
	At      time.Time
	// Override is a manager's percentage, in place of the policy's.
	Override *catalog.Percent
	// ByCinema is set if the cinema has cancelled the show, or has no seats for the booking. All that is left then goes back.
	ByCinema bool
}

// Refund is what a buyer gets for lines that are given back.
type Refund struct {
	Amount, Points int64
	// Prepaid was taken off Amount, as it went back already for a cancellation that a restored backup has lost.
	Prepaid int64
	// ByLine is how much each line would give back by itself.
	ByLine []int64
}

// RefundFor decides how much a cancellation refunds. The cinema's tiers are applied
// by the policy, which is [pricing.Standard.Refund] unless a program has replaced it.
func RefundFor(c Cancellation, policy pricing.Refunds) (Refund, error) {
	var r Refund
	for _, line := range c.Lines {
		amount, amountErr := c.refundOf(line, line.Paid()-line.Refund, policy)
		points, pointsErr := c.refundOf(line, line.Points, policy)
		if err := cmp.Or(amountErr, pointsErr); err != nil {
			return Refund{}, err
		}
		r.Amount, r.Points, r.ByLine = r.Amount+amount, r.Points+points, append(r.ByLine, amount)
	}
	for p := range c.Order.Purchases {
		part := min(r.Amount, private.Of(p).Prepaid)
		r.Amount, r.Prepaid = r.Amount-part, r.Prepaid+part
	}
	viaProvider := slices.ContainsFunc(c.Order.Payments, func(p booking.Payment) bool { return p.Bought() && p.AtProvider() })
	if viaProvider && !c.ByCinema {
		r.Amount = c.Cinema.Round(r.Amount) // a price or a policy may have a finer amount than a provider can send
	}
	r.Amount = min(r.Amount, c.available())
	return r, nil
}

// available is the order's money, less what its other bookings and its own lines still stand on.
// After a refund made at the provider, one booking would otherwise be refunded again out of theirs.
func (c Cancellation) available() int64 {
	others := *c.Order
	others.Bookings = slices.DeleteFunc(slices.Clone(others.Bookings), func(b *booking.Booking) bool { return b == c.Booking })
	standing := slices.DeleteFunc(SoldLines(&others), func(l *booking.Line) bool { return l.Cancelled })
	return max(0, c.Order.Kept()-KeptOf(standing))
}

// refundOf is the part that goes back of what was paid for one line, in money or in points.
func (c Cancellation) refundOf(line *booking.Line, paid int64, policy pricing.Refunds) (int64, error) {
	switch {
	case c.ByCinema:
		return paid, nil
	case c.Override != nil:
		return min(c.Cinema.Share(*c.Override, paid), paid), nil
	case !line.CollectedAt.IsZero():
		return 0, nil
	case c.Booking == nil, c.Booking.RefundsInFull(c.At), slices.Contains(Pointers(c.Order.Lines), line):
		return paid, nil
	}
	refund, err := policy.Refund(pricing.Cancellation{
		Show: c.Show, Tiers: c.Booking.RefundTiers, At: c.At, Paid: paid, Buyer: c.Booking.Buyer, Channel: c.Booking.Channel,
	})
	return min(max(refund, 0), paid), err
}

// Source is the part of a refund that comes from one payment.
type Source struct {
	Payment booking.EntryID
	Amount  int64
}

// RefundSources says which of an order's payments an amount goes back to, each as far as it goes. Gift cards
// come first and then an unpaid invoice, so that neither is turned into money, and then the earliest.
func RefundSources(o *booking.Order, amount int64) (sources []Source) {
	rank := func(p *booking.Payment) int { return slices.Index([]string{booking.Invoice, booking.Gift}, p.Tender()) }
	for _, p := range slices.SortedStableFunc(o.Purchases, func(a, b *booking.Payment) int { return rank(b) - rank(a) }) {
		if part := min(amount, o.Refundable(p)); part > 0 {
			sources = append(sources, Source{p.ID, part})
			amount -= part
		}
	}
	return sources
}
