package engine

import (
	"time"
)

// Answered reports whether Wait would return the task's answer at once.
func (t *task) Answered() bool {
	select {
	case <-t.done:
		return true
	default:
		return false
	}
}

// Overstay makes a task that is still in the queue seem to have been there for longer than it may.
func (t *task) Overstay() { t.queuedAt = t.queuedAt.Add(-maxWait - time.Second) }

// AwaitClosing returns once Close has closed every queue. The main lanes must be busy, so that they miss no signal.
func (e *Engine) AwaitClosing() {
	for _, q := range e.queues {
		q.mu.Lock()
		for !q.closed {
			q.arrived.Wait()
		}
		q.mu.Unlock()
	}
}
