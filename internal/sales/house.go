package sales

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/rules"
)

// Turnout counts valid tickets, and those of them that have been let in.
type Turnout struct{ Sold, Admitted int }

// With returns t with the lines of a confirmed booking counted in.
func (t Turnout) With(lines []booking.Line) Turnout {
	for _, line := range lines {
		if line.Kind != booking.TicketLine || line.Cancelled {
			continue
		}
		if t.Sold++; !line.AdmittedAt.IsZero() {
			t.Admitted++
		}
	}
	return t
}

// Turnouts counts the tickets of some shows.
func (s *Service) Turnouts(ctx context.Context, shows []catalog.Listing) (map[catalog.ID]Turnout, error) {
	ids, turnouts := make([]catalog.ID, len(shows)), map[catalog.ID]Turnout{}
	for i := range shows {
		ids[i] = shows[i].ID
	}
	return turnouts, s.store.ConfirmedLines(ctx, ids, func(show catalog.ID, lines []booking.Line) { turnouts[show] = turnouts[show].With(lines) })
}

// House is a show as its staff see it. Only the seats come through the engine, so reading it holds up no sale.
type House struct {
	Seats *rules.Snapshot
	Turnout
	// Bookings have seats or once had tickets. The latest is first, and their payments and refunds are left out.
	Bookings []*booking.Booking
	// Paid and Holds count the live ones.
	Paid, Holds int
	// Waiting counts the parties on the waitlist, and Wanted their seats.
	Waiting, Wanted int
}

// House reads a show's seats, bookings and waitlist.
func (s *Service) House(ctx context.Context, show catalog.ID) (h House, err error) {
	if h.Seats, err = s.Seats(ctx, show); err != nil {
		return h, err
	}
	bookings, waiting, err := s.store.House(ctx, h.Seats.Show)
	for _, b := range bookings {
		switch {
		case b.Status == booking.Confirmed:
			h.Paid, h.Turnout = h.Paid+1, h.With(b.Lines)
		case b.Status == booking.Pending:
			h.Holds++
		case !b.HadTickets():
			continue
		}
		h.Bookings = append(h.Bookings, b)
	}
	for _, party := range waiting {
		h.Waiting, h.Wanted = h.Waiting+1, h.Wanted+party.Count
	}
	return h, err
}
