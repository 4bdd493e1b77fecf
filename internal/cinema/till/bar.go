package till

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/sell/sales"
)

// Snacks are add-ons that are paid for, and not cancelled.
type Snacks struct{ Waiting, Collected []booking.Line }

// SnacksOf returns an order's own, and those of one of its bookings or, for nil, of all.
func SnacksOf(o *booking.Order, b *booking.Booking) (snacks Snacks) {
	if b != nil {
		o = &booking.Order{Bookings: []*booking.Booking{b}, Lines: o.Lines}
	}
	for _, line := range money.SoldLines(o) {
		switch {
		case line.Kind != booking.AddOnLine, line.Cancelled:
		case line.CollectedAt.IsZero():
			snacks.Waiting = append(snacks.Waiting, *line)
		default:
			snacks.Collected = append(snacks.Collected, *line)
		}
	}
	return Snacks{money.Merged(snacks.Waiting), money.Merged(snacks.Collected)}
}

// Pickup is what one buyer collects at the bar. Booking and Show are nil in an order that has no seats.
type Pickup struct {
	Snacks
	Order   *booking.Order
	Booking *booking.Booking
	Show    *catalog.Show
}

// Waiting lists what is paid for and not collected: for a business day's shows, and then in the orders without seats made since it began.
func (s *Service) Waiting(ctx context.Context, c access.Caller, cinema *catalog.Cinema, day catalog.Day) ([]Pickup, error) {
	begins := cinema.DayBegins(day)
	bookings, err := s.Store.MayHaveAddOns(ctx, cinema.ID, begins, cinema.DayBegins(day.AddDate(0, 0, 1)))
	if err != nil {
		return nil, err
	}
	stored, err := s.Store.LinesOfOrders(ctx, cinema.ID, begins)
	if err != nil {
		return nil, err
	}
	var ids []booking.ID
	for _, o := range stored {
		if SnacksOf(&booking.Order{Lines: o.Lines}, nil).Waiting != nil {
			ids = append(ids, o.ID)
		}
	}
	orders, err := s.orders(ctx, c, cinema.ID, ids)
	if err != nil {
		return nil, err
	}
	pickups, err := s.pickups(ctx, c, bookings, slices.DeleteFunc(orders, hasSeats))
	return slices.DeleteFunc(pickups, func(p Pickup) bool { return p.Waiting == nil }), err
}

func hasSeats(o *sales.Order) bool { return slices.ContainsFunc(o.Bookings, (*booking.Booking).Live) }

// FindPickups searches as [Service.Find] and [Service.FindOrders] do, for what has snacks, whether collected or not.
func (s *Service) FindPickups(ctx context.Context, c access.Caller, cinema *catalog.Cinema, text string, from catalog.Day) ([]Pickup, error) {
	found, err := s.Find(ctx, c, cinema, text, from)
	if err != nil {
		return nil, err
	}
	orders, err := s.FindOrders(ctx, c, cinema, text, from)
	if err != nil {
		return nil, err
	}
	var bookings []booking.ID
	for _, b := range found {
		bookings = append(bookings, b.ID)
	}
	return s.pickups(ctx, c, bookings, orders)
}

// pickups lists an order's own snacks once, with the first of its bookings.
func (s *Service) pickups(ctx context.Context, c access.Caller, bookings []booking.ID, orders []*sales.Order) (pickups []Pickup, err error) {
	listed := map[booking.ID]bool{}
	add := func(o *sales.Order, b *booking.Booking, show *catalog.Show) {
		snacks := SnacksOf(o.Order, b)
		if listed[o.ID] && b != nil {
			snacks = SnacksOf(&booking.Order{}, b)
		}
		if len(snacks.Waiting)+len(snacks.Collected) > 0 && (b != nil || !listed[o.ID]) {
			pickups, listed[o.ID] = append(pickups, Pickup{snacks, o.Order, b, show}), true
		}
	}
	found, err := s.Sales.OrdersOf(ctx, c, bookings)
	if err != nil {
		return nil, err
	}
	for _, id := range bookings {
		o := found[id]
		if o == nil {
			continue // pruned since the search
		}
		if i := slices.IndexFunc(o.Bookings, func(b *booking.Booking) bool { return b.ID == id }); i >= 0 {
			add(o, o.Bookings[i], o.Shows[i])
		}
	}
	for _, o := range orders {
		add(o, nil, nil)
	}
	return pickups, nil
}
