package sales

import (
	"cmp"
	"context"
	"maps"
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
	page, err := pageOf(ctx, s, c, cursor, s.BookingsByID, func(f *listFilter, after booking.ID, limit int) ([]booking.ID, error) {
		f.Show = show
		if err := s.narrow(ctx, f, match, after, false); err != nil {
			return nil, err
		}
		return s.store.ListBookings(ctx, *f, after, limit)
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
	page, err := pageOf(ctx, s, c, cursor, s.OrdersByID, func(f *listFilter, after booking.ID, limit int) ([]booking.ID, error) {
		if cinema != 0 {
			if err := c.Cinemas.Check(cinema); err != nil {
				return nil, err
			}
			f.Cinemas = []catalog.ID{cinema}
		}
		if match.ShowFrom+match.ShowTo != "" {
			return nil, fault.New(fault.Invalid, "an order can have several shows or none, so only bookings are found by the day of theirs")
		}
		if err := s.narrow(ctx, f, match, after, true); err != nil {
			return nil, err
		}
		return s.store.ListOrders(ctx, *f, after, limit)
	})
	page.Items = slices.DeleteFunc(page.Items, func(o *Order) bool { return o.Status != cmp.Or(match.Status, o.Status) })
	return page, err
}

type listFilter = bookingstore.BookingFilter

func (s *Service) narrow(ctx context.Context, f *listFilter, match booking.Filter, after booking.ID, withOrders bool) (err error) {
	f.Email, f.Phone, f.Status = match.Email, match.Phone, match.Status
	var badChannel, badMade, badShown error
	if match.Channel != "" {
		f.Channel, badChannel = catalog.ParseChannel(match.Channel)
	}
	f.Made.First, f.Made.Last, badMade = catalog.ParseDays("from", match.From, "to", match.To)
	f.Shown.First, f.Shown.Last, badShown = catalog.ParseDays("show_from", match.ShowFrom, "show_to", match.ShowTo)
	if err := cmp.Or(badChannel, badMade, badShown); err != nil {
		return err
	}
	f.Stop, err = s.store.StopFor(ctx, *f, after, withOrders)
	return err
}

// LargerOrders is Orders at all cinemas, without those that are one booking.
func (s *Service) LargerOrders(ctx context.Context, c access.Caller, cursor string) (catalog.Page[*Order], error) {
	return pageOf(ctx, s, c, cursor, s.OrdersByID, func(f *listFilter, after booking.ID, limit int) ([]booking.ID, error) {
		return s.store.ListLargerOrders(ctx, *f, after, limit)
	})
}

func pageOf[T any](ctx context.Context, s *Service, c access.Caller, cursor string,
	read func(context.Context, access.Caller, []booking.ID) ([]T, error),
	list func(f *listFilter, after booking.ID, limit int) ([]booking.ID, error),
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
	f := listFilter{Buyers: buyers, Cinemas: cinemas, Reach: c.Reach()}
	ids, err := list(&f, after, catalog.DefaultPageSize+1)
	if err != nil {
		return page, err
	}
	ids, page.Next = store.CutPage(ids, catalog.DefaultPageSize, booking.ID.String)
	if page.Next == "" && f.Stop != (booking.ID{}) {
		page.Next = f.Stop.String()
	}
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
	return pageOf(ctx, s, c, cursor, s.BookingsByID, func(f *listFilter, after booking.ID, limit int) ([]booking.ID, error) {
		return s.store.PastBookings(ctx, f.Buyers, s.engine.Now().Add(-longestShow), after, limit)
	})
}

// Booked is a booking with its show.
type Booked struct {
	*booking.Booking
	Show *catalog.Show
}

// BookedByID reads those that exist and are within the caller's reach.
func (s *Service) BookedByID(ctx context.Context, c access.Caller, ids []booking.ID) ([]Booked, error) {
	withShow := func(show *rules.Show, b *booking.Booking) (Booked, error) { return Booked{b, show.Show}, nil }
	found, err := readEach(ctx, s.engine, ids, func(id booking.ID) engine.Command[Booked] { return access.On(c, id, withShow) })
	for i, b := range found {
		found[i].Booking = view(&c, b.Booking)
	}
	return found, err
}

// BookingsByID is BookedByID without the shows.
func (s *Service) BookingsByID(ctx context.Context, c access.Caller, ids []booking.ID) ([]*booking.Booking, error) {
	found, err := s.BookedByID(ctx, c, ids)
	bookings := make([]*booking.Booking, len(found))
	for i, b := range found {
		bookings[i] = b.Booking
	}
	return bookings, err
}

// SeatsAt is [Service.Seats] for the shows of some bookings.
func (s *Service) SeatsAt(ctx context.Context, bookings []*booking.Booking) (map[catalog.ID]*rules.Snapshot, error) {
	seats := map[catalog.ID]*rules.Snapshot{}
	for _, b := range bookings {
		seats[b.Show] = nil
	}
	found, err := readEach(ctx, s.engine, slices.Collect(maps.Keys(seats)), func(id catalog.ID) engine.Command[*rules.Snapshot] {
		return access.OnShow(access.System(), id, func(show *rules.Show) (*rules.Snapshot, error) { return show.Snapshot(), nil })
	})
	for _, snapshot := range found {
		seats[snapshot.Show.ID] = snapshot
	}
	return seats, err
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

// OrdersOf is OrdersByID, with each order under its own id and those of its bookings.
func (s *Service) OrdersOf(ctx context.Context, c access.Caller, ids []booking.ID) (map[booking.ID]*Order, error) {
	orders, err := s.OrdersByID(ctx, c, ids)
	byID := map[booking.ID]*Order{}
	for _, o := range orders {
		byID[o.ID] = o
		for _, b := range o.Bookings {
			byID[b.ID] = o
		}
	}
	return byID, err
}

// Refundable has what [Service.Quote] says of each of some bookings that can be cancelled whole just now.
func (s *Service) Refundable(ctx context.Context, c access.Caller, bookings ...*booking.Booking) map[booking.ID]booking.Quote {
	quotes := map[booking.ID]booking.Quote{}
	quote := func(b *booking.Booking) engine.Command[booking.Quote] {
		return quoting(c, b.ID, booking.Cancellation{})
	}
	for i, task := range engine.SubmitAll(ctx, s.engine, bookings, quote) {
		if refund, refusal := task.Wait(ctx); refusal == nil {
			quotes[bookings[i].ID] = refund
		}
	}
	return quotes
}

// readEach goes through the engine, since only that can say that a hold has expired.
func readEach[I, T any](ctx context.Context, e *engine.Engine, ids []I, command func(I) engine.Command[T]) ([]T, error) {
	found := make([]T, 0, len(ids))
	read := func(id I) engine.Command[T] {
		c := command(id)
		c.ReadOnly = true
		return c
	}
	for _, task := range engine.SubmitAll(ctx, e, ids, read) {
		switch item, err := task.Wait(ctx); {
		case err == nil:
			found = append(found, item)
		case fault.CodeOf(err) != fault.NotFound: // one that is not the buyer's just now is left out
			return nil, err
		}
	}
	return found, nil
}
