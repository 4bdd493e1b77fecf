package bookingstore

import (
	"cmp"
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// MaxSifted is how many bookings, and how many orders, one page looks at for what has no index.
const MaxSifted = 5000

// sifts reports whether a list must read rows that may not match. An index on the status or the channel would slow every sale.
func (f BookingFilter) sifts() bool {
	narrow := f.personal() || f.Show != 0 || f.Reach != "" || f.Status == booking.Pending
	return !narrow && (isOwnChannel(rules.Source(f.Channel)) || f.Channel == "" && f.Status != "")
}

// StopFor gives the id at which a page of bookings, or of orders too, should stop and leave the rest to the next.
// It is zero if the page can go on to the end.
func (q Queries) StopFor(ctx context.Context, f BookingFilter, after booking.ID, withOrders bool) (stop booking.ID, err error) {
	if !f.sifts() {
		return stop, nil
	}
	f.Status, f.Channel = "", ""
	reach := func(table string, following func(context.Context, BookingFilter, booking.ID) (sqldb.Where, string, error)) error {
		where, order, err := following(ctx, f, after)
		if err != nil {
			return err
		}
		sql, args := where.SQL("SELECT show_id, number FROM "+table, "ORDER BY "+order+" LIMIT 1 OFFSET ?", int64(MaxSifted-1))
		_, err = sqldb.Get(ctx, q.db, []any{&f.Stop.Show, &f.Stop.Number}, sql, args...)
		return err
	}
	err = reach("bookings", q.bookingsAfter)
	if withOrders { // this keeps to what comes before that stop, so the nearer of the two is left
		err = cmp.Or(err, reach(largerOrders, q.ordersAfter))
	}
	return f.Stop, err
}
