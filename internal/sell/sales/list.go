package sales

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
)

// Bookings lists the bookings within the caller's reach, at one show or, with 0, at all.
func (s *Service) Bookings(ctx context.Context, c access.Caller, show catalog.ID, cursor string) (catalog.Page[*booking.Booking], error) {
	return s.FindBookings(ctx, c, show, booking.Filter{}, cursor)
}

// FindBookings is Bookings for those that match a filter, which must come from [rules.TidyFilter].
func (s *Service) FindBookings(
	ctx context.Context, c access.Caller, show catalog.ID, match booking.Filter, cursor string,
) (catalog.Page[*booking.Booking], error) {
	page, err := pageOf(ctx, s, c, cursor, s.BookingsByID, func(f bookingstore.BookingFilter, after booking.ID, limit int) ([]booking.ID, error) {
		if err := narrow(&f, match); err != nil {
			return nil, err
		}
		f.Show = show
		return s.store.ListBookings(ctx, f, after, limit)
	})
	page.Items = slices.DeleteFunc(page.Items, func(b *booking.Booking) bool { return b.Status != cmp.Or(match.Status, b.Status) })
	return page, err
}

// Orders lists the orders within the caller's reach, at one cinema or, with 0, at all. A buyer's come newest first.
func (s *Service) Orders(ctx context.Context, c access.Caller, cinema catalog.ID, cursor string) (catalog.Page[*Order], error) {
	return s.FindOrders(ctx, c, cinema, booking.Filter{}, cursor)
}

// FindOrders is to Orders what FindBookings is to Bookings.
func (s *Service) FindOrders(
	ctx context.Context, c access.Caller, cinema catalog.ID, match booking.Filter, cursor string,
) (catalog.Page[*Order], error) {
	page, err := pageOf(ctx, s, c, cursor, s.OrdersByID, func(f bookingstore.BookingFilter, after booking.ID, limit int) ([]booking.ID, error) {
		if cinema != 0 {
			if err := c.Cinemas.Check(cinema); err != nil {
				return nil, err
			}
			f.Cinemas = []catalog.ID{cinema}
		}
		if match.ShowFrom+match.ShowTo != "" {
			return nil, fault.New(fault.Invalid, "an order can have several shows or none, so only bookings are found by the day of theirs")
		}
		if err := narrow(&f, match); err != nil {
			return nil, err
		}
		return s.store.ListOrders(ctx, f, after, limit)
	})
	page.Items = slices.DeleteFunc(page.Items, func(o *Order) bool { return o.Status != cmp.Or(match.Status, o.Status) })
	return page, err
}

func narrow(f *bookingstore.BookingFilter, match booking.Filter) error {
	f.Email, f.Phone, f.Status = match.Email, match.Phone, match.Status
	var badChannel, badMade, badShown error
	if match.Channel != "" {
		f.Channel, badChannel = catalog.ParseChannel(match.Channel)
	}
	f.Made.First, f.Made.Last, badMade = catalog.ParseDays("from", match.From, "to", match.To)
	f.Shown.First, f.Shown.Last, badShown = catalog.ParseDays("show_from", match.ShowFrom, "show_to", match.ShowTo)
	return cmp.Or(badChannel, badMade, badShown)
}

// LargerOrders is Orders at all cinemas, without those that are one booking.
func (s *Service) LargerOrders(ctx context.Context, c access.Caller, cursor string) (catalog.Page[*Order], error) {
	return pageOf(ctx, s, c, cursor, s.OrdersByID, func(f bookingstore.BookingFilter, after booking.ID, limit int) ([]booking.ID, error) {
		return s.store.ListLargerOrders(ctx, f, after, limit)
	})
}

func pageOf[T any](ctx context.Context, s *Service, c access.Caller, cursor string,
	read func(context.Context, access.Caller, []booking.ID) ([]T, error),
	list func(f bookingstore.BookingFilter, after booking.ID, limit int) ([]booking.ID, error),
) (page catalog.Page[T], err error) {
	after, err := booking.ParseID(cursor)
	if err != nil && cursor != "" {
		return page, store.ErrCursor
	}
	cinemas, err := c.Cinemas.Filter()
	if err != nil {
		return page, err
	}
	buyers, err := s.store.References(ctx, c.Buyer)
	if err != nil {
		return page, err
	}
	ids, err := list(bookingstore.BookingFilter{Buyers: buyers, Cinemas: cinemas, Reach: c.Reach()}, after, catalog.DefaultPageSize+1)
	if err != nil {
		return page, err
	}
	ids, page.Next = store.CutPage(ids, catalog.DefaultPageSize, booking.ID.String)
	page.Items, err = read(ctx, c, ids)
	return page, err
}

const (
	// longestShow bounds how long after its start a show can be running.
	longestShow = 48 * time.Hour
	maxCurrent  = 2000
)

// Current lists all of the buyer's bookings that have seats at shows which may not be over yet.
func (s *Service) Current(ctx context.Context, c access.Caller) ([]*booking.Booking, error) {
	buyers, err := s.store.References(ctx, c.Buyer)
	if err != nil {
		return nil, err
	}
	ids, err := s.store.CurrentBookings(ctx, buyers, s.engine.Now().Add(-longestShow), maxCurrent)
	if err != nil {
		return nil, err
	}
	return s.BookingsByID(ctx, c, ids)
}

// Past lists the buyer's other bookings, newest first, without the holds that came to nothing.
func (s *Service) Past(ctx context.Context, c access.Caller, cursor string) (catalog.Page[*booking.Booking], error) {
	return pageOf(ctx, s, c, cursor, s.BookingsByID, func(f bookingstore.BookingFilter, after booking.ID, limit int) ([]booking.ID, error) {
		return s.store.PastBookings(ctx, f.Buyers, s.engine.Now().Add(-longestShow), after, limit)
	})
}

// BookingsByID reads those that exist and are within the caller's reach.
func (s *Service) BookingsByID(ctx context.Context, c access.Caller, ids []booking.ID) ([]*booking.Booking, error) {
	asItStands := func(_ *rules.Show, b *booking.Booking) (*booking.Booking, error) { return b, nil }
	bookings, err := readEach(ctx, s.engine, ids, func(id booking.ID) engine.Command[*booking.Booking] { return access.On(c, id, asItStands) })
	for i, b := range bookings {
		bookings[i] = view(&c, b)
	}
	return bookings, err
}

// OrdersByID is BookingsByID for orders. The id of a booking leads to its order.
func (s *Service) OrdersByID(ctx context.Context, c access.Caller, ids []booking.ID) ([]*Order, error) {
	orders, err := readEach(ctx, s.engine, ids, func(id booking.ID) access.OrderCommand {
		return access.OnOrder(c, access.Order(id), access.AsItStands)
	})
	for i, o := range orders {
		orders[i] = ViewOrder(c, o)
	}
	return orders, err
}

// readEach goes through the engine, since only that can say that a hold has expired.
func readEach[T any](ctx context.Context, e *engine.Engine, ids []booking.ID, command func(booking.ID) engine.Command[T]) ([]T, error) {
	tasks := make([]*engine.Task[T], len(ids))
	for i, id := range ids {
		tasks[i] = engine.Submit(ctx, e, command(id))
	}
	found := make([]T, 0, len(ids))
	for _, task := range tasks {
		switch item, err := task.Wait(ctx); {
		case err == nil:
			found = append(found, item)
		case fault.CodeOf(err) != fault.NotFound: // one that is not the buyer's just now is left out
			return nil, err
		}
	}
	return found, nil
}
