package store

import (
	"context"
	"sync"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

type preconditionKey struct{}

type precondition struct {
	check func(context.Context) error
	met   bool
}

// WithPrecondition makes the first write under the context depend on a check, whose error rolls it back.
//
// The check runs just before the commit, and reads the database as others see it. By then the write has locked
// all that it changes, so another edit of the same thing is either there for the check to see, or must wait.
// The check must only read, and never through the engine, whose lanes may be waiting for those locks.
func WithPrecondition(ctx context.Context, check func(context.Context) error) context.Context {
	return context.WithValue(ctx, preconditionKey{}, &precondition{check: check})
}

// WithoutPrecondition is for a write that comes before the one that is meant, such as an entry in a log.
func WithoutPrecondition(ctx context.Context) context.Context {
	return context.WithValue(ctx, preconditionKey{}, nil)
}

// beginConditional lets one such write run at a time. Each needs a second connection for its check, which many would use up.
func (f fenced) beginConditional(ctx context.Context, p *precondition) (sqldb.Tx, error) {
	select {
	case f.conditional <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	release := sync.OnceFunc(func() { <-f.conditional })
	tx, err := f.beginWrite(ctx)
	if err != nil {
		release()
		return nil, err
	}
	return conditionalTx{tx, p, release}, nil
}

type conditionalTx struct {
	sqldb.Tx
	precondition *precondition
	release      func()
}

func (t conditionalTx) Commit(ctx context.Context, last ...*sqldb.Rows) error {
	defer t.Rollback()
	if err := t.Apply(ctx, last...); err != nil {
		return err
	}
	if err := t.precondition.check(WithoutPrecondition(ctx)); err != nil {
		return err
	}
	err := t.Tx.Commit(ctx)
	t.precondition.met = err == nil
	return err
}

func (t conditionalTx) Rollback() {
	t.Tx.Rollback()
	t.release()
}
