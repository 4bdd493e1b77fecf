package sqldb

import (
	"context"
	"errors"
)

// Exec runs one statement in a transaction of its own, and returns how many rows it changed.
func Exec(ctx context.Context, db DB, sql string, args ...any) (changed int64, err error) {
	err = Transact(ctx, db, Write, func(tx Tx) error {
		changed, err = tx.Exec(ctx, sql, args...)
		return err
	})
	return changed, err
}

// ErrRollback rolls back a transaction in which nothing went wrong.
var ErrRollback = errors.New("undo")

// WriteOrRollback is a writing transaction whose work may end in errUndo.
func WriteOrRollback(ctx context.Context, db DB, work func(Tx) error) error {
	if err := Transact(ctx, db, Write, work); !errors.Is(err, ErrRollback) {
		return err
	}
	return nil
}

// ListIn is [sqldb.List] in a transaction of its own, whose mode says how the query is planned.
func ListIn[T any](ctx context.Context, db DB, mode Mode, scan func(Row, *T) error, sql string, args ...any) (found []T, err error) {
	err = Transact(ctx, db, mode, func(tx Tx) error {
		found, err = List(ctx, tx, scan, sql, args...)
		return err
	})
	return found, err
}

// Find has a query planned for its own arguments, since the best index for a title
// that matches one movie is the worst for one that matches most.
func Find[T any](ctx context.Context, db DB, scan func(Row, *T) error, sql string, args []any) ([]T, error) {
	return ListIn(ctx, db, Search, scan, sql, args...)
}
