package engine

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
)

// Task is a command that was submitted.
type Task struct {
	Command
	// across is set, in place of Decide, for a task about two shows.
	across   *Across
	queuedAt time.Time
	// claimed is set by whichever comes first: a lane taking the task, or its caller giving up.
	claimed atomic.Bool
	// inDoubt is set once the task was part of a commit whose outcome is unknown.
	inDoubt bool
	// ifStored is the answer that goes with that commit.
	ifStored doubtedAnswer

	done    chan struct{}
	booking *booking.Booking
	err     error
}

// Wait returns the answer. A caller that gives up never cancels a commit that others share.
func (t *Task) Wait(ctx context.Context) (*booking.Booking, error) {
	select {
	case <-t.done:
		return t.booking, t.err
	case <-ctx.Done():
	}
	select {
	case <-t.done: // with both ready, the choice above is random
		return t.booking, t.err
	default:
	}
	if t.claimed.CompareAndSwap(false, true) {
		return nil, notDone(ctx.Err())
	}
	return nil, maybeDone(ctx.Err())
}

func (t *Task) refuse(err error) {
	t.booking, t.err = nil, err
	close(t.done)
}

// fail answers that storage failed, and whether the command may have had its effect all the same.
func (t *Task) fail(cause error) {
	if t.inDoubt {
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
