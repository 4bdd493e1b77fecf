package postgres

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// byKey suits the transactions whose statements all go by key: each is planned once and not at
// every call, and a plan that was made while a table was small does not go on scanning it.
// Their pages are mostly in memory, so a bitmap costs more than it saves.
const byKey = `SELECT set_config('plan_cache_mode', 'force_generic_plan', true),
	set_config('enable_seqscan', 'off', true), set_config('random_page_cost', '1.1', true), set_config('jit', 'off', true)`

var beginSQL = map[sqldb.Mode][]string{
	sqldb.Snapshot: {"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", byKey},
	sqldb.Report:   {"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", byKey},
	// A server that freezes with locks in hand loses them before those who wait give up.
	sqldb.Write: {"BEGIN ISOLATION LEVEL READ COMMITTED",
		byKey + ", set_config('idle_in_transaction_session_timeout', '4s', true), set_config('lock_timeout', '5s', true)"},
}

// settingsSQL is for the modes without BEGIN, in which each round trip is a transaction of its own.
var settingsSQL = map[sqldb.Mode]string{
	sqldb.Lookup: byKey + readOnly,
	// Compiling a search would take longer than running it.
	sqldb.Search: "SELECT set_config('plan_cache_mode', 'force_custom_plan', true), set_config('jit', 'off', true)" + readOnly,
}

const readOnly = ", set_config('transaction_read_only', 'on', true)"

type tx struct {
	conn *pgxpool.Conn
	mode sqldb.Mode
	// next has what travels with the next statement, such as BEGIN, which saves it a round trip.
	next  *pgx.Batch
	begun bool
	db    *DB
	// stale has the verdict of Expect, if any, once that was sent. It is empty if the condition holds.
	stale *string
	// await is set while a step of a pipeline runs. It returns once the other steps have had their turn and next was sent.
	await func() error
}

// Begin implements [sqldb.DB].
func (db *DB) Begin(ctx context.Context, mode sqldb.Mode) (sqldb.Tx, error) {
	pool := db.transactions
	// Reading goes on although commits that wait for a standby have taken every connection.
	if mode == sqldb.Search || mode == sqldb.Report || mode != sqldb.Write && db.abandoned.Load() > 0 {
		pool = db.queries
	}
	conn, err := pool.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	t := &tx{conn: conn, mode: mode, next: new(pgx.Batch), db: db}
	for _, sql := range beginSQL[mode] {
		t.next.Queue(sql)
	}
	return t, nil
}

func (t *tx) Lock(rows *sqldb.Rows) { t.queueRows([]*sqldb.Rows{rows}) }

func (t *tx) LimitWaits() { t.next.Queue("SELECT set_config('lock_timeout', '100ms', true)") }

// Expect leaves its verdict in a setting, by which the rows that travel with it are passed over.
// An error would stop them too, but the server would log each one, and pgx would prepare every statement anew.
func (t *tx) Expect(_ context.Context, condition string, args ...any) error {
	stale := new(string)
	t.stale = stale
	t.next.Queue("SELECT set_config('usher.stale', CASE WHEN "+condition+" THEN '' ELSE 'on' END, true)", args...).
		QueryRow(func(row pgx.Row) error { return row.Scan(stale) })
	return nil
}

// unlessStale is the condition of those rows.
const unlessStale = "current_setting('usher.stale', true) IS DISTINCT FROM 'on'"

// send runs, in one round trip, whatever queue adds to the batch.
func (t *tx) send(ctx context.Context, queue func(*pgx.Batch)) error {
	if settings := settingsSQL[t.mode]; settings != "" && t.next.Len() == 0 {
		t.next.Queue(settings)
	}
	queue(t.next)
	return t.flush(ctx)
}

func (t *tx) flush(ctx context.Context) error {
	switch {
	case t.next.Len() == 0:
		return nil
	case t.await != nil:
		return t.await()
	}
	batch := t.next
	t.next, t.begun = new(pgx.Batch), beginSQL[t.mode] != nil
	err := classify(t.conn.SendBatch(ctx, batch).Close())
	if t.isStale() {
		return sqldb.ErrStale
	}
	return err
}

func (t *tx) isStale() bool { return t.stale != nil && *t.stale != "" }

func (t *tx) Query(ctx context.Context, each func(sqldb.Row) error, sql string, args ...any) error {
	return t.send(ctx, func(batch *pgx.Batch) {
		batch.Queue(sql, args...).Query(func(rows pgx.Rows) error { return forEach(rows, each) })
	})
}

func (t *tx) QueryEach(ctx context.Context, each func(sqldb.Row) error, sql string, lists ...[]int64) error {
	arrays, args := make([]string, len(lists)), make([]any, len(lists))
	for i, list := range lists {
		arrays[i], args[i] = fmt.Sprintf("unnest($%d::bigint[]) AS arg%[1]d", i+1), list
	}
	// The offset keeps the planner from making a join of it, which might read a whole index.
	return t.Query(ctx, each, fmt.Sprintf("SELECT found.* FROM (SELECT %s) AS args, LATERAL (%s OFFSET 0) AS found",
		strings.Join(arrays, ", "), strings.ReplaceAll(sql, "$", "args.arg")), args...)
}

func (t *tx) Exec(ctx context.Context, sql string, args ...any) (changed int64, err error) {
	if len(args) == 0 && t.await == nil { // it may be a script of several statements, which a batch cannot carry
		if err := t.flush(ctx); err != nil {
			return 0, err
		}
		tag, err := t.conn.Exec(ctx, sql)
		return tag.RowsAffected(), classify(err)
	}
	err = t.send(ctx, func(batch *pgx.Batch) {
		batch.Queue(sql, args...).Exec(func(tag pgconn.CommandTag) error {
			changed = tag.RowsAffected()
			return nil
		})
	})
	return changed, err
}

func (t *tx) Apply(ctx context.Context, sets ...*sqldb.Rows) error {
	return t.send(ctx, func(*pgx.Batch) { t.queueRows(sets) })
}

// The transaction statuses that the server reports.
const (
	noTransaction     = 'I'
	failedTransaction = 'E'
)

// refused reports whether the server has said that the transaction failed and is still open, and so was not committed.
func (t *tx) refused() bool {
	conn := t.conn.Conn().PgConn()
	return !conn.IsClosed() && conn.TxStatus() == failedTransaction
}

func (t *tx) Rollback() {
	if t.conn != nil && t.conn.Conn().PgConn().TxStatus() != noTransaction {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		// If this fails, the pool closes the connection, which rolls back too.
		_, _ = t.conn.Exec(ctx, "ROLLBACK")
	}
	if t.conn != nil {
		t.conn.Release()
		t.conn = nil
	}
}

// endStalled does what idle_in_transaction_session_timeout leaves undone. A session that has had part of a
// pipeline, or cannot get rid of an answer, counts as active, and keeps its locks until TCP gives up hours later.
// Only those of our own role that have locked a show, a job or a setting are ended, and nobody's COPY.
const endStalled = `SELECT pid, pg_terminate_backend(pid) FROM pg_stat_activity
	WHERE datname = current_database() AND usename = current_user AND backend_xid IS NOT NULL
	AND state = 'active' AND wait_event_type = 'Client' AND query_start < now() - interval '4s' AND query NOT ILIKE 'COPY%'
	AND EXISTS (SELECT FROM pg_locks WHERE pg_locks.pid = pg_stat_activity.pid
		AND relation IN ('show_heads'::regclass, 'jobs'::regclass, 'settings'::regclass) AND mode <> 'AccessShareLock' OFFSET 0)`
