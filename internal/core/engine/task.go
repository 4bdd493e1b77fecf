package engine

import (
	"cmp"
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
	"github.com/usher-cinema/usher/internal/store/showstore"
)

// Task is a command that was submitted.
type Task[T any] struct {
	task
	engine  *Engine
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
	streams []catalog.ID
	// only spares a command on one stream the allocation of streams.
	only     [1]catalog.ID
	urgent   bool
	readOnly bool
	queuedAt time.Time
	// claimed is set by whichever comes first: a lane taking the task, or its caller giving up.
	claimed atomic.Bool
	// maybeStored is set once the task was part of a commit whose outcome is unknown.
	maybeStored bool

	done chan struct{}
	err  error
}

// decider is the Task around a task. Both methods are given the task's streams.
type decider interface {
	decide([]*rules.Stream)
	keepUnconfirmed([]*rules.Stream)
}

func newTask[T any](e *Engine, c Command[T]) *Task[T] {
	if c.Request == (rules.Request{}) {
		// With a key of its own, a command can be run again after a commit whose outcome is unknown.
		binary.BigEndian.PutUint64(c.Request.Key[copy(c.Request.Key[:], e.keyPrefix[:]):], e.keyCount.Add(1))
	}
	t := &Task[T]{engine: e, command: c}
	t.task = task{streams: c.Shows, urgent: c.Urgent, readOnly: c.ReadOnly, queuedAt: time.Now(), done: make(chan struct{})}
	t.decider = t
	if c.DecideAll == nil {
		t.only[0] = cmp.Or(c.Show, c.Stream)
		t.streams = append(t.only[:], c.Shows...)
	}
	return t
}

func (t *task) onOneStream() bool {
	return len(t.streams) > 0 && slices.Min(t.streams) == slices.Max(t.streams)
}

func (t *Task[T]) decide(streams []*rules.Stream) {
	c := &t.command
	decide := func() (T, error) { return c.run(streams) }
	switch first := &t.unconfirmed; {
	case c.ReadOnly:
		t.result, t.err = rules.Try(streams, decide)
	case first.receipt != rules.Receipt{} && first.receipt == streams[0].Receipt(c.Request):
		// A replay would give the booking as others have changed it since, which no single moment of the request could explain.
		t.result, t.err = first.result, nil
	default:
		t.result, t.err = rules.Decide(streams, c.Request, decide, c.Replay)
	}
}

func (c *Command[T]) run(streams []*rules.Stream) (none T, _ error) {
	if c.DecideIn != nil {
		return c.DecideIn(streams[0])
	}
	for _, stream := range streams[:max(len(c.Shows), min(1, len(streams)))] {
		if stream.AsShow() == nil {
			return none, showstore.NoShow(stream.StreamID)
		}
	}
	if c.Decide != nil {
		return c.Decide(streams[0].AsShow())
	}
	shows := make([]*rules.Show, len(c.Shows))
	for i := range shows {
		shows[i] = streams[i].AsShow()
	}
	return c.DecideAll(shows)
}

// widen reports whether the task has asked for more streams, and if so readies it to run again with them.
func (t *task) widen() bool {
	more, asked := errors.AsType[*rules.MoreStreams](t.err)
	if asked {
		t.streams = slices.Concat(t.streams, slices.Compact(slices.Sorted(slices.Values(more.IDs))))
		t.err, t.done = nil, make(chan struct{})
	}
	return asked
}

func (t *Task[T]) keepUnconfirmed(streams []*rules.Stream) {
	request := t.command.Request
	hasKey := func(e rules.Event) bool { return e.Request == request }
	if t.err == nil && len(streams) > 0 && slices.ContainsFunc(streams[0].Journal().Events, hasKey) {
		t.unconfirmed.result, t.unconfirmed.receipt = t.result, streams[0].Receipt(request)
	}
}

// Wait returns the result. A caller that gives up never cancels a commit that others share.
func (t *Task[T]) Wait(ctx context.Context) (result T, err error) {
	select {
	case <-t.done:
	case <-ctx.Done():
		select {
		case <-t.done: // with both ready, the choice above is random
		default:
			if t.claimed.CompareAndSwap(false, true) {
				return result, notDone(ctx.Err())
			}
			return result, maybeDone(ctx.Err())
		}
	}
	for t.widen() {
		t.engine.runAlone(ctx, &t.task)
	}
	return t.outcome()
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
