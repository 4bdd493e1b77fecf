package staffstore

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// OwnCinemas stands for the cinema in an entry that concerns none in particular, by a member who works at only some.
const OwnCinemas catalog.ID = -1

// ActivityRecord is one thing that a member of staff did, or with Member 0 a command or an API key.
type ActivityRecord struct {
	At time.Time
	// Number tells apart the entries of one instant.
	Number          int64
	Member, Cinema  catalog.ID
	Action, Outcome string
	// Failed is set if it was refused or went wrong.
	Failed bool
}

// AddActivity stores an entry, and gives it its Number.
func (q Queries) AddActivity(ctx context.Context, a *ActivityRecord) error {
	return sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error { return addActivity(ctx, tx, a) })
}

func addActivity(ctx context.Context, tx sqldb.Tx, a *ActivityRecord) error {
	a.Number = rand.Int64()
	return sqldb.RunIn(ctx, tx, "INSERT INTO activity VALUES ($1, $2, $3, $4, $5, $6, $7)",
		a.At.UnixMicro(), a.Number, int64(a.Member), int64(a.Cinema), a.Action, a.Outcome, sqldb.Flag(a.Failed))
}

// EndActivity stores an entry's outcome.
func (q Queries) EndActivity(ctx context.Context, a *ActivityRecord) error {
	return sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error { return endActivity(ctx, tx, a) })
}

func endActivity(ctx context.Context, tx sqldb.Tx, a *ActivityRecord) error {
	return sqldb.RunIn(ctx, tx, "UPDATE activity SET outcome = $3, failed = $4 WHERE at = $1 AND number = $2",
		a.At.UnixMicro(), a.Number, a.Outcome, sqldb.Flag(a.Failed))
}

// ActivityFilter is the entries of a member, of a cinema, or of both. A zero field does not narrow it.
// An index has the entries of each filter in order, so reading its newest entries never passes over others.
type ActivityFilter struct{ Member, Cinema catalog.ID }

// ListActivity merges the entries of filters that do not overlap, newest first, from just before an entry back to an instant.
func (q Queries) ListActivity(
	ctx context.Context, filters []ActivityFilter, before ActivityRecord, since time.Time, limit int,
) (entries []ActivityRecord, err error) {
	err = sqldb.Transact(ctx, q.db, sqldb.Search, func(tx sqldb.Tx) error {
		for _, filter := range filters {
			var where sqldb.Where
			if filter.Member != 0 {
				where.Add("member = ?", int64(filter.Member))
			}
			if filter.Cinema != 0 {
				where.Add("cinema_id = ?", int64(filter.Cinema))
			}
			// Given (at, number) < (?, ?), SQLite takes the index of the member or the cinema alone for a filter of both.
			at := before.At.UnixMicro()
			where.Add("at BETWEEN ? AND ? AND (at + 0 < ? OR number < ?)", sqldb.Micros(since), at, at, before.Number)
			sql, args := where.SQL("SELECT at, number, member, cinema_id, action, outcome, failed FROM activity",
				"ORDER BY at DESC, number DESC LIMIT ?", int64(limit))
			more, err := sqldb.List(ctx, tx, scanActivity, sql, args...)
			if err != nil {
				return err
			}
			entries = append(entries, more...)
			slices.SortFunc(entries, func(a, b ActivityRecord) int {
				return cmp.Or(b.At.Compare(a.At), cmp.Compare(b.Number, a.Number))
			})
			if len(entries) >= limit {
				entries = entries[:limit]
				since = entries[limit-1].At
			}
		}
		return nil
	})
	return entries, err
}

func scanActivity(row sqldb.Row, a *ActivityRecord) error {
	return sqldb.Scan(row, &a.At, &a.Number, &a.Member, &a.Cinema, &a.Action, &a.Outcome, &a.Failed)
}
