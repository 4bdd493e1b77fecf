package rules

import (
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
)

// ticketsNamed returns the Seat of each of b's tickets that is named, by its seat or by its own id.
// Nil stays nil. A cancelled ticket's id is left out, as its seat may be another ticket's by now.
func ticketsNamed(b *booking.Booking, names []string) ([]string, error) {
	if names == nil {
		return nil, nil
	}
	seats := make([]string, 0, len(names))
	for _, name := range names {
		n, _, byID := catalog.ParseTicketID(name)
		if !byID {
			n = slices.IndexFunc(b.Lines, func(l booking.Line) bool { return strings.EqualFold(l.Seat, name) })
		}
		if n < 0 || n >= len(b.Lines) || b.Lines[n].Kind != booking.TicketLine {
			return nil, noTicket(b, name)
		}
		if !byID || !b.Lines[n].Cancelled {
			seats = append(seats, b.Lines[n].Seat)
		}
	}
	return seats, nil
}

func noTicket(b *booking.Booking, name string) error {
	if b.Unreserved() {
		return fault.New(fault.UnknownSeat, "this booking is for unreserved seating, so it has no seats, and none of its tickets has the id %.40q", name)
	}
	return seatError(fault.UnknownSeat, "this booking has no ticket for %s", []string{name})
}
