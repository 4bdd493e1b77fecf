// Package auditstore reads what an audit compares.
package auditstore

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Queries are the package's queries on one store.
type Queries struct {
	db    sqldb.DB
	shows showstore.Queries
}

// New returns the queries of a store.
func New(st *store.Store) Queries { return Queries{st.Fenced(), showstore.New(st)} }

// Books reads, as of one instant, what an audit compares.
type Books struct {
	store Queries
	tx    sqldb.Tx
}

// ReadBooks calls read with a snapshot that sales can go on beside.
func (q Queries) ReadBooks(ctx context.Context, read func(*Books) error) error {
	return sqldb.Transact(ctx, q.db, sqldb.Snapshot, func(tx sqldb.Tx) error { return read(&Books{q, tx}) })
}

// ShowBooks is all that is stored about one show's sales.
type ShowBooks struct {
	Show     *catalog.Show
	Bookings []*booking.Booking
	// Owners is the booking number of each seat's row.
	Owners map[string]int64
	// Blocked lists the seats that are off sale.
	Blocked []string
	// Totals is each booking's total column, by number.
	Totals map[int64]int64
	// Sales is the stored tally of the tickets.
	Sales bookingstore.SalesByType
}

// Stream is a show or a cinema, as the place where orders begin.
type Stream struct {
	ID     catalog.ID
	IsShow bool
	// cinema has only a currency and a zone.
	cinema catalog.Cinema
}

// Streams lists, by id, the shows that have a booking or a taken seat, and the shows and cinemas that have an order.
func (b *Books) Streams(ctx context.Context) ([]Stream, error) {
	return sqldb.List(ctx, b.tx, func(row sqldb.Row, s *Stream) error {
		return sqldb.Scan(row, &s.ID, &s.IsShow, &s.cinema.Currency, &s.cinema.Zone)
	}, `SELECT shows.id, CAST(1 AS BIGINT), currency, timezone FROM shows JOIN cinemas ON cinemas.id = cinema_id
		WHERE EXISTS (SELECT 1 FROM bookings WHERE show_id = shows.id) OR EXISTS (SELECT 1 FROM show_seats WHERE show_id = shows.id)
			OR EXISTS (SELECT 1 FROM orders WHERE stream_id = shows.id)
		UNION ALL SELECT id, 0, currency, timezone FROM cinemas WHERE EXISTS (SELECT 1 FROM orders WHERE stream_id = id) ORDER BY 1`)
}

// Show reads one show's books.
func (b *Books) Show(ctx context.Context, id catalog.ID) (books ShowBooks, err error) {
	books.Show, err = b.store.shows.ReadShow(ctx, b.tx, id)
	if err != nil {
		return books, err
	}
	books.Bookings, err = bookingstore.QueryBookings(ctx, b.tx, books.Show, "number > $2", int64(0))
	if err != nil {
		return books, err
	}
	books.Owners, err = bookingstore.ReadOwners(ctx, b.tx, id)
	if err != nil {
		return books, err
	}
	books.Blocked, err = showstore.ReadBlocks(ctx, b.tx, id)
	if err != nil {
		return books, err
	}
	sales, err := bookingstore.ReadTicketSales(ctx, b.tx, []catalog.ID{id})
	if err != nil {
		return books, err
	}
	books.Sales = sales[id]
	books.Totals, err = sqldb.Map[int64, int64](ctx, b.tx, "SELECT number, total FROM bookings WHERE show_id = $1", int64(id))
	return books, err
}

// LedgerRow is a movement of money.
type LedgerRow struct {
	Payment booking.EntryID
	Tender  string
	Amount  int64
	Parts   []money.Part
}

// Ledger calls each for the rows of the orders after one id, up to and with another. It goes through the whole table.
func (b *Books) Ledger(ctx context.Context, after, upTo booking.ID, each func(LedgerRow)) error {
	var r LedgerRow
	into := []any{&r.Payment.Booking.Show, &r.Payment.Booking.Number, &r.Payment.Number, &r.Tender, &r.Amount, sqldb.FromJSON{Into: &r.Parts}}
	return sqldb.Each(ctx, b.tx, into, func() {
		each(r)
		r.Parts = nil
	}, `SELECT stream_id, order_number, payment, method, amount, parts FROM ledger
		WHERE (stream_id, order_number) > ($1, $2) AND (stream_id, order_number) <= ($3, $4)`,
		int64(after.Show), after.Number, int64(upTo.Show), upTo.Number)
}

// AllowanceBooks is an allowance's row beside the earnings that should add up to its grant.
type AllowanceBooks struct {
	Key                    string
	Granted, Earned, Spent int64
	// Card is the amount of the gift card with this key, and 0 if there is none.
	Card int64
	// Paid is what the card's payments come to, less their refunds, and without parts of a balance that is still due.
	Paid int64
	// Tickets is the number that the pass with this key is good for, and 0 if there is none.
	Tickets int64
	// SetAside is 0, or should be no less than Reserved, which is the sum of its reservations.
	SetAside, Reserved int64
}

// Allowances calls each for every allowance.
func (b *Books) Allowances(ctx context.Context, each func(AllowanceBooks)) error {
	var a AllowanceBooks
	into := []any{&a.Key, &a.Granted, &a.Earned, &a.Spent, &a.Card, &a.Paid, &a.Tickets, &a.SetAside, &a.Reserved}
	return sqldb.Each(ctx, b.tx, into, func() { each(a) },
		`SELECT allowances.key, granted, coalesce(earned.points, 0), spent, coalesce(gift_cards.amount, 0),
			(SELECT CAST(coalesce(sum(p.amount - (SELECT coalesce(sum(r.amount), 0) FROM refunds r WHERE r.status <> 'void'
				AND r.stream_id = p.stream_id AND r.order_number = p.order_number AND r.payment = p.number)), 0) AS BIGINT)
			FROM payments p WHERE card = allowances.key AND card <> '' AND status = 'success' AND details NOT LIKE '%"part":true%'),
			coalesce((SELECT tickets FROM memberships WHERE id = substr(allowances.key, length('pass/') + 1)), 0),
			set_aside, (SELECT CAST(coalesce(sum(r.amount), 0) AS BIGINT) FROM reservations r WHERE r.key = allowances.key)
		FROM allowances LEFT JOIN gift_cards ON gift_cards.key = allowances.key LEFT JOIN
		(SELECT key, CAST(sum(points) AS BIGINT) AS points FROM
			(SELECT key, points FROM earnings UNION ALL SELECT key, points FROM point_credits) AS given GROUP BY key) AS earned ON earned.key = allowances.key
		WHERE allowances.key <> $1`, rules.AllPasses)
}

// consistencyChecks are the breaches that one query finds. Each selects a stream's id.
var consistencyChecks = []struct{ breach, sql string }{
	{"has seats or bookings but is not in the catalog", `SELECT show_id FROM
		(SELECT show_id FROM show_seats UNION SELECT show_id FROM bookings) AS sold
		WHERE NOT EXISTS (SELECT 1 FROM shows WHERE id = show_id)`},
	{"has orders but is not in the catalog", `SELECT DISTINCT stream_id FROM orders WHERE cinema_id <> ` + store.CinemaOfStream + `
		OR NOT EXISTS (SELECT 1 FROM cinemas WHERE id = cinema_id)`},
	{"has a gift card without the order that bought it", `SELECT DISTINCT stream_id FROM gift_cards WHERE stream_id <> 0 AND NOT EXISTS
		(SELECT 1 FROM orders WHERE orders.stream_id = gift_cards.stream_id AND orders.number = gift_cards.order_number)`},
	{"has a membership without the order that bought it", `SELECT DISTINCT stream_id FROM memberships WHERE stream_id <> 0 AND NOT EXISTS
		(SELECT 1 FROM orders WHERE orders.stream_id = memberships.stream_id AND orders.number = memberships.order_number)`},
	// A card that has had everything back needs no allowance, and pruning removes it.
	{"has a payment by a gift card that does not count it", `SELECT DISTINCT stream_id FROM payments p
		WHERE provider = 'gift-card' AND NOT EXISTS (SELECT 1 FROM allowances WHERE key = card)
		AND p.amount > (SELECT coalesce(sum(r.amount), 0) FROM refunds r WHERE r.status <> 'void'
			AND r.stream_id = p.stream_id AND r.order_number = p.order_number AND r.payment = p.number)`},
	{"has no head", "SELECT id FROM shows WHERE NOT EXISTS (SELECT 1 FROM show_heads WHERE show_id = id)"},
	{"has a count of taken seats that is not the number of its taken seats", `SELECT show_id FROM show_heads
		WHERE taken <> (SELECT count(*) FROM show_seats WHERE show_seats.show_id = show_heads.show_id) + (
			SELECT count(*) FROM blocks WHERE blocks.show_id = show_heads.show_id AND NOT EXISTS
			(SELECT 1 FROM show_seats WHERE show_seats.show_id = blocks.show_id AND show_seats.seat = blocks.seat))`},
	{"has an event later than its version", `SELECT show_id FROM show_heads
		WHERE version < (SELECT max(number) FROM events WHERE events.show_id = show_heads.show_id)
		OR version < (SELECT max(held_event) FROM bookings WHERE bookings.show_id = show_heads.show_id)`},
	{"has a waitlist offer without its booking", `SELECT DISTINCT show_id FROM waitlist WHERE status = 'offered' AND NOT EXISTS
		(SELECT 1 FROM bookings WHERE bookings.show_id = waitlist.show_id AND bookings.number = waitlist.number)`},
	{"has a payment without a booking or an order", `SELECT DISTINCT stream_id FROM payments WHERE NOT EXISTS
		(SELECT 1 FROM bookings WHERE bookings.show_id = payments.stream_id AND bookings.number = payments.order_number) AND NOT EXISTS
		(SELECT 1 FROM orders WHERE orders.stream_id = payments.stream_id AND orders.number = payments.order_number)`},
	{"has a refund without a payment that succeeded", `SELECT DISTINCT stream_id FROM refunds WHERE NOT EXISTS
		(SELECT 1 FROM payments WHERE payments.stream_id = refunds.stream_id AND payments.order_number = refunds.order_number
		AND payments.number = refunds.payment AND payments.status = 'success')`},
}

// Inconsistencies calls found for each stream with rows that belong to nothing, or that its head disagrees with.
func (b *Books) Inconsistencies(ctx context.Context, found func(stream catalog.ID, breach string)) error {
	for _, check := range consistencyChecks {
		var stream catalog.ID
		if err := sqldb.Each(ctx, b.tx, []any{&stream}, func() { found(stream, check.breach) }, check.sql); err != nil {
			return err
		}
	}
	return nil
}

// HasJob reports whether a worker has a job for a subject.
func (b *Books) HasJob(ctx context.Context, worker, subject string) (bool, error) {
	return sqldb.Exists(ctx, b.tx, "SELECT number FROM jobs WHERE receiver = $1 AND subject = $2", worker, subject)
}
