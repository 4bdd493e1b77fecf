package changestore

import (
	"context"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

const selectRuns = "SELECT number, stamp, stream_id, cinema_id, after_version, after_clock, last_version, revised FROM changes "

func scanRun(row sqldb.Row, r *Run) error {
	return sqldb.Scan(row, &r.Number, &r.Stamp, &r.Stream, &r.Cinema, &r.AfterVersion, &r.AfterClock, &r.LastVersion, &r.Revised)
}

// Runs lists up to limit, from a number on.
func (q Queries) Runs(ctx context.Context, from int64, limit int) ([]Run, error) {
	return sqldb.List(ctx, q.db, scanRun, selectRuns+"WHERE number >= $1 ORDER BY number LIMIT $2", from, int64(limit))
}

// Last returns the latest run, or the zero one.
func (q Queries) Last(ctx context.Context) (Run, error) {
	return q.run(ctx, "ORDER BY number DESC LIMIT 1")
}

// LastBefore is Last for the runs that were added before an instant.
func (q Queries) LastBefore(ctx context.Context, before time.Time) (Run, error) {
	return q.run(ctx, "WHERE added_at < $1 ORDER BY added_at DESC, number DESC LIMIT 1", before.UnixMicro())
}

func (q Queries) run(ctx context.Context, rest string, args ...any) (Run, error) {
	found, err := sqldb.List(ctx, q.db, scanRun, selectRuns+rest, args...)
	if len(found) == 0 {
		return Run{}, err
	}
	return found[0], err
}

// Event says what an event is about. Its Subject is the number of a booking, an order or a party, or else 0.
type Event struct {
	Number, At, Subject int64
	Type                booking.EventType
	// Covered is set if the subject is within the reach that was asked for.
	Covered bool
}

// Events lists for each run up to limit of its first. The source is optional.
func (q Queries) Events(ctx context.Context, runs []Run, limit int, source rules.Source) ([][]Event, error) {
	return sqldb.Gather(ctx, q.db, runs, func(db sqldb.Reader, r Run) ([]Event, error) {
		events, err := sqldb.List(ctx, db, func(row sqldb.Row, e *Event) error {
			e.Covered = source == ""
			return row.Scan(&e.Number, &e.At, &e.Subject, (*string)(&e.Type))
		}, "SELECT number, at, booking, type FROM "+bookingstore.EventLog+" WHERE number <= $4 ORDER BY number LIMIT $5",
			int64(r.Stream), r.AfterVersion+1, r.AfterClock, r.LastVersion, int64(limit))
		if len(events) == 0 || source == "" {
			return events, err
		}
		subjects := make([]int64, len(events))
		for i, e := range events {
			subjects[i] = e.Subject
		}
		covered, err := readCovered(ctx, db, r.Stream, subjects, source)
		for i, e := range events {
			events[i].Covered = slices.Contains(covered, e.Subject)
		}
		return events, err
	})
}

// readCovered returns those of a stream's bookings and orders that are one source's.
func readCovered(ctx context.Context, db sqldb.Reader, stream catalog.ID, numbers []int64, source rules.Source) (covered []int64, err error) {
	for table, column := range map[string]string{"bookings": "show_id", "orders": "stream_id"} {
		var where sqldb.Where
		where.Add(column+" = ? AND number = ANY(?)", int64(stream), numbers)
		bookingstore.CoveredBy(&where, source)
		sql, args := where.SQL("SELECT number FROM "+table, "")
		found, err := sqldb.Values[int64](ctx, db, sql, args...)
		if err != nil {
			return nil, err
		}
		covered = append(covered, found...)
	}
	return covered, nil
}
