// Package tillstore reads the box office's takings and bookings, and keeps the counts of its drawers.
package tillstore

import (
	"context"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Queries are the package's queries on one store.
type Queries struct{ db sqldb.DB }

// New returns the queries of a store.
func New(st *store.Store) Queries { return Queries{st.Fenced()} }

// TillEntry is money that a member of staff took or, if negative, paid out.
type TillEntry struct {
	At     time.Time
	Staff  catalog.ID
	Order  booking.ID
	Type   booking.EventType
	Method string
	Amount int64
}

// Till is what went through a cinema's drawers on a business day.
type Till struct {
	Entries []TillEntry
	Counts  []DrawerCount
}

// Tills has one for each cinema.
func (q Queries) Tills(ctx context.Context, cinemas []*catalog.Cinema, day catalog.Day) ([]Till, error) {
	read := func(r sqldb.Reader, cinema *catalog.Cinema) (t Till, err error) {
		t.Entries, err = tillEntries(ctx, r, cinema, day)
		if err == nil {
			t.Counts, err = drawerCounts(ctx, r, cinema.ID, day)
		}
		return t, err
	}
	return sqldb.InTx(ctx, q.db, sqldb.Search, func(tx sqldb.Tx) ([]Till, error) { return sqldb.Gather(ctx, tx, cinemas, read) })
}

// tillEntries lists what staff handled at a cinema on a business day, and any other money in cash, by card or in its tenders.
func tillEntries(ctx context.Context, r sqldb.Reader, cinema *catalog.Cinema, day catalog.Day) ([]TillEntry, error) {
	tenders := append([]string{booking.Cash, booking.Card, booking.Invoice}, cinema.Tenders...)
	return sqldb.List(ctx, r, func(row sqldb.Row, e *TillEntry) error {
		return sqldb.Scan(row, &e.At, &e.Staff, &e.Order.Show, &e.Order.Number, (*string)(&e.Type), &e.Method, &e.Amount)
	}, `SELECT at, staff, stream_id, order_number, type, method, amount FROM ledger
		WHERE day = $1 AND cinema_id = $2 AND amount <> 0 AND (staff <> 0 OR method = ANY($3)) ORDER BY at, stream_id, event`,
		sqldb.DayNumber(day), int64(cinema.ID), tenders)
}

// DrawerCount is the cash that a member of staff found in the drawer, and the float that it began with.
type DrawerCount struct {
	Staff          catalog.ID
	Float, Counted int64
	// Taken is the cash taken, less that paid out, until the count.
	Taken int64
}

var upsertCounts = sqldb.Upsert("drawer_counts", "cinema_id day staff", "opening counted taken", "")

// PutDrawerCount adds or replaces a count.
func (q Queries) PutDrawerCount(ctx context.Context, cinema catalog.ID, day catalog.Day, c DrawerCount) error {
	rows := upsertCounts.Row(int64(cinema), day.Format(time.DateOnly), int64(c.Staff), c.Float, c.Counted, c.Taken)
	return sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error { return tx.Apply(ctx, rows) })
}

func drawerCounts(ctx context.Context, r sqldb.Reader, cinema catalog.ID, day catalog.Day) ([]DrawerCount, error) {
	return sqldb.List(ctx, r, func(row sqldb.Row, c *DrawerCount) error {
		return row.Scan(&c.Staff, &c.Float, &c.Counted, &c.Taken)
	}, "SELECT staff, opening, counted, taken FROM drawer_counts WHERE cinema_id = $1 AND day = $2",
		int64(cinema), day.Format(time.DateOnly))
}

// BookingsByContact lists, by their show's start, those whose contact has each of the words, at a cinema's shows from an instant on.
func (q Queries) BookingsByContact(
	ctx context.Context, cinema catalog.ID, from time.Time, words string, limit int,
) ([]booking.ID, error) {
	var where sqldb.Where
	where.Add("cinema_id = ? AND starts_at >= ?", int64(cinema), from.UnixMicro())
	addContact(&where, words)
	sql, args := where.SQL("SELECT show_id, number FROM shows JOIN bookings ON show_id = shows.id",
		"ORDER BY starts_at, shows.id, number LIMIT ?", int64(limit))
	return sqldb.Find(ctx, q.db, scanID, sql, args)
}

func addContact(where *sqldb.Where, words string) {
	const has = "contact LIKE ?" + sqldb.LikeEscape
	for word := range strings.FieldsSeq(words) {
		unicode, ascii := names.SearchKey(names.UnicodeEmail(word)), names.SearchKey(names.ASCIIEmail(word))
		where.Add("("+has+" OR "+has+")", sqldb.Containing(unicode), sqldb.Containing(ascii))
	}
}

// OutOfUseAt lists the seats that are out of use on a show's screen.
func (q Queries) OutOfUseAt(ctx context.Context, show catalog.ID) ([]string, error) {
	return showstore.OutOfUseAt(ctx, q.db, show)
}

// BlockedAmong returns those of a show's seats that are off sale.
func (q Queries) BlockedAmong(ctx context.Context, show catalog.ID, seats []string) ([]string, error) {
	return sqldb.Values[string](ctx, q.db,
		"SELECT seat FROM blocks WHERE show_id = $1 AND seat = ANY($2) ORDER BY seat", int64(show), seats)
}
