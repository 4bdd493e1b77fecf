package rules

import (
	"cmp"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
)

// Part is the share of a movement of money that belongs to the lines of one kind and one rate of tax.
type Part struct {
	Kind  booking.LineKind `json:"kind"`
	Rate  catalog.Percent  `json:"rate,omitempty"`
	Gross int64            `json:"gross"`
	Tax   int64            `json:"tax,omitempty"`
}

// itemise goes through the events that led from before to b, and settles which lines each movement of money
// is for. It is settled as the money moves, so that the tax of a period that has ended never changes.
func (s *Show) itemise(before, b *booking.Booking) {
	events := s.journal.Events
	first := len(events)
	for first > 0 && (events[first-1].After == b || events[first-1].After == nil) {
		first--
	}
	var p *purse
	for i := first; i < len(events); i++ {
		e := &events[i]
		if e.Moved == 0 && e.Type != booking.EventCancelled {
			continue
		}
		if p == nil {
			p = newPurse(before, b)
		}
		if e.Type == booking.EventCancelled {
			p.cancel(e)
			continue
		}
		payment := b.Payment(e.Payment)
		if payment.Unused == "" {
			e.Parts = p.move(e.Moved)
		}
		if r := b.Refund(e.Refund); r != nil {
			r.Payout = booking.Payout{}
			if e.Moved < 0 {
				r.Payout = booking.Payout{PaidAt: e.At, Method: cmp.Or(e.Till.Method, payment.Provider), Staff: e.Till.Staff}
			}
		}
	}
}

// purse is the money that the cinema has for a booking's lines. Of each, it has what was paid less what was returned.
type purse struct {
	*booking.Booking
	// overdrawn has gone back beyond all that was paid, as when a bank takes back a payment that was refunded.
	overdrawn int64
}

func newPurse(before, b *booking.Booking) *purse {
	p := &purse{Booking: b}
	if before == nil || before.Status == booking.Pending {
		if b.Status == booking.Confirmed {
			for i := range b.Lines {
				b.Lines[i].Refund, b.Lines[i].Returned = 0, b.Lines[i].Paid() // until its money comes in
			}
		}
		return p
	}
	for payment := range before.Purchases {
		p.overdrawn += payment.Disputed
	}
	for _, r := range before.Refunds {
		if r.Status == booking.RefundPaid && before.Payment(r.Payment).Unused == "" {
			p.overdrawn += r.Amount
		}
	}
	for _, line := range before.Lines {
		p.overdrawn -= line.Returned
	}
	return p
}

// share spreads an amount over the lines, as far as they have room, and returns the rest.
func (p *purse) share(amount int64, room func(*booking.Line) int64, give func(*booking.Line, int64)) int64 {
	weights := make([]int64, len(p.Lines))
	for i := range p.Lines {
		weights[i] = max(0, room(&p.Lines[i]))
	}
	for i, part := range spread(amount, weights) {
		give(&p.Lines[i], part)
		amount -= part
	}
	return amount
}

// cancel shares a refund among the lines that it cancels. A cancelled show also gives back what was kept of others.
func (p *purse) cancel(e *Event) {
	left := func(l *booking.Line) int64 { return l.Paid() - l.Refund }
	struck := func(l *booking.Line) int64 {
		if l.Cancelled && (l.Kind != booking.TicketLine || slices.Contains(e.Seats, l.Seat)) {
			return left(l)
		}
		return 0
	}
	owe := func(l *booking.Line, part int64) { l.Refund += part }
	if e.Reason == booking.Exchanged {
		p.share(p.Total, struck, owe) // all of it is carried over or goes back
		return
	}
	p.share(p.share(e.Amount, struck, owe), left, owe)
}

// move takes money in, or gives it back if it is negative. What goes back is for cancelled lines first, and
// among them for tickets, since the others are cancelled last. Beyond that it comes from all lines alike.
func (p *purse) move(amount int64) (parts []Part) {
	change := func(sign int64) func(*booking.Line, int64) {
		return func(l *booking.Line, part int64) {
			tax := l.TaxRate.Within(l.Paid() - l.Returned)
			l.Returned -= sign * part
			parts = addPart(parts, Part{l.Kind, l.TaxRate, sign * part, l.TaxRate.Within(l.Paid()-l.Returned) - tax})
		}
	}
	owed := func(l *booking.Line) int64 { return l.Refund - l.Returned }
	if amount > 0 {
		repaid := min(amount, p.overdrawn)
		p.overdrawn -= repaid
		rest := p.share(amount-repaid, func(l *booking.Line) int64 { return -owed(l) }, change(1))
		p.share(rest, func(l *booking.Line) int64 { return l.Returned }, change(1))
		return parts
	}
	rest := p.share(-amount, func(l *booking.Line) int64 {
		if l.Kind != booking.TicketLine {
			return 0
		}
		return owed(l)
	}, change(-1))
	rest = p.share(rest, owed, change(-1))
	p.overdrawn += p.share(rest, func(l *booking.Line) int64 { return l.Paid() - l.Returned }, change(-1))
	return parts
}

func addPart(parts []Part, part Part) []Part {
	i := slices.IndexFunc(parts, func(p Part) bool { return p.Kind == part.Kind && p.Rate == part.Rate })
	switch {
	case i >= 0:
		parts[i].Gross, parts[i].Tax = parts[i].Gross+part.Gross, parts[i].Tax+part.Tax
	case part.Gross != 0:
		parts = append(parts, part)
	}
	return parts
}
