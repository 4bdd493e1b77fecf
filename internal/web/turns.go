package web

import (
	"runtime"
	"sync/atomic"
	"time"

	"github.com/usher-cinema/usher/fault"
)

const (
	maxWaiting = 5000
	maxWait    = time.Minute
)

var errBusy = &fault.Error{Code: fault.Unavailable, RetryAfter: 5 * time.Second, Message: "we are very busy: please try again in a moment"}

// turns lets a few of a route's pages be made at once. Making one takes many times the memory of waiting to,
// and more at once would be no faster. Each route has its own, so that a slow one delays no other.
type turns struct {
	taken   chan struct{}
	waiting atomic.Int64
}

func newTurns() *turns { return &turns{taken: make(chan struct{}, 8*runtime.GOMAXPROCS(0))} }

// AwaitTurn waits until the page may be made. Answering does this, so only a handler that builds a large view after
// a POST needs to call it. It refuses nobody, since the POST has had its effect.
func (c *Call) AwaitTurn() { c.answer.awaitTurn(nil) }

// queue is AwaitTurn before any work is done, when a visitor can still be turned away.
func (c *Call) queue() error {
	waiting := &c.answer.turns.waiting
	defer waiting.Add(-1)
	if waiting.Add(1) > maxWaiting || !c.answer.awaitTurn(time.After(maxWait)) {
		c.answer.turns = nil // the refusal does not queue again
		return errBusy
	}
	return nil
}

func (a *answer) awaitTurn(giveUp <-chan time.Time) bool {
	if a.hasTurn || a.turns == nil {
		return true
	}
	select {
	case a.turns.taken <- struct{}{}:
		a.hasTurn = true
	case <-giveUp:
	}
	return a.hasTurn
}

func (a *answer) endTurn() {
	if a.hasTurn {
		<-a.turns.taken
	}
	a.hasTurn, a.turns = false, nil
}
