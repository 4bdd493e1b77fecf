package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// ReportedRefund is a refund with the names of what it concerns. Its times are in UTC.
type ReportedRefund struct {
	booking.Refund
	Cinema                         catalog.ID
	Start                          time.Time
	Movie, Screen, Provider, Payer string
	Buyer                          booking.Contact
}

// Refunds calls each for some cinemas' refunds that fell due from one instant until another, in no order, and for
// some that are a moment beyond. It leaves out those that are void or of test payments, and what exchanges carried over.
func (t ReportTx) Refunds(ctx context.Context, cinemas []catalog.ID, from, until time.Time, each func(*ReportedRefund) error) error {
	// A refund's number is its time, or a little more where a booking got several at once.
	const slack = time.Second
	return t.tx.Query(ctx, func(row sqldb.Row) error {
		var r ReportedRefund
		var created, paid, start int64
		var details []byte
		err := row.Scan(&r.Booking.Show, &r.Booking.Number, &r.ID.Number, &r.Status, &r.Amount, &r.Currency, &r.Reason, &created, &paid, &r.Method,
			&r.Cinema, &start, &r.Movie, &r.Screen, &r.Provider, &r.Payer, &details)
		if err != nil {
			return err
		}
		if err := json.Unmarshal(details, &r.Buyer); err != nil {
			return err
		}
		r.ID.Booking, r.CreatedAt, r.PaidAt, r.Start = r.Booking, sqldb.Time(created, time.UTC), sqldb.Time(paid, time.UTC), sqldb.Time(start, time.UTC)
		return each(&r)
	}, `SELECT r.show_id, r.booking, r.number, r.status, r.amount, r.currency, r.reason, r.created_at, r.paid_at, r.method,
			(SELECT cinema_id FROM shows WHERE id = r.show_id),
			(SELECT starts_at FROM shows WHERE id = r.show_id),
			(SELECT title FROM movies WHERE id = (SELECT movie_id FROM shows WHERE id = r.show_id)),
			(SELECT name FROM screens WHERE id = (SELECT screen_id FROM shows WHERE id = r.show_id)),
			(SELECT provider FROM payments p WHERE p.show_id = r.show_id AND p.booking = r.booking AND p.number = r.payment),
			coalesce((SELECT name FROM staff WHERE id = r.staff), ''),
			(SELECT details FROM bookings b WHERE b.show_id = r.show_id AND b.number = r.booking)
		FROM refunds r WHERE status IN ('due', 'paid', 'failed', 'withheld') AND number >= $1 AND number < $2 AND reason <> $3
			AND (SELECT cinema_id FROM shows WHERE id = r.show_id) = ANY($4) AND `+notTest("r", "payment"),
		from.UnixMicro(), until.Add(slack).UnixMicro(), string(booking.Exchanged), sortedIDs(cinemas))
}
