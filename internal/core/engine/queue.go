package engine

import (
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/usher-cinema/usher/catalog"
)

const (
	// maxWait bounds the time in the queue.
	maxWait = 10 * time.Second
	// efficientBatch is enough commands to make a commit's fixed cost small.
	efficientBatch = 256
)

var (
	errClosed   = errors.New("the engine is shutting down")
	errFull     = errors.New("the queue is full")
	errTimedOut = errors.New("the command waited too long in the queue")
)

// queue holds the tasks that wait for a lane. A stream is in one lane at a time.
type queue struct {
	mu             sync.Mutex
	arrived        sync.Cond
	urgent, normal []*task
	// diverted has an entry for each stream with a side lane. The limit applies to each
	// by itself, so that a rush on a locked show does not crowd out the others.
	diverted map[catalog.ID][]*task
	limit    int
	// wasShared is set if the last batch had more than one task.
	wasShared, closed bool
}

func newQueue(limit int) *queue {
	q := &queue{diverted: map[catalog.ID][]*task{}, limit: limit}
	q.arrived.L = &q.mu
	return q
}

func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.arrived.Signal()
}

// push needs the mutex.
func (q *queue) push(t *task) error {
	switch {
	case q.closed:
		return notDone(errClosed)
	case !q.hasRoom(q.waiting(), t):
		return notDone(errFull)
	case t.urgent:
		q.urgent = append(q.urgent, t)
	default:
		q.normal = append(q.normal, t)
	}
	q.arrived.Signal()
	return nil
}

func (q *queue) waiting() int { return len(q.urgent) + len(q.normal) }

func (q *queue) hasRoom(waiting int, t *task) bool {
	return waiting < q.limit || t.urgent && waiting < 2*q.limit
}

// take waits for the main lane's next batch. It reports false once the queue is closed and empty.
func (q *queue) take(limit int) (batch []*task, open bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.waiting() == 0 {
		if q.closed {
			return nil, false
		}
		q.arrived.Wait()
	}
	// The scheduler runs whoever was woken last. Under load that would make small batches,
	// so the requests that are ready to run get to join first, for as long as any do. Nothing is waited for.
	for seen := 0; q.wasShared && seen < q.waiting() && q.waiting() < efficientBatch; {
		seen = q.waiting()
		q.mu.Unlock()
		runtime.Gosched()
		q.mu.Lock()
	}
	q.wasShared = q.waiting() > 1
	now := time.Now()
	batch = make([]*task, 0, min(limit, q.waiting()))
	for _, line := range []*[]*task{&q.urgent, &q.normal} {
		n := min(len(*line), limit-len(batch))
		for _, t := range (*line)[:n] {
			waiting, diverted := q.diverted[t.streams[0]]
			switch {
			case !t.claimed.CompareAndSwap(false, true): // its caller has gone
			case diverted && !q.hasRoom(len(waiting), t):
				t.fail(errFull)
			case diverted:
				q.diverted[t.streams[0]] = append(waiting, t)
			default:
				batch = appendUnlessLate(batch, t, now)
			}
		}
		*line = slices.Delete(*line, 0, n)
	}
	return batch, true
}

func appendUnlessLate(batch []*task, t *task, now time.Time) []*task {
	if now.Sub(t.queuedAt) > maxWait {
		t.fail(errTimedOut)
		return batch
	}
	return append(batch, t)
}

// divert puts tasks back at the head of the line, for a side lane that the caller runs or is about to start.
func (q *queue) divert(show catalog.ID, tasks []*task) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.diverted[show] = append(tasks, q.diverted[show]...)
}

// takeDiverted returns a side lane's next batch. With none left, the stream goes back to the main lane.
func (q *queue) takeDiverted(show catalog.ID, limit int) (batch []*task, open bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	waiting := q.diverted[show]
	if len(waiting) == 0 {
		delete(q.diverted, show)
		return nil, false
	}
	if len(waiting) > limit {
		waiting = urgentFirst(waiting)
	}
	n, now := min(len(waiting), limit), time.Now()
	for _, t := range waiting[:n] {
		batch = appendUnlessLate(batch, t, now)
	}
	q.diverted[show] = slices.Delete(waiting, 0, n)
	return batch, true
}

func urgentFirst(tasks []*task) []*task {
	urgent := slices.DeleteFunc(slices.Clone(tasks), func(t *task) bool { return !t.urgent })
	return append(urgent, slices.DeleteFunc(tasks, func(t *task) bool { return t.urgent })...)
}
