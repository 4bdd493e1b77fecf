package sales

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/engine"
	"github.com/usher-cinema/usher/internal/paging"
	"github.com/usher-cinema/usher/internal/rules"
	"github.com/usher-cinema/usher/internal/store"
)

// Bookings lists the bookings within the caller's reach, at one show or, with 0, at all.
func (s *Service) Bookings(ctx context.Context, c Caller, show catalog.ID, cursor string) (page catalog.Page[*booking.Booking], err error) {
	after, err := booking.ParseID(cursor)
	if err != nil && cursor != "" {
		return page, paging.ErrCursor
	}
	ids, err := s.store.ListBookings(ctx, store.BookingFilter{Buyer: c.Buyer, Show: show, Cinemas: c.Cinemas}, after, catalog.DefaultPageSize+1)
	if err != nil {
		return page, err
	}
	ids, page.Next = paging.Cut(ids, catalog.DefaultPageSize, booking.ID.String)
	// Only the engine can say that a hold has expired, so the bookings themselves come through it.
	tasks := make([]*engine.Task, len(ids))
	for i, id := range ids {
		tasks[i] = s.engine.Submit(c.On(id, func(_ *rules.Show, b *booking.Booking) (*booking.Booking, error) { return b, nil }))
	}
	page.Items = make([]*booking.Booking, 0, len(ids))
	for _, task := range tasks {
		switch b, err := task.Wait(ctx); {
		case err == nil:
			page.Items = append(page.Items, b)
		case fault.CodeOf(err) != fault.NotFound: // one that has just ceased to be the buyer's is left out
			return catalog.Page[*booking.Booking]{}, err
		}
	}
	return page, nil
}
