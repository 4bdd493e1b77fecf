package store

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// House reads a show's bookings that have not expired, the latest first and without their money, and its waitlist.
func (s *Store) House(ctx context.Context, show *catalog.Show) (bookings []*booking.Booking, waiting []*booking.Party, err error) {
	err = sqldb.Transact(ctx, s.db, sqldb.Search, func(tx sqldb.Tx) error {
		if bookings, err = queryBare(ctx, tx, show, "status <> $2 ORDER BY number DESC", string(booking.Expired)); err == nil {
			waiting, err = (&SaleTx{store: s, tx: tx}).waiting(ctx, show)
		}
		return err
	})
	return bookings, waiting, err
}

// PaidBookings returns a show's confirmed bookings, with their payments and refunds.
func (s *Store) PaidBookings(ctx context.Context, show *catalog.Show) (bookings []*booking.Booking, err error) {
	err = sqldb.Transact(ctx, s.db, sqldb.Search, func(tx sqldb.Tx) error {
		bookings, err = queryBookings(ctx, tx, show, "status = $2", string(booking.Confirmed))
		return err
	})
	return bookings, err
}
