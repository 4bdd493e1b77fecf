package store

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// ReportTx reads, as of one instant, what reports add up. Every query goes by a key or a range of one.
type ReportTx struct{ tx sqldb.Tx }

// ReadReport calls read with a snapshot that takes no lock, and none of the connections that sales use.
func (s *Store) ReadReport(ctx context.Context, read func(ReportTx) error) error {
	return sqldb.Transact(ctx, s.db, sqldb.Report, func(tx sqldb.Tx) error { return read(ReportTx{tx}) })
}

// Movement is an entry of the ledger. Its Parts are shared, and must not be changed.
type Movement struct {
	Cinema           catalog.ID
	Day              catalog.Day
	Type             booking.EventType
	Method, Currency string
	Amount           int64
	Parts            []money.Part
}

// Movements calls each for some cinemas' entries from one business day to another, but for those of test payments.
func (t ReportTx) Movements(ctx context.Context, cinemas []catalog.ID, from, to catalog.Day, each func(*Movement) error) error {
	const remembered = 4096
	decoded := map[string][]money.Part{} // most sales are like many others
	var m Movement
	var day int64
	var kind, parts string
	var where conditions
	where.add("day BETWEEN ? AND ?", dayNumber(from), dayNumber(to))
	where.oneOf("cinema_id", sortedIDs(cinemas))
	where.add(notTest("ledger", "payment"))
	sql, args := where.query("SELECT cinema_id, day, type, method, currency, amount, parts FROM ledger", "")
	return t.tx.Query(ctx, func(row sqldb.Row) error {
		if err := row.Scan((*int64)(&m.Cinema), &day, &kind, &m.Method, &m.Currency, &m.Amount, &parts); err != nil {
			return err
		}
		var known bool
		if m.Parts, known = decoded[parts]; !known {
			if err := json.Unmarshal([]byte(parts), &m.Parts); err != nil {
				return err
			}
			if len(decoded) == remembered {
				clear(decoded)
			}
			decoded[parts] = m.Parts
		}
		m.Day, m.Type = time.Unix(day*secondsInDay, 0).UTC(), booking.EventType(kind)
		return each(&m)
	}, sql, args...)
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
func (t ReportTx) Shows(ctx context.Context, cinema *catalog.Cinema, from, until time.Time) ([]ReportedShow, error) {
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
func (t ReportTx) TicketSales(ctx context.Context, shows []ReportedShow) (map[catalog.ID]SalesByType, error) {
	ids := make([]catalog.ID, len(shows))
	for i, show := range shows {
		ids[i] = show.ID
	}
	return readTicketSales(ctx, t.tx, ids)
}

// Sold reads the bookings of a show that have or once had real tickets, oldest first.
func (t ReportTx) Sold(ctx context.Context, cinema *catalog.Cinema, show catalog.ID) ([]*booking.Booking, error) {
	bookings, err := queryBookings(ctx, t.tx, &catalog.Show{ID: show, Cinema: cinema}, "status = ANY($2) ORDER BY number",
		[]string{string(booking.Confirmed), string(booking.Cancelled)})
	// A hold that was released has no cancelled line.
	return slices.DeleteFunc(bookings, func(b *booking.Booking) bool { return !b.HadTickets() || b.Test }), err
}
