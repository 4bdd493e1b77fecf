package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/salestore"
)

// commandsAtOnce bounds what one caller adds to a batch that buyers are in too.
const commandsAtOnce = 256

// SubmitAll runs a command for each item, in any order, and returns the tasks for their results. Some hundreds at a
// time share one batch in each lane, and one more for those on several streams. Each succeeds or fails by itself.
func SubmitAll[I, T any](ctx context.Context, e *Engine, items []I, command func(I) Command[T]) []*Task[T] {
	all := make([]*Task[T], 0, len(items))
	for some := range slices.Chunk(items, commandsAtOnce) {
		tasks := make([]*task, len(some))
		for i, item := range some {
			t := newTask(e, command(item))
			all, tasks[i] = append(all, t), &t.task
		}
		e.runAll(ctx, tasks)
	}
	return all
}

// runAll returns once the tasks are answered, or the caller has given up.
func (e *Engine) runAll(ctx context.Context, tasks []*task) {
	byQueue := map[*queue][]*task{}
	var wide []*task
	for _, t := range tasks {
		if t.onOneStream() {
			q := e.queueOf(t.streams[0])
			byQueue[q] = append(byQueue[q], t)
		} else {
			wide = append(wide, t)
		}
	}
	for q, its := range byQueue {
		q.addAll(its)
	}
	for {
		if wide != nil {
			e.runAlone(ctx, wide...)
		}
		for _, t := range tasks {
			select {
			case <-t.done:
			case <-ctx.Done():
				return
			}
		}
		wide = nil
		for _, t := range tasks {
			if t.widen() {
				wide = append(wide, t)
			}
		}
		if wide == nil {
			return
		}
	}
}

// addAll lets the lane see none of the tasks before the last, and refuses those that it cannot take.
func (q *queue) addAll(tasks []*task) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, t := range tasks {
		if err := q.push(t); err != nil {
			t.refuse(err)
		}
	}
}

func (q *queue) add(t *task) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.push(t)
}

// runAlone answers tasks whose streams need not share a lane. It commits by itself, as another server would, and the lanes catch up.
func (e *Engine) runAlone(ctx context.Context, tasks ...*task) {
	failure := errTimedOut
	select {
	case e.longWaits <- struct{}{}:
		defer func() { <-e.longWaits }()
		(&batch{Engine: e, lock: salestore.Wait}).run(slices.Clone(tasks))
		return
	case <-time.After(maxWait):
	case <-ctx.Done():
		failure = ctx.Err()
	}
	for _, t := range tasks {
		t.fail(failure)
	}
}

// ExpireHolds expires the lapsed holds of idle shows, so that searches and observers keep up.
// No promise depends on it: every decision first expires those of its own shows.
func (e *Engine) ExpireHolds(ctx context.Context) error {
	nothing := NoResult(func(*rules.Show) error { return nil })
	visit := func(id int64) Command[struct{}] { return Command[struct{}]{Show: catalog.ID(id), Decide: nothing} }
	for {
		shows, err := e.store.ShowsWithExpiredHolds(ctx, e.Now().Truncate(time.Millisecond), commandsAtOnce)
		for _, t := range SubmitAll(ctx, e, shows, visit) {
			_, failure := t.Wait(ctx)
			err = cmp.Or(err, failure)
		}
		if err != nil || len(shows) < commandsAtOnce {
			return err
		}
	}
}
