// Package reportstore reads what reports add up.
package reportstore

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Queries are the package's queries on one store.
type Queries struct{ db sqldb.DB }

// New returns the queries of a store.
func New(st *store.Store) Queries { return Queries{st.Fenced()} }

// Tx reads, as of one instant, what reports add up. Every query goes by a key or a range of one.
type Tx struct{ tx sqldb.Tx }

// Read calls read with a snapshot that takes no lock, and none of the connections that sales use.
func (q Queries) Read(ctx context.Context, read func(Tx) error) error {
	return sqldb.Transact(ctx, q.db, sqldb.Report, func(tx sqldb.Tx) error { return read(Tx{tx}) })
}

// Pipeline is [sqldb.Tx.Pipeline].
func (t Tx) Pipeline(ctx context.Context, steps ...func() error) error {
	return t.tx.Pipeline(ctx, steps...)
}

// ReportedShow is a show as reports see it.
type ReportedShow struct {
	ID       catalog.ID
	Movie    catalog.Movie
	Screen   string
	Start    time.Time
	Capacity int64
	// Blocked leaves out the blocked seats that somebody has.
	Blocked   int64
	Cancelled bool
}

// Shows lists in order a cinema's shows that start from one instant until another.
func (t Tx) Shows(ctx context.Context, cinema *catalog.Cinema, from, until time.Time) ([]ReportedShow, error) {
	return sqldb.List(ctx, t.tx, func(row sqldb.Row, s *ReportedShow) error {
		var start, cancelled int64
		err := row.Scan(&s.ID, &s.Movie.ID, &start, &s.Capacity, &s.Movie.Title, &s.Screen, &cancelled, &s.Blocked)
		s.Start, s.Cancelled = sqldb.Time(start, cinema.Zone), cancelled != 0
		return err
	}, `SELECT id, movie_id, starts_at, capacity,
			(SELECT title FROM movies WHERE movies.id = movie_id),
			(SELECT name FROM screens WHERE screens.id = screen_id),
			(SELECT cancelled_at FROM show_heads WHERE show_id = shows.id),
			(SELECT count(*) FROM blocks WHERE blocks.show_id = shows.id AND NOT EXISTS
				(SELECT 1 FROM show_seats WHERE show_seats.show_id = shows.id AND show_seats.seat = blocks.seat))
		FROM shows WHERE cinema_id = $1 AND starts_at >= $2 AND starts_at < $3 ORDER BY starts_at, id`,
		int64(cinema.ID), from.UnixMicro(), until.UnixMicro())
}

// TicketSales reads those of some shows.
func (t Tx) TicketSales(ctx context.Context, shows []ReportedShow) (map[catalog.ID]bookingstore.SalesByType, error) {
	ids := make([]catalog.ID, len(shows))
	for i, show := range shows {
		ids[i] = show.ID
	}
	return bookingstore.ReadTicketSales(ctx, t.tx, ids)
}

// Sold reads the bookings of a show that have or once had real tickets, oldest first.
func (t Tx) Sold(ctx context.Context, cinema *catalog.Cinema, show catalog.ID) ([]*booking.Booking, error) {
	bookings, err := bookingstore.QueryBookings(ctx, t.tx, &catalog.Show{ID: show, Cinema: cinema}, "status = ANY($2) ORDER BY number",
		[]string{string(booking.Confirmed), string(booking.Cancelled)})
	// A hold that was released has no cancelled line.
	return slices.DeleteFunc(bookings, func(b *booking.Booking) bool { return !b.HadTickets() || b.Test }), err
}

// ReportedRefund is a refund with the names of what it concerns. Its times are in UTC. One for no booking has no show.
type ReportedRefund struct {
	booking.Refund
	Cinema                       catalog.ID
	Start                        time.Time
	Movie, Screen, Tender, Payer string
	Buyer                        booking.Contact
}

// refundsOf ends a query of some cinemas' refunds that fell due from one instant until another, and of some that are a moment beyond.
// It leaves out those that are void or of test payments.
func refundsOf(cinemas []catalog.ID, from, until time.Time) (sql string, args []any) {
	// A refund's number is its time, or a little more where an order got several at once.
	const slack = time.Second
	return ` FROM refunds r WHERE status IN ('due', 'paid', 'failed', 'withheld') AND number >= $1 AND number < $2
		AND ` + store.CinemaOfStream + " = ANY($3) AND " + store.NotTest("r", "payment"),
		[]any{from.UnixMicro(), until.Add(slack).UnixMicro(), sqldb.SortedIDs(cinemas)}
}

// RefundAmounts is Refunds with only the cinema, status, amount, currency and time of each, which costs far less.
func (t Tx) RefundAmounts(ctx context.Context, cinemas []catalog.ID, from, until time.Time, each func(*ReportedRefund)) error {
	var r ReportedRefund
	rest, args := refundsOf(cinemas, from, until)
	return sqldb.Each(ctx, t.tx, []any{&r.Cinema, &r.Status, &r.Amount, &r.Currency, &r.CreatedAt}, func() { each(&r) },
		"SELECT "+store.CinemaOfStream+", status, amount, currency, created_at"+rest, args...)
}

// Refunds calls each, in no order, for the refunds of refundsOf.
func (t Tx) Refunds(ctx context.Context, cinemas []catalog.ID, from, until time.Time, each func(*ReportedRefund) error) error {
	rest, args := refundsOf(cinemas, from, until)
	const ofPayment = " FROM payments p WHERE p.stream_id = r.stream_id AND p.order_number = r.order_number AND p.number = r.payment"
	return t.tx.Query(ctx, func(row sqldb.Row) error {
		var r ReportedRefund
		var paid struct{ Provider, Method string }
		err := sqldb.Scan(row, &r.Order.Show, &r.Order.Number, &r.Booking.Show, &r.Booking.Number, &r.ID.Number,
			&r.Status, &r.Amount, &r.Currency, &r.Reason, &r.CreatedAt, &r.PaidAt, &r.Method, &r.Cinema, &r.Start, &r.Movie, &r.Screen,
			&paid.Provider, sqldb.FromJSON{Into: &paid}, &r.Payer, sqldb.FromJSON{Into: &r.Buyer})
		if err != nil {
			return err
		}
		r.ID.Booking, r.Tender = r.Order, cmp.Or(paid.Method, paid.Provider)
		return each(&r)
	}, `SELECT r.stream_id, r.order_number, r.show_id, r.booking, r.number,
			r.status, r.amount, r.currency, r.reason, r.created_at, r.paid_at, r.method, `+store.CinemaOfStream+`,
			coalesce((SELECT starts_at FROM shows WHERE id = r.show_id), 0),
			coalesce((SELECT title FROM movies WHERE id = (SELECT movie_id FROM shows WHERE id = r.show_id)), ''),
			coalesce((SELECT name FROM screens WHERE id = (SELECT screen_id FROM shows WHERE id = r.show_id)), ''),
			(SELECT provider`+ofPayment+`), (SELECT details`+ofPayment+`),
			coalesce((SELECT name FROM staff WHERE id = r.staff), ''),
			coalesce((SELECT details FROM bookings b WHERE b.show_id = r.show_id AND b.number = r.booking),
				(SELECT details FROM orders o WHERE o.stream_id = r.stream_id AND o.number = r.order_number))`+rest, args...)
}

// StaffNames gives the name of each member of staff.
func (t Tx) StaffNames(ctx context.Context) (map[catalog.ID]string, error) {
	return sqldb.Map[catalog.ID, string](ctx, t.tx,
		"SELECT id, name FROM staff UNION ALL SELECT CAST($1 AS BIGINT), CAST($2 AS TEXT)", int64(catalog.ProgramStaff), catalog.ProgramStaffName)
}

// Audience adds up valid tickets. Sold leaves out the complimentary ones.
type Audience struct{ Sold, Complimentary, Admitted, Gross int64 }

// Audience is that of a cinema's shows that start from one instant until another, and are not cancelled.
func (t Tx) Audience(ctx context.Context, cinema catalog.ID, from, until time.Time) (a Audience, err error) {
	sum := func(column string) string { return "CAST(coalesce(sum(" + column + "), 0) AS BIGINT)" }
	_, err = sqldb.Get(ctx, t.tx, []any{&a.Sold, &a.Complimentary, &a.Admitted, &a.Gross},
		"SELECT "+sum("sold")+", "+sum("complimentary")+", "+sum("admitted")+", "+sum("gross")+` FROM ticket_sales WHERE show_id IN
			(SELECT id FROM shows WHERE cinema_id = $1 AND starts_at >= $2 AND starts_at < $3 AND `+cancelledAt+" = 0)",
		int64(cinema), from.UnixMicro(), until.UnixMicro())
	return a, err
}
