package testengine

import (
	"context"
	"sync"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// Stall keeps a show's lane busy with a look at it, so that commands gather in the queue until resume is called.
func Stall(e *engine.Engine, show catalog.ID) (resume func()) {
	stalled, resumed := make(chan struct{}), make(chan struct{})
	stall := sync.OnceFunc(func() {
		close(stalled)
		<-resumed
	})
	engine.Submit(context.Background(), e, engine.Command[struct{}]{Show: show, Decide: engine.NoResult(func(*rules.Show) error {
		stall()
		return nil
	})})
	<-stalled
	return sync.OnceFunc(func() { close(resumed) })
}

// Together makes calls, each of which gives the engine one command, share a batch.
// They join the queue in order while a show is stalled, so they must be for its lane.
func Together(ctx context.Context, e *engine.Engine, show catalog.ID, calls ...func(context.Context)) {
	resume := Stall(e, show)
	var running sync.WaitGroup
	for _, call := range calls {
		queued := make(chan struct{})
		signal := sync.OnceFunc(func() { close(queued) })
		running.Go(func() {
			defer signal()
			call(watched{ctx, signal})
		})
		<-queued
	}
	resume()
	running.Wait()
}

// watched signals when its caller begins to wait, which is once the command is in the queue.
type watched struct {
	context.Context
	waiting func()
}

func (w watched) Done() <-chan struct{} {
	w.waiting()
	return w.Context.Done()
}
