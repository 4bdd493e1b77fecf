package baseline

import (
	"context"
	"fmt"
	"strings"

	"github.com/usher-cinema/usher/bench/load"
	"github.com/usher-cinema/usher/internal/store"
)

// OpenTextbook makes a seller that runs one transaction for each request, in an empty
// SQLite file or PostgreSQL schema. Every seat of every show has a row from the start.
func OpenTextbook(ctx context.Context, location string, shows int) (Seller, error) {
	if store.IsPostgres(location) {
		return openPostgres(ctx, location, shows)
	}
	return openSQLite(ctx, location, shows)
}

// A seat is free once its held_until has passed, and a sold seat's never does.
const (
	insertBooking = `INSERT INTO bookings VALUES ($1, $2, $3, 'pending', $4, $5)`
	payBooking    = `UPDATE bookings SET status = 'confirmed'
		WHERE id = $1 AND status = 'pending' AND total = $2 AND expires_at > $3 RETURNING show_id, seats`
	insertPayment = `INSERT INTO payments VALUES ($1, $2, $3)`
	forever       = "9223372036854775807"
)

// textbookSchema takes each database's best storage options for seats and for payments.
func textbookSchema(shows int, seatOptions, paymentOptions string) string {
	return fmt.Sprintf(`
		CREATE TABLE seats (
			show_id BIGINT NOT NULL, seat TEXT NOT NULL, booking BIGINT NOT NULL, held_until BIGINT NOT NULL,
			PRIMARY KEY (show_id, seat)) %s;
		CREATE TABLE bookings (
			id INTEGER PRIMARY KEY, show_id BIGINT NOT NULL, seats TEXT NOT NULL,
			status TEXT NOT NULL, total BIGINT NOT NULL, expires_at BIGINT NOT NULL);
		CREATE TABLE payments (id TEXT PRIMARY KEY, booking BIGINT NOT NULL, amount BIGINT NOT NULL) %s;

		WITH RECURSIVE shows (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM shows WHERE id < %d),
			hall (seat) AS (VALUES ('%s'))
		INSERT INTO seats SELECT id, seat, 0, 0 FROM shows CROSS JOIN hall ORDER BY id, seat;
		ANALYZE seats`,
		seatOptions, paymentOptions, shows, strings.Join(load.Seats, "'), ('"))
}

// auditQuery counts seats, payments, and bookings whose seats or money are not what they claim.
var auditQuery = fmt.Sprintf(`SELECT
	(SELECT count(*) FROM seats WHERE booking <> 0),
	(SELECT count(*) FROM payments),
	(SELECT count(*) FROM bookings b
		LEFT JOIN (SELECT booking, count(*) AS seats, min(held_until) AS held_until
			FROM seats WHERE booking <> 0 GROUP BY booking) s ON s.booking = b.id
		LEFT JOIN (SELECT booking, sum(amount) AS amount FROM payments GROUP BY booking) p ON p.booking = b.id
		WHERE coalesce(s.seats, 0) * %d <> b.total
			OR s.held_until <> CASE b.status WHEN 'confirmed' THEN %s ELSE b.expires_at END
			OR coalesce(p.amount, 0) <> CASE b.status WHEN 'confirmed' THEN b.total ELSE 0 END)`, seatPrice, forever)

func scanAudit(row interface{ Scan(...any) error }) (totals load.Totals, err error) {
	var broken int
	err = row.Scan(&totals.Seats, &totals.Payments, &broken)
	if err == nil && broken > 0 {
		err = fmt.Errorf("%d bookings disagree with their seats or payments", broken)
	}
	return totals, err
}
