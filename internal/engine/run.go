package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// batchTimeout bounds a batch, with all of its retries.
const batchTimeout = 12 * time.Second

// run answers tasks, except those whose shows another server has locked, which it returns.
func (e *Engine) run(tasks []*Task, lock store.Lock) (locked map[catalog.ID][]*Task) {
	if len(tasks) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), batchTimeout)
	defer cancel()
	b := &batch{Engine: e, lock: lock}
	if err := b.resolve(ctx, tasks, 3); err != nil {
		e.Logger.Error("a batch could not be stored", "error", err)
	}
	return b.locked
}

// resolve tries tasks together a few times, and then in halves, so that one command or
// one damaged show cannot spoil the rest. It returns an error that some task was failed with.
func (b *batch) resolve(ctx context.Context, tasks []*Task, tries int) (err error) {
	b.tasks = tasks
	for try := 0; try < tries && ctx.Err() == nil; try++ {
		if err = b.try(ctx); err == nil {
			return nil
		}
		if errors.Is(err, sqldb.ErrUnknownCommit) {
			// The next try takes the locks, which waits out that commit, and then finds the tasks' keys or does not.
			for _, t := range b.tasks {
				t.inDoubt = true
			}
		}
	}
	err = errors.Join(err, ctx.Err())
	if tasks = slices.Clone(b.tasks); len(tasks) > 1 && ctx.Err() == nil {
		half := len(tasks) / 2
		first, second := b.resolve(ctx, tasks[:half], 1), b.resolve(ctx, tasks[half:], 1)
		if first != nil {
			return first
		}
		return second
	}
	for _, t := range tasks {
		t.fail(err)
	}
	return err
}
