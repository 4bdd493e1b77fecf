package sales

import (
	"context"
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
	return s.page(ctx, c, cursor, func(cinemas []catalog.ID, after booking.ID, limit int) ([]booking.ID, error) {
		return s.store.ListBookings(ctx, bookingstore.BookingFilter{Buyer: c.Buyer, Show: show, Cinemas: cinemas}, after, limit)
	})
}

func (s *Service) page(ctx context.Context, c access.Caller, cursor string,
	list func(cinemas []catalog.ID, after booking.ID, limit int) ([]booking.ID, error),
) (page catalog.Page[*booking.Booking], err error) {
	after, err := booking.ParseID(cursor)
	if err != nil && cursor != "" {
		return page, store.ErrCursor
	}
	cinemas, err := c.Cinemas.Filter()
	if err != nil {
		return page, err
	}
	ids, err := list(cinemas, after, catalog.DefaultPageSize+1)
	if err != nil {
		return page, err
	}
	ids, page.Next = store.CutPage(ids, catalog.DefaultPageSize, booking.ID.String)
	page.Items, err = s.read(ctx, c, ids)
	return page, err
}

const (
	// longestShow bounds how long after its start a show can be running.
	longestShow = 48 * time.Hour
	maxCurrent  = 2000
)

// Current lists all of the buyer's bookings that have seats at shows which may not be over yet.
func (s *Service) Current(ctx context.Context, c access.Caller) ([]*booking.Booking, error) {
	ids, err := s.store.CurrentBookings(ctx, c.Buyer, s.engine.Now().Add(-longestShow), maxCurrent)
	if err != nil {
		return nil, err
	}
	return s.read(ctx, c, ids)
}

// Past lists the buyer's other bookings, newest first, without the holds that came to nothing.
func (s *Service) Past(ctx context.Context, c access.Caller, cursor string) (catalog.Page[*booking.Booking], error) {
	return s.page(ctx, c, cursor, func(_ []catalog.ID, after booking.ID, limit int) ([]booking.ID, error) {
		return s.store.PastBookings(ctx, c.Buyer, s.engine.Now().Add(-longestShow), after, limit)
	})
}

// read goes through the engine, since only that can say that a hold has expired.
func (s *Service) read(ctx context.Context, c access.Caller, ids []booking.ID) ([]*booking.Booking, error) {
	asItStands := func(_ *rules.Show, b *booking.Booking) (*booking.Booking, error) { return b, nil }
	tasks := make([]*engine.Task[*booking.Booking], len(ids))
	for i, id := range ids {
		tasks[i] = engine.Submit(ctx, s.engine, access.On(c, id, asItStands))
	}
	bookings := make([]*booking.Booking, 0, len(ids))
	for _, task := range tasks {
		switch b, err := task.Wait(ctx); {
		case err == nil:
			bookings = append(bookings, view(&c, b))
		case fault.CodeOf(err) != fault.NotFound: // one that is not the buyer's just now is left out
			return nil, err
		}
	}
	return bookings, nil
}
