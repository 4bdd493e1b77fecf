package money

import (
	"slices"

	"github.com/usher-cinema/usher/booking"
)

// Takings says which lines of a booking each movement of money is for. That is
// decided as the money moves, so that the tax of a period that has ended never changes.
type Takings struct {
	// Lines is a copy of the booking's, in which Refund and Returned follow the money.
	Lines []booking.Line
	// overdrawn has gone back beyond all that was paid, as when a bank takes back a payment that was refunded.
	overdrawn int64
}

// NewTakings returns the takings from before the money moves, in a change from one state of a booking to the next.
// The first may be nil.
func NewTakings(before, after *booking.Booking) *Takings {
	t := &Takings{Lines: slices.Clone(after.Lines)}
	if before == nil || before.Status == booking.Pending {
		if after.HadTickets() { // even if its refund was found together with its payment
			for i, line := range t.Lines {
				t.Lines[i].Refund, t.Lines[i].Returned = 0, line.Paid() // until its money comes in
			}
		}
		return t
	}
	for p := range before.Purchases {
		t.overdrawn += p.Disputed
	}
	for _, r := range before.Refunds {
		if r.Status == booking.RefundPaid && before.Payment(r.Payment).Unused == "" {
			t.overdrawn += r.Amount
		}
	}
	for _, line := range before.Lines {
		t.overdrawn -= line.Returned
	}
	return t
}

// Cancel shares a cancellation's refund among the lines that it cancels. A cancelled show also gives back what was kept of others.
func (t *Takings) Cancel(c booking.EventDetails) {
	refundable := func(l booking.Line) int64 { return l.Paid() - l.Refund }
	cancelled := func(l booking.Line) int64 {
		if l.Cancelled && (l.Kind != booking.TicketLine || slices.Contains(c.Seats, l.Seat)) {
			return refundable(l)
		}
		return 0
	}
	owe := func(l *booking.Line, share int64) { l.Refund += share }
	if c.Reason == booking.Exchanged {
		total, _ := Total(t.Lines)
		t.share(total, cancelled, owe) // all of it is carried over or goes back
		return
	}
	rest := t.share(c.Amount, cancelled, owe)
	t.share(rest, refundable, owe)
}

// Move takes money in, or gives it back if it is negative. What goes back is for cancelled lines first, and
// among them for tickets, since the others are cancelled last. Beyond that it comes from all lines alike.
func (t *Takings) Move(amount int64) (parts []Part) {
	takeIn := func(l *booking.Line, share int64) {
		parts = addPart(parts, *l, share)
		l.Returned -= share
	}
	if amount > 0 {
		repaid := min(amount, t.overdrawn)
		t.overdrawn -= repaid
		rest := t.share(amount-repaid, func(l booking.Line) int64 { return -owed(l) }, takeIn)
		t.share(rest, func(l booking.Line) int64 { return l.Returned }, takeIn)
		return parts
	}
	giveBack := func(l *booking.Line, share int64) { takeIn(l, -share) }
	rest := t.share(-amount, owedForTicket, giveBack)
	rest = t.share(rest, owed, giveBack)
	t.overdrawn += t.share(rest, kept, giveBack)
	return parts
}

// share divides an amount among the lines, each up to its limit, and returns the rest.
func (t *Takings) share(amount int64, limit func(booking.Line) int64, give func(*booking.Line, int64)) int64 {
	for i, share := range shares(amount, weigh(t.Lines, limit)) {
		give(&t.Lines[i], share)
		amount -= share
	}
	return amount
}

func kept(l booking.Line) int64 { return l.Paid() - l.Returned }
func owed(l booking.Line) int64 { return l.Refund - l.Returned }

func owedForTicket(l booking.Line) int64 {
	if l.Kind != booking.TicketLine {
		return 0
	}
	return owed(l)
}
