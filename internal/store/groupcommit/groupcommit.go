// Package groupcommit lets the callers of a small write share one transaction, as the engine does for sales.
package groupcommit

import (
	"context"
	"errors"
	"time"
)

// gap follows a write that was shared, so that the next gathers more. A lone caller never waits for it.
const gap = 10 * time.Millisecond

// Group runs one write at a time, on the goroutine of one of its callers.
type Group[T any] struct {
	write func(context.Context, []T) error
	// calls has no buffer: its senders are those who wait. turn is full during a write and its gap.
	calls chan call[T]
	turn  chan struct{}
}

type call[T any] struct {
	item    T
	outcome chan error
}

// New returns the group of those who call write.
func New[T any](write func(context.Context, []T) error) *Group[T] {
	return &Group[T]{write, make(chan call[T]), make(chan struct{}, 1)}
}

// errLeft tells the others that the caller who wrote for them has given up.
var errLeft = errors.New("the write was abandoned")

// Do returns the outcome of a write that had the item, and began after the call. Writing an item twice must do no harm.
func (g *Group[T]) Do(ctx context.Context, item T) error {
	for own := (call[T]{item, make(chan error, 1)}); ; {
		select {
		case g.turn <- struct{}{}:
			return g.lead(ctx, item)
		case g.calls <- own:
		case <-ctx.Done():
			return ctx.Err()
		}
		select {
		case err := <-own.outcome:
			if !errors.Is(err, errLeft) {
				return err
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (g *Group[T]) lead(ctx context.Context, own T) error {
	const most = 1000
	items, others := []T{own}, []call[T](nil)
	for more := true; more && len(items) < most; {
		select {
		case c := <-g.calls:
			items, others = append(items, c.item), append(others, c)
		default:
			more = false
		}
	}
	outcome := errLeft // which stays after a panic
	defer func() {
		for _, c := range others {
			c.outcome <- outcome
		}
		if others == nil {
			<-g.turn
		} else {
			time.AfterFunc(gap, func() { <-g.turn })
		}
	}()
	err := g.write(ctx, items)
	if err == nil || ctx.Err() == nil {
		outcome = err
	}
	return err
}
