// Package till is what a cashier needs beside selling: finding a booking or an order, the bar's list, invoices, and cashing up.
package till

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/door"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/store/tillstore"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/phones"
)

// MaxResults is how many bookings a search gives.
const MaxResults = 30

const maxSearchLength = 100

// Service holds the operations at the counter.
type Service struct {
	Sales *sales.Service
	Door  *door.Service
	Store tillstore.Queries
}

// Found is a booking with its show.
type Found = sales.Booked

// Find takes a booking's id, a ticket's code, or any parts of a name, an address or a phone number.
// What needs a search is looked for at the cinema's shows from a business day on.
func (s *Service) Find(ctx context.Context, c access.Caller, cinema *catalog.Cinema, text string, from catalog.Day) (found []Found, err error) {
	if err := names.CheckText("the search", text, maxSearchLength); err != nil {
		return nil, err
	}
	ids, err := s.candidates(ctx, cinema.ID, strings.TrimSpace(names.Visible(text)), cinema.DayBegins(from))
	if err != nil {
		return nil, err
	}
	found, err = s.Sales.BookedByID(ctx, c, ids)
	return slices.DeleteFunc(found, func(b Found) bool { return b.Show.Cinema.ID != cinema.ID }), err
}

// FindOrders is [Service.Find] for what it cannot find: an order that began without
// a booking by its id, and one that has none by its contact. Those are looked for from the day that they were made.
func (s *Service) FindOrders(
	ctx context.Context, c access.Caller, cinema *catalog.Cinema, text string, from catalog.Day,
) ([]*sales.Order, error) {
	if err := names.CheckText("the search", text, maxSearchLength); err != nil {
		return nil, err
	}
	text = strings.TrimSpace(names.Visible(text))
	if text == "" {
		return nil, nil
	}
	ids, err := s.Store.OrdersByContact(ctx, cinema.ID, cinema.DayBegins(from), cmp.Or(phones.Fragment(text), text), MaxResults)
	if err != nil {
		return nil, err
	}
	if id, err := booking.ParseID(strings.ToLower(text)); err == nil && id.Show == cinema.ID {
		ids = append(ids, id)
	}
	return s.orders(ctx, c, cinema.ID, ids)
}

func (s *Service) candidates(ctx context.Context, cinema catalog.ID, text string, from time.Time) (ids []booking.ID, err error) {
	if text == "" {
		return nil, nil
	}
	tickets, err := s.Door.Identify(ctx, cinema, text, from)
	for _, ticket := range tickets {
		ids = append(ids, ticket.Booking)
	}
	if ids != nil || err != nil {
		return ids, err
	}
	// A double-barrelled name can have the shape of an id, and so both are tried.
	if id, err := booking.ParseID(strings.ToLower(text)); err == nil {
		ids = append(ids, id)
	}
	text = cmp.Or(phones.Fragment(text), text)
	named, err := s.Store.BookingsByContact(ctx, cinema, from, text, MaxResults)
	return append(ids, named...), err
}

// OutOfUseAt lists the seats that are out of use on a show's screen, which not even the counter sells.
func (s *Service) OutOfUseAt(ctx context.Context, show catalog.ID) ([]string, error) {
	return s.Store.OutOfUseAt(ctx, show)
}

// BlockedAmong returns those of a show's seats that are off sale.
func (s *Service) BlockedAmong(ctx context.Context, show catalog.ID, seats []string) ([]string, error) {
	return s.Store.BlockedAmong(ctx, show, seats)
}
