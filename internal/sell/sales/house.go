package sales

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
)

// Turnout counts valid tickets, and those of them that have been let in.
type Turnout struct{ Sold, Admitted int }

// TurnoutOf counts the tickets of some bookings.
func TurnoutOf(bookings ...*booking.Booking) Turnout {
	sales := bookingstore.SalesByType{}
	for _, b := range bookings {
		sales.Add(b, 1)
	}
	return turnout(sales)
}

func turnout(sales bookingstore.SalesByType) Turnout {
	total := sales.Total()
	return Turnout{int(total.Sold + total.Complimentary), int(total.Admitted)}
}

// Turnouts counts the tickets of some shows.
func (s *Service) Turnouts(ctx context.Context, shows []catalog.Listing) (map[catalog.ID]Turnout, error) {
	ids, turnouts := make([]catalog.ID, len(shows)), map[catalog.ID]Turnout{}
	for i := range shows {
		ids[i] = shows[i].ID
	}
	sales, err := s.store.TicketSales(ctx, ids)
	for show, byType := range sales {
		turnouts[show] = turnout(byType)
	}
	return turnouts, err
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
	// Parties are those that wait, the earliest first.
	Parties []*booking.Party
}

// House reads a show's seats, bookings and waitlist.
func (s *Service) House(ctx context.Context, show catalog.ID) (h House, err error) {
	h.Seats, err = s.Seats(ctx, show)
	if err != nil {
		return h, err
	}
	h.Seats = h.Seats.Whole()
	bookings, waiting, err := s.store.BookingsAndWaitlist(ctx, h.Seats.Show)
	h.Turnout = TurnoutOf(bookings...)
	for _, b := range bookings {
		switch {
		case b.Status == booking.Confirmed:
			h.Paid++
		case b.Status == booking.Pending:
			h.Holds++
		case !b.HadTickets():
			continue
		}
		h.Bookings = append(h.Bookings, b)
	}
	h.Parties = waiting
	for _, party := range waiting {
		h.Waiting, h.Wanted = h.Waiting+1, h.Wanted+party.Count
	}
	return h, err
}

// WithMoney reads the confirmed ones among a house's bookings again, with their payments and refunds.
func (s *Service) WithMoney(ctx context.Context, show *catalog.Show, bookings []*booking.Booking) ([]*booking.Booking, error) {
	var ids []booking.ID
	for _, b := range bookings {
		if b.Status == booking.Confirmed {
			ids = append(ids, b.ID)
		}
	}
	whole, err := s.store.Stored(ctx, show, ids)
	return whole, err
}

// PaidBookings returns a show's confirmed bookings, with their payments and refunds.
func (s *Service) PaidBookings(ctx context.Context, show *catalog.Show) ([]*booking.Booking, error) {
	return s.store.PaidBookings(ctx, show)
}
