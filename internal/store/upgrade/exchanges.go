// Package upgrade turns schema 1's exchanges into orders. Nothing else knows their old shape.
//
// There an exchange made a booking with money of its own. The old booking got a paid refund with the reason "exchanged" and
// the new one's id as its reference, and the new one a payment by the provider "exchange". So the bookings form a chain,
// or after part exchanges a tree. An exchange that carried nothing over left no link, and its bookings stay apart.
//
// The package has its own SQL and JSON, since it must go on writing schema 2 when the other stores have moved on.
package upgrade

import (
	"context"
	"fmt"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// The ledger has no index by booking, and making one would sort it all. The rows that matter are copied aside instead.
// The subquery is a scalar one, which goes by the key: PostgreSQL takes minutes over the join that it makes of an EXISTS.
const copyLedger = `
	CREATE TABLE chained_bookings (stream_id BIGINT, order_number BIGINT, PRIMARY KEY (stream_id, order_number));
	INSERT INTO chained_bookings SELECT stream_id, order_number FROM ledger WHERE type = 'payment.carried' ON CONFLICT DO NOTHING;
	CREATE TABLE chained_ledger AS SELECT * FROM ledger WHERE 1 = 0;
	CREATE INDEX chained_ledger_by_booking ON chained_ledger (stream_id, order_number);
	INSERT INTO chained_ledger SELECT * FROM ledger WHERE 1 =
		(SELECT 1 FROM chained_bookings AS c WHERE c.stream_id = ledger.stream_id AND c.order_number = ledger.order_number);
	DROP TABLE chained_bookings;`

// JoinExchanges makes one order of each chain, with the id of its first booking. It holds one chain in memory at a time.
func JoinExchanges(ctx context.Context, tx sqldb.Tx, dialect sqldb.Dialect, now time.Time) error {
	firsts, err := firstBookings(ctx, tx, booking.ID{})
	if err != nil || len(firsts) == 0 {
		return err
	}
	if _, err := tx.Exec(ctx, dialect.LiftAppendOnly("ledger")+copyLedger); err != nil {
		return err
	}
	for len(firsts) > 0 {
		for _, id := range firsts {
			if err := joinChain(ctx, tx, id, now); err != nil {
				return fmt.Errorf("the exchanges of booking %s: %w", id, err)
			}
		}
		firsts, err = firstBookings(ctx, tx, firsts[len(firsts)-1])
		if err != nil {
			return err
		}
	}
	_, err = tx.Exec(ctx, "DROP TABLE chained_ledger;"+dialect.AppendOnly("ledger"))
	return err
}

// firstBookings lists the next few bookings that begin a chain.
func firstBookings(ctx context.Context, r sqldb.Reader, after booking.ID) ([]booking.ID, error) {
	return sqldb.List(ctx, r, func(row sqldb.Row, id *booking.ID) error { return row.Scan(&id.Show, &id.Number) }, `
		SELECT DISTINCT stream_id, order_number FROM refunds AS r
		WHERE (stream_id, order_number) > ($1, $2) AND reason = 'exchanged' AND (SELECT provider FROM payments AS p
			WHERE p.stream_id = r.stream_id AND p.order_number = r.order_number ORDER BY number LIMIT 1) <> 'exchange'
		ORDER BY stream_id, order_number LIMIT 1000`, int64(after.Show), after.Number)
}

func joinChain(ctx context.Context, tx sqldb.Tx, id booking.ID, now time.Time) error {
	c := &chain{Order: booking.Order{ID: id}}
	// Adding a booking finds the exchanges that were made from it.
	for queue := []exchange{{to: id}}; len(queue) > 0; queue = queue[1:] {
		b, err := readBooking(ctx, tx, queue[0].to)
		if err != nil {
			return err
		}
		queue = append(queue, c.add(b, queue[0])...)
	}
	cinema, err := readCinema(ctx, tx, id.Show)
	if err != nil {
		return err
	}
	c.Cinema, c.Currency = cinema.ID, c.Purchase().Currency
	c.limitRefunds()
	c.renumberRefunds()
	c.gatherParts()
	c.rebalance(cinema, now)
	return c.write(ctx, tx)
}
