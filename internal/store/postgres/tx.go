package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// byKey suits transactions, whose statements all go by key: each is planned once and not at
// every call, and a plan that was made while a table was small does not go on scanning it.
const byKey = `SELECT set_config('plan_cache_mode', 'force_generic_plan', true),
	set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)`

var openings = map[sqldb.Mode][]string{
	sqldb.Snapshot: {"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", byKey},
	// A server that freezes with locks in hand loses them before those who wait give up.
	sqldb.Write: {"BEGIN ISOLATION LEVEL READ COMMITTED",
		byKey + ", set_config('idle_in_transaction_session_timeout', '4s', true), set_config('lock_timeout', '5s', true)"},
}

type tx struct {
	conn *pgxpool.Conn
	// opening travels with the first statement, which saves a round trip.
	opening []string
}

// Begin implements [sqldb.DB].
func (db *DB) Begin(ctx context.Context, mode sqldb.Mode) (sqldb.Tx, error) {
	conn, err := db.transactions.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	return &tx{conn: conn, opening: openings[mode]}, nil
}

// send runs, in one round trip, whatever queue adds to the batch.
func (t *tx) send(ctx context.Context, queue func(*pgx.Batch)) error {
	var batch pgx.Batch
	for _, sql := range t.opening {
		batch.Queue(sql)
	}
	t.opening = nil
	queue(&batch)
	if batch.Len() == 0 {
		return nil
	}
	return classify(t.conn.SendBatch(ctx, &batch).Close())
}

func (t *tx) Query(ctx context.Context, each func(sqldb.Row) error, sql string, args ...any) error {
	return t.send(ctx, func(batch *pgx.Batch) {
		batch.Queue(sql, args...).Query(func(rows pgx.Rows) error { return forEach(rows, each) })
	})
}

func (t *tx) Exec(ctx context.Context, sql string, args ...any) (int64, error) {
	// A batch cannot carry a script of several statements, so the opening goes first.
	if err := t.send(ctx, func(*pgx.Batch) {}); err != nil {
		return 0, err
	}
	tag, err := t.conn.Exec(ctx, sql, args...)
	return tag.RowsAffected(), classify(err)
}

func (t *tx) Apply(ctx context.Context, sets ...*sqldb.Rows) error {
	return t.send(ctx, func(batch *pgx.Batch) {
		for _, set := range sets {
			if set.Len() == 0 {
				continue
			}
			columns := make([]any, len(set.Columns))
			for i := range columns {
				columns[i] = column{set, i}
			}
			batch.Queue(set.Worded("postgres", func() string { return word(set) }), columns...).
				Exec(func(tag pgconn.CommandTag) error { return set.Check(tag.RowsAffected()) })
		}
	})
}

// column presents one column of a set of rows as an array.
type column struct {
	set   *sqldb.Rows
	index int
}

func (c column) Dimensions() []pgtype.ArrayDimension {
	return []pgtype.ArrayDimension{{Length: int32(c.set.Len()), LowerBound: 1}}
}
func (c column) Index(row int) any { return c.set.Values[row*len(c.set.Columns)+c.index] }
func (c column) IndexType() any    { return c.Index(0) }

func word(set *sqldb.Rows) string {
	arrays := make([]string, len(set.Columns))
	for i := range arrays {
		kind := "bytea"
		switch set.Values[i].(type) {
		case int64:
			kind = "bigint"
		case string:
			kind = "text"
		}
		arrays[i] = fmt.Sprintf("unnest($%d::%s[])", i+1, kind)
	}
	columns, rows := strings.Join(set.Columns, ", "), "SELECT "+strings.Join(arrays, ", ")
	if set.Deletes {
		// The lateral subquery keeps the planner to one index lookup per row.
		return fmt.Sprintf(`DELETE FROM %[1]s WHERE ctid = ANY(ARRAY(SELECT found.ctid FROM (%[3]s) AS gone (%[2]s),
			LATERAL (SELECT ctid FROM %[1]s WHERE (%[2]s) = (gone.%[4]s) OFFSET 0) AS found))`,
			set.Table, columns, rows, strings.Join(set.Columns, ", gone."))
	}
	return fmt.Sprintf("INSERT INTO %s (%s) %s %s", set.Table, columns, rows, set.OnConflict)
}

func (t *tx) Commit(ctx context.Context) error {
	defer t.release()
	if t.opening != nil {
		return nil
	}
	tag, err := t.conn.Exec(ctx, "COMMIT")
	switch {
	case err == nil && tag.String() == "ROLLBACK":
		return errors.New("the transaction had already failed")
	case err == nil, pgconn.SafeToRetry(err):
		return err
	}
	return fmt.Errorf("%w: %w", sqldb.ErrUnknownCommit, err)
}

func (t *tx) Rollback() {
	if t.conn != nil && t.opening == nil {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		// If this fails, the pool closes the connection, which rolls back too.
		_, _ = t.conn.Exec(ctx, "ROLLBACK")
	}
	t.release()
}

func (t *tx) release() {
	if t.conn != nil {
		t.conn.Release()
		t.conn = nil
	}
}
