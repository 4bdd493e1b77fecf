package reportstore

import (
	"context"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// The table ledger_days has the books of past days. The ledger is only added to, and so is the list of test payments,
// so a stored book is exact for as long as both have the counts that it was made from. Counting is far cheaper than reading.
const (
	countEntries = `(SELECT count(*) FROM ledger WHERE ledger.day = d.day) + (SELECT count(*) FROM ledger_memos m WHERE m.day = d.day)`
	// A payment's number is its time, and a business day has ended everywhere two days after its date begins.
	countTests = `(SELECT count(*) FROM test_payments WHERE number > 0 AND number < (d.day + 2) * 86400000000)`

	// everyCinema stands for the day itself, which has a row even if it has no entries.
	everyCinema = 0
	// recentDays are looked at again by SumDays, in case they were still running.
	recentDays = 7
	// CinemaDaysAtOnce is how many days, times cinemas, share their round trips, and so are in memory together.
	CinemaDaysAtOnce = 2000
)

var upsertDays = sqldb.Upsert("ledger_days", "day cinema_id", "entries tests sums channels", "")

// DayBooks calls each, day by day, with the books of some cinemas from one business day to another.
func (t Tx) DayBooks(ctx context.Context, cinemas []catalog.ID, from, to catalog.Day, each func(*Book) error) error {
	first, last := sqldb.DayNumber(from), sqldb.DayNumber(to)
	exact, err := t.exactDays(ctx, first, last)
	if err != nil {
		return err
	}
	var days []int64
	for day := first; day <= last; day++ {
		days = append(days, day)
	}
	read := func(day int64) ([]*Book, error) {
		if slices.Contains(exact, day) {
			return t.storedBooks(ctx, cinemas, day)
		}
		return t.addUp(ctx, cinemas, day, wholeDays)
	}
	return sqldb.InOrder(ctx, t, days, max(1, CinemaDaysAtOnce/max(1, len(cinemas))), read, func(_ int64, books []*Book) (err error) {
		for i := 0; i < len(books) && err == nil; i++ {
			err = each(books[i])
		}
		return err
	})
}

// exactDays lists those of some days whose stored sums still hold.
func (t Tx) exactDays(ctx context.Context, first, last int64) ([]int64, error) {
	return sqldb.Values[int64](ctx, t.tx, "SELECT day FROM ledger_days d WHERE day BETWEEN $1 AND $2 AND cinema_id = 0"+
		" AND tests = "+countTests+" AND entries = "+countEntries, first, last)
}

func (t Tx) storedBooks(ctx context.Context, cinemas []catalog.ID, day int64) ([]*Book, error) {
	return sqldb.List(ctx, t.tx, func(row sqldb.Row, book **Book) error {
		*book = &Book{Day: sqldb.Day(day)}
		return sqldb.Scan(row, &(*book).Cinema, sqldb.FromJSON{Into: *book})
	}, "SELECT cinema_id, sums FROM ledger_days WHERE day = $1 AND cinema_id = ANY($2)", day, sqldb.SortedIDs(cinemas))
}

// SumDays stores the books of the days before now that have none, or none that is exact. Any number of servers may run it at once.
func (q Queries) SumDays(ctx context.Context, now time.Time) error {
	today := sqldb.DayNumber(now)
	first := today
	var stored []int64
	err := q.Read(ctx, func(t Tx) (err error) {
		if _, err := sqldb.Get(ctx, t.tx, []any{&first}, "SELECT day FROM ledger ORDER BY day LIMIT 1"); err != nil {
			return err
		}
		stored, err = sqldb.Values[int64](ctx, t.tx, "SELECT day FROM ledger_days d WHERE cinema_id = 0 AND tests = "+countTests+
			" AND CASE WHEN day < $1 THEN true ELSE entries = "+countEntries+" END ORDER BY day", today-recentDays)
		return err
	})
	for day := first; day < today && err == nil; day++ {
		if _, found := slices.BinarySearch(stored, day); !found {
			err = q.sumDay(ctx, day)
		}
	}
	return err
}

func (q Queries) sumDay(ctx context.Context, day int64) error {
	var entries, tests int64
	var books []*Book
	var channels map[catalog.ID][]ChannelEntry
	err := q.Read(ctx, func(t Tx) (err error) {
		_, err = sqldb.Get(ctx, t.tx, []any{&entries, &tests},
			"SELECT "+countEntries+", "+countTests+" FROM (SELECT CAST($1 AS BIGINT) AS day) AS d", day)
		if err == nil {
			books, err = t.addUp(ctx, nil, day, wholeDays)
		}
		if err == nil {
			channels, err = t.addUpChannels(ctx, day)
		}
		return err
	})
	if err != nil {
		return err
	}
	rows := upsertDays.Rows()
	for _, b := range books {
		rows.Add(day, int64(b.Cinema), entries, tests, sqldb.JSON(b), sqldb.JSON(channels[b.Cinema]))
	}
	return sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error {
		// The day's own row is its lock, so that it never has the books of two runs.
		if err := tx.Apply(ctx, upsertDays.Row(day, int64(everyCinema), entries, tests, "{}", "[]")); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, "DELETE FROM ledger_days WHERE day = $1 AND cinema_id <> 0", day); err != nil {
			return err
		}
		return tx.Apply(ctx, rows)
	})
}
