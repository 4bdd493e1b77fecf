// Package changestore puts the events of all streams into one order, after they are committed.
//
// A stream's commits take turns on its head, so its version only ever counts events that can be read. Collect compares
// each head with a mark, and adds a row for the difference. A commit that is still open has not moved its head, and is
// found by a later Collect, however early it began. So a sale writes nothing for the feed, and never waits for it.
package changestore

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Queries are the package's queries on one store.
type Queries struct{ db sqldb.DB }

// New returns the queries of a store.
func New(st *store.Store) Queries { return Queries{st.Fenced()} }

// Run is the events of one stream after one version, up to another. Runs are numbered in the order of their commits.
type Run struct {
	Number, Stamp  int64
	Stream, Cinema catalog.ID
	// No event after AfterVersion is earlier than AfterClock.
	AfterVersion, AfterClock, LastVersion int64
	// Revised is set if the catalog has added, changed or deleted the show.
	Revised bool
}

var (
	insertRuns  = sqldb.Insert("changes", "number stamp added_at stream_id cinema_id after_version after_clock last_version revised")
	upsertMarks = sqldb.Upsert("change_marks", "stream_id", "cinema_id version clock", "")
)

// inUse is the streams that can have changed since the instant $1, which spares reading the heads of all past shows.
// Only a hold has no row in events, and nobody holds seats at a show that is long over.
const inUse = `WITH RECURSIVE with_events (id) AS (
	SELECT min(show_id) FROM events
	UNION ALL SELECT (SELECT min(show_id) FROM events WHERE show_id > with_events.id) FROM with_events WHERE id IS NOT NULL
), in_use (id) AS (SELECT id FROM shows WHERE starts_at >= $1 UNION SELECT id FROM with_events WHERE id IS NOT NULL) `

// differences has the streams in use that are ahead of their marks, and then the marks of those that are not in use.
const differences = inUse + `
	SELECT id, coalesce((SELECT cinema_id FROM shows WHERE shows.id = in_use.id), id), 1,
		coalesce(marks.version, 0), coalesce(marks.clock, 0), heads.version, heads.clock,
		CASE WHEN heads.revised > coalesce(marks.version, 0) THEN 1 ELSE 0 END
	FROM in_use JOIN show_heads AS heads ON heads.show_id = in_use.id LEFT JOIN change_marks AS marks ON marks.stream_id = in_use.id
	WHERE heads.version > coalesce(marks.version, 0)
	UNION ALL
	SELECT stream_id, cinema_id, 0, version, clock, version, clock, 1 - (SELECT count(*) FROM show_heads WHERE show_id = stream_id)
	FROM change_marks WHERE stream_id IN (SELECT stream_id FROM change_marks EXCEPT SELECT id FROM in_use)`

// Collect adds runs for all that was committed before the call. It passes over the events from before an instant.
func (q Queries) Collect(ctx context.Context, now, horizon time.Time) error {
	err := q.collect(ctx, now, horizon)
	if errors.Is(err, sqldb.ErrConflict) {
		err = q.collect(ctx, now, horizon)
	}
	// Whoever has won the second race saw the first winner's commit, and so looked later than this call began.
	if errors.Is(err, sqldb.ErrConflict) {
		return nil
	}
	return err
}

// collect compares in a snapshot, so that it has SQLite's one writer only to insert. The key of the runs makes servers take turns.
func (q Queries) collect(ctx context.Context, now, horizon time.Time) error {
	runs, marks, unused := insertRuns.Rows(), upsertMarks.Rows(), []int64{}
	err := sqldb.Transact(ctx, q.db, sqldb.Report, func(tx sqldb.Tx) error {
		var number int64
		if _, err := sqldb.Get(ctx, tx, []any{&number}, "SELECT coalesce(max(number), 0) FROM changes"); err != nil {
			return err
		}
		var stream, cinema, used, afterVersion, afterClock, version, clock, revised int64
		return sqldb.Each(ctx, tx, []any{&stream, &cinema, &used, &afterVersion, &afterClock, &version, &clock, &revised}, func() {
			if used == 1 {
				marks.Add(stream, cinema, version, clock)
			} else {
				unused = append(unused, stream)
			}
			if used == 1 || revised == 1 {
				number++
				runs.Add(number, rand.Int64(), now.UnixMicro(), stream, cinema, afterVersion, max(afterClock, horizon.UnixMicro()), version, revised)
			}
		}, differences, horizon.UnixMicro())
	})
	if err != nil || runs.Len()+len(unused) == 0 {
		return err
	}
	return sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error {
		if err := tx.Apply(ctx, runs, marks); err != nil || len(unused) == 0 {
			return err
		}
		return sqldb.RunIn(ctx, tx, "DELETE FROM change_marks WHERE stream_id = ANY($1)", unused)
	})
}

// Prune removes up to limit of the runs from before an instant, and reports whether there may be more.
// The last of them stays, since a reader that has had nothing new for a long time still points at it.
func (q Queries) Prune(ctx context.Context, before time.Time, limit int) (more bool, err error) {
	last, err := q.LastBefore(ctx, before)
	if err != nil || last.Number == 0 {
		return false, err
	}
	removed, err := sqldb.Exec(ctx, q.db, `DELETE FROM changes WHERE number IN
		(SELECT number FROM changes WHERE number < $1 ORDER BY number LIMIT $2 FOR UPDATE SKIP LOCKED)`, last.Number, int64(limit))
	return removed == int64(limit), err
}
