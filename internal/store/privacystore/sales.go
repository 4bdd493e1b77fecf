package privacystore

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// ShowSales is some of a show's bookings and parties, as they are stored.
type ShowSales struct {
	Show      *catalog.Show
	Cancelled bool
	Bookings  []*booking.Booking
	Parties   []*booking.Party
}

// Sales reads those of each show that are named for it.
func (q Queries) Sales(ctx context.Context, shows []catalog.ID, bookings, parties map[catalog.ID][]booking.ID) ([]ShowSales, error) {
	return gather(ctx, q.db, shows, func(r sqldb.Reader, id catalog.ID) (s ShowSales, err error) {
		s.Show, err = q.shows.ReadShow(ctx, r, id)
		if err == nil {
			s.Cancelled, err = showstore.ReadCancelled(ctx, r, id)
		}
		if err == nil {
			s.Bookings, err = bookingstore.ReadBookings(ctx, r, s.Show, bookingstore.Numbers(bookings[id]))
		}
		if err == nil {
			s.Parties, err = bookingstore.ReadParties(ctx, r, s.Show, bookingstore.Numbers(parties[id]))
		}
		return s, err
	})
}

// CinemaOrder is an order as it is stored, or nil for one that has no row.
type CinemaOrder struct {
	Cinema *catalog.Cinema
	Order  *booking.Order
}

// Orders has an entry for each id.
func (q Queries) Orders(ctx context.Context, ids []booking.ID) ([]CinemaOrder, error) {
	return gather(ctx, q.db, ids, func(r sqldb.Reader, id booking.ID) (o CinemaOrder, err error) {
		o.Cinema, err = showstore.ReadCinemaOfStream(ctx, r, id.Show)
		if err == nil {
			o.Order, err = bookingstore.ReadOrder(ctx, r, o.Cinema, id)
		}
		return o, err
	})
}

func gather[T, R any](ctx context.Context, db sqldb.DB, items []T, read func(sqldb.Reader, T) (R, error)) ([]R, error) {
	return sqldb.InTx(ctx, db, sqldb.Report, func(tx sqldb.Tx) ([]R, error) { return sqldb.Gather(ctx, tx, items, read) })
}
