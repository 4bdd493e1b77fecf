// Package returnstore keeps the returns that cinemas have made to distributors, their mails, and when the next are due.
package returnstore

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Queries are the package's queries on one store.
type Queries struct{ db sqldb.DB }

// New returns the queries of a store.
func New(st *store.Store) Queries { return Queries{st.Fenced()} }

// Schedule is how far a cinema's returns have got. One that was never switched on has the days of 1970.
type Schedule struct {
	Frequency catalog.ReturnFrequency
	// Every day from First until Next has been returned.
	First, Next catalog.Day
	// Restored is set if the returns that are due may have been sent after a backup.
	Restored bool
}

func readSchedule(ctx context.Context, r sqldb.Reader, cinema catalog.ID, lock string) (Schedule, error) {
	s := Schedule{Frequency: catalog.ReturnsOff}
	var first, next int64
	_, err := sqldb.Get(ctx, r, []any{&s.Frequency, &first, &next, &s.Restored},
		"SELECT frequency, first_day, next_day, restored FROM return_schedules WHERE cinema_id = $1"+lock, int64(cinema))
	s.First, s.Next = sqldb.Day(first), sqldb.Day(next)
	return s, err
}

// Schedule reads a cinema's.
func (q Queries) Schedule(ctx context.Context, cinema catalog.ID) (Schedule, error) {
	return readSchedule(ctx, q.db, cinema, "")
}

// Distributor reads the addresses for a name.
func (q Queries) Distributor(ctx context.Context, name string) (catalog.Distributor, error) {
	return catalogstore.ReadDistributor(ctx, q.db, name)
}

// Tx has one cinema's returns to itself.
type Tx struct {
	Schedule Schedule
	tx       sqldb.Tx
	cinema   catalog.ID
	// lastID is that of the last return that this transaction has added, or is adding in a pipeline.
	lastID int64
}

// Pipeline is [sqldb.Tx.Pipeline].
func (t *Tx) Pipeline(ctx context.Context, steps ...func() error) error {
	return t.tx.Pipeline(ctx, steps...)
}

// Edit runs work with a cinema's schedule locked.
func (q Queries) Edit(ctx context.Context, cinema catalog.ID, work func(*Tx) error) error {
	return sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error {
		err := sqldb.RunIn(ctx, tx, "INSERT INTO return_schedules VALUES ($1, $2, 0, 0, 0) ON CONFLICT DO NOTHING",
			int64(cinema), string(catalog.ReturnsOff))
		if err != nil {
			return err
		}
		schedule, err := readSchedule(ctx, tx, cinema, " FOR UPDATE")
		if err != nil {
			return err
		}
		return work(&Tx{Schedule: schedule, tx: tx, cinema: cinema})
	})
}

// SetSchedule replaces the cinema's.
func (t *Tx) SetSchedule(ctx context.Context, s Schedule) error {
	return sqldb.RunIn(ctx, t.tx,
		"UPDATE return_schedules SET frequency = $2, first_day = $3, next_day = $4, restored = $5 WHERE cinema_id = $1",
		int64(t.cinema), string(s.Frequency), sqldb.DayNumber(s.First), sqldb.DayNumber(s.Next), sqldb.Flag(s.Restored))
}

// Wake has the cinema's schedule looked at.
func (t *Tx) Wake(ctx context.Context, now time.Time) error {
	return jobstore.Wake(ctx, t.tx, store.ReturnWorker, t.cinema.String(), now, 0)
}

// Distributor reads the addresses for a name.
func (t *Tx) Distributor(ctx context.Context, name string) (catalog.Distributor, error) {
	return catalogstore.ReadDistributor(ctx, t.tx, name)
}

// Record is a return as it is stored.
type Record struct {
	catalog.Return
	First, Last catalog.Day
	// Lines is JSON, and empty in a list.
	Lines string
}

var insertReturns = sqldb.Insert("distributor_returns", "cinema_id id key distributor first_day last_day made_at currency net rental lines")

// Add stores a return, and gives its id.
func (t *Tx) Add(ctx context.Context, r Record) (catalog.ID, error) {
	var last int64
	_, err := sqldb.Get(ctx, t.tx, []any{&last}, "SELECT id FROM distributor_returns WHERE cinema_id = $1 ORDER BY id DESC LIMIT 1", int64(t.cinema))
	if err != nil {
		return 0, err
	}
	id := max(last+1, t.lastID+1, r.MadeAt.UnixMicro())
	t.lastID = id
	return catalog.ID(id), t.tx.Apply(ctx, insertReturns.Row(int64(t.cinema), id, names.Key(r.Distributor), r.Distributor,
		sqldb.DayNumber(r.First), sqldb.DayNumber(r.Last), r.MadeAt.UnixMicro(), r.Currency, r.Net, r.Rental, r.Lines))
}

func selectRecords(lines string) string {
	return "SELECT id, distributor, first_day, last_day, made_at, currency, net, rental, " + lines +
		" FROM distributor_returns WHERE cinema_id = $1 "
}

func scanRecord(row sqldb.Row, r *Record) error {
	var first, last int64
	err := sqldb.Scan(row, &r.ID, &r.Distributor, &first, &last, &r.MadeAt, &r.Currency, &r.Net, &r.Rental, &r.Lines)
	r.First, r.Last = sqldb.Day(first), sqldb.Day(last)
	r.From, r.To = r.First.Format(time.DateOnly), r.Last.Format(time.DateOnly)
	return err
}

// Since lists, without their sendings, the returns that end on a day or later.
func (q Queries) Since(ctx context.Context, cinema catalog.ID, day catalog.Day) ([]Record, error) {
	return sqldb.List(ctx, q.db, scanRecord, selectRecords("lines")+"AND last_day >= $2", int64(cinema), sqldb.DayNumber(day))
}

// List gives the latest returns first.
func (q Queries) List(ctx context.Context, cinema catalog.ID, w store.Window) ([]Record, error) {
	before := w.After.ID
	if before == 0 {
		before = 1 << 62
	}
	records, err := sqldb.List(ctx, q.db, scanRecord, selectRecords("''")+"AND id < $2 ORDER BY id DESC LIMIT $3",
		int64(cinema), before, int64(w.Limit))
	if err != nil {
		return nil, err
	}
	return records, addSendings(ctx, q.db, cinema, records)
}

// Get reads one return.
func (q Queries) Get(ctx context.Context, cinema, id catalog.ID) (Record, error) {
	return readRecord(ctx, q.db, cinema, id)
}

// Get reads one return.
func (t *Tx) Get(ctx context.Context, id catalog.ID) (Record, error) {
	return readRecord(ctx, t.tx, t.cinema, id)
}

func readRecord(ctx context.Context, r sqldb.Reader, cinema, id catalog.ID) (Record, error) {
	records, err := sqldb.List(ctx, r, scanRecord, selectRecords("lines")+"AND id = $2", int64(cinema), int64(id))
	if err != nil {
		return Record{}, err
	}
	if len(records) == 0 {
		return Record{}, fault.New(fault.NotFound, "this cinema has no return %s", id)
	}
	err = addSendings(ctx, r, cinema, records)
	return records[0], err
}
