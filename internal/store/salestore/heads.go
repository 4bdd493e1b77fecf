package salestore

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// outdated stands in for the version of the subscriptions once a newer release has migrated the database.
const outdated = -2

// headQueries builds the query that reads heads for each Lock. The outer query reads the clock after any wait.
func headQueries(dialect sqldb.Dialect, match string) (queries [4]string) {
	const inOrder = "ORDER BY show_id FOR UPDATE"
	clock := cmp.Or(dialect.Clock, "0")
	subscribed := fmt.Sprintf("CASE WHEN schema_version > %d THEN %d ELSE subscribed END", store.Current.Version(), outdated)
	for lock, clause := range map[Lock]string{NoLock: "", SkipLocked: "FOR UPDATE SKIP LOCKED", WaitBriefly: inOrder, Wait: inOrder} {
		queries[lock] = `SELECT heads.*, (SELECT ` + subscribed + ` FROM installation WHERE id = 1), ` + clock + ` FROM (
			SELECT show_id, version, revised, clock, cancelled_at FROM show_heads WHERE show_id ` + match + " " + clause + `) AS heads`
	}
	return queries
}

// Heads reads, and perhaps locks, the heads of shows. It also gives the database's time, if that has a clock.
func (t *Tx) Heads(ctx context.Context, shows []int64) (map[catalog.ID]rules.Head, time.Time, error) {
	heads := make(map[catalog.ID]rules.Head, len(shows))
	var id, version, revised, clock, cancelled, now int64
	into := []any{&id, &version, &revised, &clock, &cancelled, &t.subscribed, &now}
	query, arg := t.store.manyHeads[t.lock], any(shows)
	if len(shows) == 1 { // unpacking a list would cost more than reading the row
		query, arg = t.store.oneHead[t.lock], shows[0]
	}
	err := t.tx.Query(ctx, func(row sqldb.Row) error {
		err := row.Scan(into...)
		heads[catalog.ID(id)] = rules.Head{
			Version: version, Revised: revised, Clock: sqldb.Time(clock, time.UTC), CancelledAt: sqldb.Time(cancelled, time.UTC),
		}
		return err
	}, query, arg)
	if t.subscribed == outdated && t.lock != NoLock {
		err = store.ErrOutdated
	}
	return heads, sqldb.Time(now, time.UTC), err
}

// Peek is [Tx.Heads] by itself, without a lock.
func (q Queries) Peek(ctx context.Context, shows []int64) (map[catalog.ID]rules.Head, time.Time, error) {
	tx, err := q.db.Begin(ctx, sqldb.Lookup)
	if err != nil {
		return nil, time.Time{}, err
	}
	defer tx.Rollback()
	return (&Tx{store: q, tx: tx}).Heads(ctx, shows)
}

// currentCondition builds that of Expect. It names each head as headName does.
func currentCondition(dialect sqldb.Dialect, match string) string {
	return fmt.Sprintf(`(SELECT count(*) FROM (SELECT 1 FROM show_heads
			WHERE show_id %s AND show_id || ' ' || version || ' ' || clock %s FOR UPDATE SKIP LOCKED) AS heads) = $3
		AND (SELECT subscribed = $4 AND schema_version <= %d FROM installation WHERE id = 1)
		AND %s BETWEEN $5 AND $6`,
		fmt.Sprintf(match, 1), fmt.Sprintf(match, 2), store.Current.Version(), cmp.Or(dialect.Clock, "CAST($5 AS BIGINT)"))
}

func headName(id catalog.ID, head rules.Head) string {
	name := append(strconv.AppendInt(make([]byte, 0, 64), int64(id), 10), ' ')
	name = append(strconv.AppendInt(name, head.Version, 10), ' ')
	return string(strconv.AppendInt(name, sqldb.Micros(head.Clock), 10))
}

// Period is a range of the database's time, with both ends.
type Period struct{ From, To time.Time }

// Contains reports whether an instant is in the period.
func (p Period) Contains(at time.Time) bool { return !at.Before(p.From) && !at.After(p.To) }

// Expect takes the place of Heads, and costs no round trip. The transaction fails with [sqldb.ErrStale] unless
// the streams' stored heads are those of their marks, nobody has locked any, and the database's clock is within a period, if one is given.
// Passes that the records have from [Queries.LendPasses] must be current and unlocked too.
func (t *Tx) Expect(ctx context.Context, streams []*rules.Stream, marks []rules.Mark, records *rules.Records, within Period) error {
	ids, names := make([]int64, len(streams)), make([]string, len(streams))
	for i, stream := range streams {
		ids[i], names[i] = int64(stream.StreamID), headName(stream.StreamID, marks[i].Head)
	}
	condition, args := t.store.manyCurrent, []any{ids, names}
	if len(streams) == 1 {
		condition, args = t.store.oneCurrent, []any{ids[0], names[0]}
	}
	t.subscribed = t.store.jobs.Subscribed()
	args = append(args, int64(len(streams)), t.subscribed, sqldb.Micros(within.From), cmp.Or(sqldb.Micros(within.To), math.MaxInt64))
	if passes := records.Allowances[rules.AllPasses]; passes != nil {
		condition += " AND (SELECT granted FROM allowances WHERE key = '" + rules.AllPasses + "' FOR UPDATE SKIP LOCKED) = $7"
		args = append(args, passes.Granted)
	}
	return t.tx.Expect(ctx, condition, args...)
}

// LendPasses is [memberstore.Cache.Lend].
func (q Queries) LendPasses(records *rules.Records) bool { return q.members.Lend(records) }
