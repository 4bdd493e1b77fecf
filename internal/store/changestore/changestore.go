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

const deleteMarks = "DELETE FROM change_marks WHERE stream_id = ANY($1)"

// inUse is the streams that can have changed since the instant $1, which spares reading the heads of all past shows.
// Only a hold has no row in events, and nobody holds seats at a show that is long over.
const inUse = `WITH RECURSIVE with_events (id) AS (
	SELECT min(show_id) FROM events
	UNION ALL SELECT (SELECT min(show_id) FROM events WHERE show_id > with_events.id) FROM with_events WHERE id IS NOT NULL
), in_use (id) AS (SELECT id FROM shows WHERE starts_at >= $1 UNION ALL SELECT id FROM with_events WHERE id IS NOT NULL) `

// differences has the marks that are behind their heads or have lost them, and the streams in use that have no mark.
// It has no join: PostgreSQL would plan one while the marks are few, and go on to compare each with every stream.
const differences = inUse + `, behind (id, cinema_id, version, clock) AS (
		SELECT stream_id, cinema_id, version, clock FROM change_marks AS marks
		WHERE coalesce((SELECT version FROM show_heads WHERE show_id = stream_id) > marks.version, true)
		UNION ALL
		SELECT id, coalesce((SELECT cinema_id FROM shows WHERE shows.id = unmarked.id), id), 0, 0
		FROM (SELECT id FROM in_use EXCEPT SELECT stream_id FROM change_marks) AS unmarked
		WHERE (SELECT version FROM show_heads WHERE show_id = id) > 0
	) SELECT id, cinema_id, version, clock,
		coalesce((SELECT version FROM show_heads WHERE show_id = id), 0),
		coalesce((SELECT clock FROM show_heads WHERE show_id = id), 0),
		CASE WHEN (SELECT revised FROM show_heads WHERE show_id = id) <= version THEN 0 ELSE 1 END
	FROM behind`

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
	runs, marks, deleted := insertRuns.Rows(), upsertMarks.Rows(), []int64{}
	err := sqldb.Transact(ctx, q.db, sqldb.Report, func(tx sqldb.Tx) error {
		var number int64
		if _, err := sqldb.Get(ctx, tx, []any{&number}, "SELECT coalesce(max(number), 0) FROM changes"); err != nil {
			return err
		}
		var stream, cinema, afterVersion, afterClock, version, clock, revised int64
		return sqldb.Each(ctx, tx, []any{&stream, &cinema, &afterVersion, &afterClock, &version, &clock, &revised}, func() {
			if version == 0 {
				deleted, version = append(deleted, stream), afterVersion
			} else {
				marks.Add(stream, cinema, version, clock)
			}
			number++
			runs.Add(number, rand.Int64(), now.UnixMicro(), stream, cinema, afterVersion, max(afterClock, horizon.UnixMicro()), version, revised)
		}, differences, horizon.UnixMicro())
	})
	if err != nil || runs.Len() == 0 {
		return err
	}
	return sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error {
		if err := tx.Apply(ctx, runs, marks); err != nil || len(deleted) == 0 {
			return err
		}
		return sqldb.RunIn(ctx, tx, deleteMarks, deleted)
	})
}

// Prune removes up to limit of the runs from before an instant, and reports whether there may be more.
// The last of them stays, since a reader that has had nothing new for a long time still points at it.
func (q Queries) Prune(ctx context.Context, before time.Time, limit int) (more bool, err error) {
	if more, err := q.pruneMarks(ctx, before, limit); more || err != nil {
		return more, err
	}
	last, err := q.LastBefore(ctx, before)
	if err != nil || last.Number == 0 {
		return false, err
	}
	removed, err := sqldb.Exec(ctx, q.db, `DELETE FROM changes WHERE number IN
		(SELECT number FROM changes WHERE number < $1 ORDER BY number LIMIT $2 FOR UPDATE SKIP LOCKED)`, last.Number, int64(limit))
	return removed == int64(limit), err
}

// pruneMarks removes those of the streams that are out of use. One without a head stays until the feed has told of the deletion.
func (q Queries) pruneMarks(ctx context.Context, before time.Time, limit int) (more bool, err error) {
	unused, err := sqldb.InTx(ctx, q.db, sqldb.Report, func(tx sqldb.Tx) ([]int64, error) {
		return sqldb.Values[int64](ctx, tx, inUse+`SELECT stream_id FROM (SELECT stream_id FROM change_marks EXCEPT SELECT id FROM in_use) AS unused
			WHERE (SELECT version FROM show_heads WHERE show_id = stream_id) > 0 LIMIT $2`, before.UnixMicro(), int64(limit))
	})
	if len(unused) == 0 || err != nil {
		return false, err
	}
	return len(unused) == limit, sqldb.Run(ctx, q.db, deleteMarks, unused)
}
