package money

import (
	"cmp"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/pricing"
)

// Cancellation is the giving back of some of a booking's lines.
type Cancellation struct {
	Show    *catalog.Show
	Booking *booking.Booking
	Lines   []booking.Line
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
}

// RefundFor decides how much a cancellation refunds. The cinema's tiers are applied
// by the policy, which is [pricing.Standard.Refund] unless a program has replaced it.
func RefundFor(c Cancellation, policy pricing.Refunds) (Refund, error) {
	var r Refund
	for _, line := range c.Lines {
		amount, amountErr := c.refundOf(line.Paid(), policy)
		points, pointsErr := c.refundOf(line.Points, policy)
		if err := cmp.Or(amountErr, pointsErr); err != nil {
			return Refund{}, err
		}
		r.Amount += amount
		r.Points += points
	}
	r = r.lessPrepaid(c.Booking)
	if p := c.Booking.Purchase(); p != nil && p.AtProvider() {
		r.Amount = c.Show.Cinema.Round(r.Amount) // a price or a policy may have a finer amount than a provider can send
	}
	if kept := c.Booking.Kept(); c.ByCinema || kept < r.Amount {
		r.Amount = kept
	}
	return r, nil
}

// refundOf is the part that goes back of what was paid for one line, in money or in points.
func (c Cancellation) refundOf(paid int64, policy pricing.Refunds) (int64, error) {
	switch {
	case c.ByCinema:
		return paid, nil
	case c.Override != nil:
		return min(c.Show.Cinema.Share(*c.Override, paid), paid), nil
	case c.Booking.RefundsInFull(c.At):
		return paid, nil
	}
	refund, err := policy.Refund(pricing.Cancellation{Show: c.Show, Tiers: c.Booking.RefundTiers, At: c.At, Paid: paid})
	return min(max(refund, 0), paid), err
}

func (r Refund) lessPrepaid(b *booking.Booking) Refund {
	for p := range b.Purchases {
		part := min(r.Amount, private.Of(p).Prepaid)
		r.Amount -= part
		r.Prepaid += part
	}
	return r
}

// Source is the part of a refund that comes from one payment.
type Source struct {
	Payment booking.EntryID
	Amount  int64
}

// RefundSources says which of the payments that bought b's tickets an amount comes from: the earliest first, as far as each goes.
func RefundSources(b *booking.Booking, amount int64) (sources []Source) {
	for p := range b.Purchases {
		if part := min(amount, b.Refundable(p)); part > 0 {
			sources = append(sources, Source{p.ID, part})
			amount -= part
		}
	}
	return sources
}

// RefundTotals is all the money that is owed back so far, and the part of it that is not yet paid.
func RefundTotals(b *booking.Booking) (total, due int64) {
	for _, r := range b.Refunds {
		if r.Status == booking.RefundVoid || r.Reason == booking.Exchanged || r.Currency != b.Currency {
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
