package app

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/store/showstore"
)

// ValidTickets is a booking that has valid tickets.
type ValidTickets struct {
	Booking *booking.Booking
	Show    *catalog.Show
	Tickets booking.Tickets
}

// ValidTickets returns a booking's tickets, or fails with [fault.NotPaid] if it has none.
func (a *App) ValidTickets(ctx context.Context, c access.Caller, id booking.ID) (ValidTickets, error) {
	b, show, err := a.Sales.Follow(ctx, c, id)
	if err != nil {
		return ValidTickets{}, err
	}
	if b.Status != booking.Confirmed {
		return ValidTickets{}, fault.New(fault.NotPaid, "the booking is %s, so it has no tickets", b.Status)
	}
	// A show's bookings are cancelled some time after the show itself.
	cancelled, err := showstore.New(a.store).ShowCancelled(ctx, id.Show)
	if err != nil {
		return ValidTickets{}, err
	}
	if cancelled {
		return ValidTickets{}, fault.New(fault.NotPaid, "the show is cancelled, so the booking has no tickets")
	}
	return a.ticketsOf(b, show), nil
}

// OrderTickets is ValidTickets for those of an order's bookings that have any.
func (a *App) OrderTickets(ctx context.Context, o *booking.Order) (valid []ValidTickets, err error) {
	seats, err := a.Sales.SeatsAt(ctx, o.Bookings)
	if err != nil {
		return nil, err
	}
	for _, b := range o.Bookings {
		if at := seats[b.Show]; b.Status == booking.Confirmed && at.CancelledAt.IsZero() {
			valid = append(valid, a.ticketsOf(b, at.Show))
		}
	}
	return valid, nil
}

func (a *App) ticketsOf(b *booking.Booking, show *catalog.Show) ValidTickets {
	return ValidTickets{b, show, booking.Tickets{Items: a.Tickets.Tickets(b), Link: a.Tickets.Link(b.ID)}}
}

// CalendarEntry returns that of a booking which has or once had tickets, or fails with [fault.NotPaid].
func (a *App) CalendarEntry(ctx context.Context, c access.Caller, id booking.ID) (tickets.Entry, error) {
	b, _, err := a.Sales.Follow(ctx, c, id)
	if err != nil {
		return tickets.Entry{}, err
	}
	if !b.HadTickets() {
		return tickets.Entry{}, fault.New(fault.NotPaid, "the booking is %s, and has never had tickets", b.Status)
	}
	seats, err := a.Sales.Seats(ctx, id.Show)
	if err != nil {
		return tickets.Entry{}, err
	}
	return a.EntryAt(seats, b), nil
}

// EntryAt is CalendarEntry for a caller that has read the booking and then its show.
func (a *App) EntryAt(seats *rules.Snapshot, b *booking.Booking) tickets.Entry {
	entry := tickets.Entry{Show: seats.Show, Booking: b, ShowCancelled: !seats.CancelledAt.IsZero(), RevisedAt: seats.Clock}
	// A change in the catalog, such as to the film's length, leaves no time of its own.
	if seats.Revised == seats.Version {
		entry.RevisedAt = a.Now()
	}
	return entry
}
