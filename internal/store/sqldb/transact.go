package sqldb

import (
	"context"
	"errors"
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
