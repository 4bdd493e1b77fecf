package postgres

import (
	"cmp"
	"context"
	"iter"
	"slices"
)

// Pipeline makes a coroutine of each step, which pauses whenever it has queued a statement. Once all have paused
// or ended, their statements are sent. Only one runs at a time, so they can share memory as plain calls would.
func (t *tx) Pipeline(ctx context.Context, steps ...func() error) error {
	if len(steps) == 1 {
		return steps[0]()
	}
	outer := t.await // of the step that this pipeline is part of, if any
	defer func() { t.await = outer }()

	var sent error
	failures := make([]error, len(steps))
	running := make([]func() (struct{}, bool), len(steps))
	for i, step := range steps {
		resume, stop := iter.Pull(func(pause func(struct{}) bool) {
			var await func() error
			await = func() error {
				if !pause(struct{}{}) {
					return context.Canceled // another step has panicked
				}
				t.await = await
				return sent
			}
			t.await = await
			failures[i] = step()
		})
		defer stop()
		running[i] = resume
	}
	for {
		running = slices.DeleteFunc(running, func(resume func() (struct{}, bool)) bool {
			_, paused := resume()
			return !paused
		})
		if len(running) == 0 {
			return cmp.Or(failures...)
		}
		t.await = outer
		sent = t.flush(ctx)
	}
}
