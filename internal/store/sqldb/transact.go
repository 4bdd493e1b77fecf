package sqldb

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/usher-cinema/usher/fault"
)

const commitTimeout = 10 * time.Second

// Transact runs work in a transaction, and commits if it returns nil.
// A write that may have been committed fails with [fault.OutcomeUnknown].
func Transact(ctx context.Context, db DB, mode Mode, work func(Tx) error) error {
	switch err := transact(ctx, db, mode, work); {
	case !errors.Is(err, ErrUnknownCommit):
		return err
	case mode != Write && fault.CodeOf(err) == "":
		return nil // all has been read, and there was nothing to commit
	default:
		return fault.New(fault.OutcomeUnknown, "the change may or may not have been stored; making it again is safe").Because(err)
	}
}

func transact(ctx context.Context, db DB, mode Mode, work func(Tx) error) error {
	tx, err := db.Begin(ctx, mode)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := work(tx); err != nil {
		return err
	}
	// A caller that hangs up does not leave the outcome unknown, but it must not wait for ever on a dead connection.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), commitTimeout)
	defer cancel()
	return tx.Commit(ctx)
}

// Exec runs one statement in a transaction of its own, and returns how many rows it changed.
func Exec(ctx context.Context, db DB, sql string, args ...any) (int64, error) {
	return InTx(ctx, db, Write, func(tx Tx) (int64, error) { return tx.Exec(ctx, sql, args...) })
}

// Run is Exec for a caller that needs no count.
func Run(ctx context.Context, db DB, sql string, args ...any) error {
	_, err := Exec(ctx, db, sql, args...)
	return err
}

// RunIn is Run within a transaction.
func RunIn(ctx context.Context, tx Tx, sql string, args ...any) error {
	_, err := tx.Exec(ctx, sql, args...)
	return err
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
var ErrRollback = errors.New("rolled back on purpose")

// WriteOrRollback is a writing transaction whose work may end in ErrRollback.
func WriteOrRollback(ctx context.Context, db DB, work func(Tx) error) error {
	if err := Transact(ctx, db, Write, work); !errors.Is(err, ErrRollback) {
		return err
	}
	return nil
}

// WriteMany is [WriteOrRollback] for an import, whose work on its rows between two statements can take many seconds.
// If it runs into somebody else's change, it fails with [fault.Unavailable].
func WriteMany(ctx context.Context, db DB, work func(Tx) error) error {
	err := WriteOrRollback(ctx, db, func(tx Tx) error {
		if sql := db.Dialect().IdleLonger; sql != "" {
			if err := RunIn(ctx, tx, sql); err != nil {
				return err
			}
		}
		return work(tx)
	})
	if !errors.Is(err, fault.OutcomeUnknown) && (errors.Is(err, ErrConflict) || errors.Is(err, ErrContended)) {
		return fault.New(fault.Unavailable, "somebody else was changing the same things, so nothing was stored; try again").Because(err)
	}
	return err
}

// ForEach is [Tx.Pipeline] with a step for each item, so that its round trips do not grow with their number.
func ForEach[T any](ctx context.Context, tx Pipeliner, items []T, step func(T) error) error {
	const atOnce = 500 // each takes a stack
	for some := range slices.Chunk(items, atOnce) {
		steps := make([]func() error, len(some))
		for i, item := range some {
			steps[i] = func() error { return step(item) }
		}
		if err := tx.Pipeline(ctx, steps...); err != nil {
			return err
		}
	}
	return nil
}

// Find is [List] with a query that is planned for its own arguments, since the best index
// for a title that matches one movie is the worst for one that matches most.
func Find[T any](ctx context.Context, db DB, scan func(Row, *T) error, sql string, args []any) ([]T, error) {
	return InTx(ctx, db, Search, func(tx Tx) ([]T, error) { return List(ctx, tx, scan, sql, args...) })
}
