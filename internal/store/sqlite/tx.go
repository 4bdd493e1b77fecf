package sqlite

import (
	"context"
	"fmt"
	"strings"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

type tx struct {
	*conn
	ended bool
}

// Pipeline has no round trips to save.
func (t *tx) Pipeline(_ context.Context, steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (t *tx) QueryEach(ctx context.Context, each func(sqldb.Row) error, sql string, lists ...[]int64) error {
	args := make([]any, len(lists))
	for n := range lists[0] {
		for i, list := range lists {
			args[i] = list[n]
		}
		if err := t.Query(ctx, each, sql, args...); err != nil {
			return err
		}
	}
	return nil
}

func (t *tx) Expect(ctx context.Context, condition string, args ...any) error {
	return sqldb.Require(ctx, t, sqldb.ErrStale, []any{new(int64)}, "SELECT 1 WHERE "+condition, args...)
}

// Lock and LimitWaits have nothing to do, since a writer has the whole file.
func (t *tx) Lock(*sqldb.Rows) {}
func (t *tx) LimitWaits()      {}

func (t *tx) Apply(ctx context.Context, sets ...*sqldb.Rows) error {
	for _, set := range sets {
		if set.Locks {
			continue
		}
		var written int64
		for values := set.Values; len(values) > 0; {
			rows := chunk(set, len(values)/len(set.Columns))
			n, err := t.exec(ctx, set.SQL(rows, func() string { return buildSQL(set.Bulk, rows) }), values[:rows*len(set.Columns)])
			if err != nil {
				return fmt.Errorf("write %s: %w", set.Table, err)
			}
			written, values = written+n, values[rows*len(set.Columns):]
		}
		if err := set.Check(written); err != nil {
			return err
		}
	}
	return nil
}

// chunk is how many of the remaining rows go into one statement. Few sizes mean few statements to prepare.
func chunk(set *sqldb.Rows, remaining int) int {
	for _, size := range [...]int{32, 8, 2} {
		if remaining >= size && !set.Deletes {
			return size
		}
	}
	return 1
}

func buildSQL(b *sqldb.Bulk, rows int) string {
	if b.Deletes {
		return fmt.Sprintf("DELETE FROM %s WHERE %s = ?", b.Table, strings.Join(b.Columns, " = ? AND "))
	}
	row := ",(" + strings.Repeat(",?", len(b.Columns))[1:] + ")"
	// Any error rolls the whole transaction back, so OR FAIL spares SQLite a journal per statement.
	return fmt.Sprintf("INSERT OR FAIL INTO %s (%s) VALUES %s %s",
		b.Table, strings.Join(b.Columns, ", "), strings.Repeat(row, rows)[1:], b.OnConflict)
}

func (t *tx) Commit(ctx context.Context, last ...*sqldb.Rows) error {
	if err := t.Apply(ctx, last...); err != nil {
		t.Rollback()
		return err
	}
	if _, err := t.exec(ctx, "COMMIT", nil); err != nil {
		t.Rollback()
		// The log may hold the whole transaction although its sync failed.
		return fmt.Errorf("%w: %w", sqldb.ErrUnknownCommit, err)
	}
	t.ended = true
	t.release()
	return nil
}

func (t *tx) Rollback() {
	if t.ended {
		return
	}
	t.ended = true
	// This fails only where SQLite has already rolled back by itself, as on a full disk.
	_, _ = t.exec(context.Background(), "ROLLBACK", nil)
	t.release()
}
