package sqldb

import (
	"context"
	"errors"
)

// Exec runs one statement in a transaction of its own, and returns how many rows it changed.
func Exec(ctx context.Context, db DB, sql string, args ...any) (int64, error) {
	return InTx(ctx, db, Write, func(tx Tx) (int64, error) { return tx.Exec(ctx, sql, args...) })
}

// InTx is [Transact] for work that has a result.
func InTx[T any](ctx context.Context, db DB, mode Mode, work func(Tx) (T, error)) (result T, err error) {
	err = Transact(ctx, db, mode, func(tx Tx) error {
		result, err = work(tx)
		return err
	})
	return result, err
}

// ErrRollback rolls back a transaction in which nothing went wrong.
var ErrRollback = errors.New("undo")

// WriteOrRollback is a writing transaction whose work may end in ErrRollback.
func WriteOrRollback(ctx context.Context, db DB, work func(Tx) error) error {
	if err := Transact(ctx, db, Write, work); !errors.Is(err, ErrRollback) {
		return err
	}
	return nil
}

// Find is [List] with a query that is planned for its own arguments, since the best index
// for a title that matches one movie is the worst for one that matches most.
func Find[T any](ctx context.Context, db DB, scan func(Row, *T) error, sql string, args []any) ([]T, error) {
	return InTx(ctx, db, Search, func(tx Tx) ([]T, error) { return List(ctx, tx, scan, sql, args...) })
}
