package store

import (
	"context"
	"math"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

const (
	// ofBuyer takes the buyer twice. The comparisons with '' let the partial indexes serve.
	ofBuyer = "((buyer = ? AND buyer <> '') OR (account = ? AND account <> ''))"
	// isCurrent takes an instant.
	isCurrent = "(status IN ('pending', 'confirmed') AND (SELECT starts_at FROM shows WHERE id = show_id) >= ?)"
)

// CurrentBookings lists a buyer's bookings that have seats at shows which start from an instant on. Tickets come before holds.
func (s *Store) CurrentBookings(ctx context.Context, buyer string, from time.Time, limit int) ([]booking.ID, error) {
	var where conditions
	where.add(ofBuyer, buyer, buyer)
	where.add(isCurrent, from.UnixMicro())
	sql, args := where.query("SELECT show_id, number FROM bookings", "ORDER BY status, number DESC LIMIT ?", int64(limit))
	return sqldb.List(ctx, s.db, scanBookingID, sql, args...)
}

// PastBookings lists, newest first, those of the others that follow after and have had tickets or a refund.
func (s *Store) PastBookings(ctx context.Context, buyer string, from time.Time, after booking.ID, limit int) ([]booking.ID, error) {
	if after == (booking.ID{}) {
		after.Number = math.MaxInt64
	}
	var where conditions
	where.add(ofBuyer, buyer, buyer)
	where.add("NOT "+isCurrent, from.UnixMicro())
	where.add(`(status = 'confirmed' OR details LIKE '%"cancelled":true%'
		OR EXISTS (SELECT 1 FROM refunds WHERE refunds.show_id = bookings.show_id AND booking = bookings.number))`)
	where.add("(number, show_id) < (?, ?)", after.Number, int64(after.Show))
	sql, args := where.query("SELECT show_id, number FROM bookings", "ORDER BY number DESC, show_id DESC LIMIT ?", int64(limit))
	return sqldb.List(ctx, s.db, scanBookingID, sql, args...)
}

func scanBookingID(row sqldb.Row, id *booking.ID) error { return row.Scan(&id.Show, &id.Number) }
