package engine

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// Task is a command that was submitted.
type Task[T any] struct {
	task
	command Command[T]
	result  T
	// unconfirmed is the result that goes with a commit of unknown outcome. It stands if its receipt turns out to be stored.
	unconfirmed struct {
		result  T
		receipt rules.Receipt
	}
}

// task is the part of a Task that queues and batches see, whatever its type of result.
type task struct {
	decider
	shows []catalog.ID
	// only spares a command on one show the allocation of shows.
	only     [1]catalog.ID
	urgent   bool
	queuedAt time.Time
	// claimed is set by whichever comes first: a lane taking the task, or its caller giving up.
	claimed atomic.Bool
	// maybeStored is set once the task was part of a commit whose outcome is unknown.
	maybeStored bool

	done chan struct{}
	err  error
}

// decider is the Task around a task. Both methods are given the task's shows.
type decider interface {
	decide([]*rules.Show)
	keepUnconfirmed([]*rules.Show)
}

func newTask[T any](e *Engine, c Command[T]) *Task[T] {
	if c.Request == (rules.Request{}) {
		// With a key of its own, a command can be run again after a commit whose outcome is unknown.
		binary.BigEndian.PutUint64(c.Request.Key[copy(c.Request.Key[:], e.keyPrefix[:]):], e.keyCount.Add(1))
	}
	t := &Task[T]{command: c, task: task{shows: c.Shows, urgent: c.Urgent, queuedAt: time.Now(), done: make(chan struct{})}}
	t.decider = t
	if c.DecideAll == nil {
		t.only[0] = c.Show
		t.shows = t.only[:]
	}
	return t
}

func (t *task) onOneShow() bool {
	return len(t.shows) > 0 && slices.Min(t.shows) == slices.Max(t.shows)
}

func (t *Task[T]) decide(shows []*rules.Show) {
	c := &t.command
	decide := func() (T, error) {
		if c.DecideAll != nil {
			return c.DecideAll(shows)
		}
		return c.Decide(shows[0])
	}
	switch first := &t.unconfirmed; {
	case c.ReadOnly:
		t.result, t.err = rules.Try(shows, decide)
	case first.receipt != rules.Receipt{} && first.receipt == shows[0].Receipt(c.Request):
		// A replay would give the booking as others have changed it since, which no single moment of the request could explain.
		t.result, t.err = first.result, nil
	default:
		t.result, t.err = rules.Decide(shows, c.Request, decide, c.Replay)
	}
}

func (t *Task[T]) keepUnconfirmed(shows []*rules.Show) {
	request := t.command.Request
	hasKey := func(e rules.Event) bool { return e.Request == request }
	if t.err == nil && len(shows) > 0 && slices.ContainsFunc(shows[0].Journal().Events, hasKey) {
		t.unconfirmed.result, t.unconfirmed.receipt = t.result, shows[0].Receipt(request)
	}
}

// Wait returns the result. A caller that gives up never cancels a commit that others share.
func (t *Task[T]) Wait(ctx context.Context) (result T, err error) {
	select {
	case <-t.done:
		return t.outcome()
	case <-ctx.Done():
	}
	select {
	case <-t.done: // with both ready, the choice above is random
		return t.outcome()
	default:
	}
	if t.claimed.CompareAndSwap(false, true) {
		return result, notDone(ctx.Err())
	}
	return result, maybeDone(ctx.Err())
}

// outcome is a result or an error, and never both.
func (t *Task[T]) outcome() (result T, err error) {
	if t.err != nil {
		return result, t.err
	}
	return t.result, nil
}

func (t *task) refuse(err error) {
	t.err = err
	close(t.done)
}

// fail answers that storage failed, and whether the command may have had its effect all the same.
func (t *task) fail(cause error) {
	if t.maybeStored {
		t.refuse(maybeDone(cause))
	} else {
		t.refuse(notDone(cause))
	}
}

func notDone(cause error) error {
	return fault.New(fault.Unavailable, "the request could not be handled just now, and had no effect; try again").Because(cause)
}

func maybeDone(cause error) error {
	return fault.New(fault.OutcomeUnknown,
		"the request may have had its effect; repeat it with the same idempotency key to find out").Because(cause)
}

// After is for the error of a command that follows a commit in the same request. There [fault.Unavailable]
// would be untrue, so that becomes an internal error which says what is done. Others pass as they are.
func After(done string, err error) error {
	if e, ok := errors.AsType[*fault.Error](err); ok && e.Code == fault.Unavailable {
		return fmt.Errorf("%s, but what followed failed: %w", done, e.Cause)
	}
	return err
}
