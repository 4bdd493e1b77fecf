package store

import (
	"context"
	"fmt"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// SaleTx is the transaction in which the engine checks and stores one batch of decisions.
type SaleTx struct {
	store *Store
	tx    sqldb.Tx
	lock  Lock
	// subscribed is the version of the subscriptions that Heads saw.
	subscribed int64
}

// Lock is how a SaleTx treats the heads that it reads.
type Lock int

const (
	// NoLock reads one snapshot, and cannot write.
	NoLock Lock = iota
	// LockFree locks the heads that nobody else has locked, and leaves out the rest.
	LockFree
	// LockSoon waits a moment for the heads, and then fails with [sqldb.ErrContended].
	LockSoon
	// LockAll waits for every head.
	LockAll
)

// BeginSale starts a transaction. The caller must end it with Commit or Rollback.
func (s *Store) BeginSale(ctx context.Context, lock Lock) (*SaleTx, error) {
	mode := sqldb.Write
	if lock == NoLock {
		mode = sqldb.Snapshot
	}
	tx, err := s.db.DB.Begin(ctx, mode) // Heads is its fence
	if err != nil {
		return nil, err
	}
	if lock == LockSoon {
		if _, err := sqldb.Get(ctx, tx, []any{new(string)}, s.db.Dialect().WaitBriefly); err != nil {
			tx.Rollback()
			return nil, err
		}
	}
	return &SaleTx{store: s, tx: tx, lock: lock}, nil
}

// Rollback does nothing after Commit.
func (t *SaleTx) Rollback() { t.tx.Rollback() }

// outdated stands in for the version of the subscriptions once a newer release has migrated the database.
const outdated = -2

// headQueries words the reading of heads for each Lock. The outer query reads the clock after any wait.
func headQueries(dialect sqldb.Dialect, match string) (queries [4]string) {
	const inOrder = "ORDER BY show_id FOR UPDATE"
	subscribed := fmt.Sprintf("CASE WHEN schema_version > %d THEN %d ELSE subscribed END", Current.Version(), outdated)
	for lock, clause := range map[Lock]string{NoLock: "", LockFree: "FOR UPDATE SKIP LOCKED", LockSoon: inOrder, LockAll: inOrder} {
		queries[lock] = `SELECT heads.*, (SELECT ` + subscribed + ` FROM installation WHERE id = 1), ` + clockOf(dialect) + ` FROM (
			SELECT show_id, version, revised, clock, cancelled_at FROM show_heads WHERE show_id ` + match + " " + clause + `) AS heads`
	}
	return queries
}

func clockOf(dialect sqldb.Dialect) string {
	if dialect.Clock == "" {
		return "0"
	}
	return dialect.Clock
}

// Heads reads, and perhaps locks, the heads of shows. It also gives the database's time, if that has a clock.
func (t *SaleTx) Heads(ctx context.Context, shows []int64) (map[catalog.ID]rules.Head, time.Time, error) {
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
		err = errOutdated
	}
	return heads, sqldb.Time(now, time.UTC), err
}

// Clock returns the database's time, or zero if it has no clock of its own.
func (s *Store) Clock(ctx context.Context) (time.Time, error) {
	var now int64
	_, err := sqldb.Get(ctx, s.db, []any{&now}, "SELECT "+clockOf(s.db.Dialect()))
	return sqldb.Time(now, time.UTC), err
}

// LapsedShows lists shows that have a hold whose deadline has come.
func (s *Store) LapsedShows(ctx context.Context, now time.Time, limit int) ([]int64, error) {
	return sqldb.Values[int64](ctx, s.db, `SELECT show_id FROM show_heads WHERE next_deadline > 0 AND next_deadline <= $1
		ORDER BY next_deadline LIMIT $2`, now.UnixMicro(), int64(limit))
}
