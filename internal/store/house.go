package store

import (
	"context"
	"encoding/json"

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

// ConfirmedLines calls each with the lines of every confirmed booking at some shows.
func (s *Store) ConfirmedLines(ctx context.Context, shows []catalog.ID, each func(catalog.ID, []booking.Line)) error {
	return sqldb.Transact(ctx, s.db, sqldb.Search, func(tx sqldb.Tx) error { return confirmedLines(ctx, tx, sortedIDs(shows), each) })
}

func confirmedLines(ctx context.Context, r sqldb.Reader, shows []int64, each func(catalog.ID, []booking.Line)) error {
	return r.Query(ctx, func(row sqldb.Row) error {
		var show catalog.ID
		var stored []byte
		var details struct{ Lines []booking.Line }
		if err := row.Scan(&show, &stored); err != nil {
			return err
		}
		err := json.Unmarshal(stored, &details)
		each(show, details.Lines)
		return err
	}, "SELECT show_id, details FROM bookings WHERE show_id = ANY($1) AND status = 'confirmed'", shows)
}
