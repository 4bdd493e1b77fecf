package web

import (
	"cmp"
	"io"
	"net/http"
	"runtime"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/web/stall"
)

// bufferedResponse keeps what a handler writes, compressed, until the handler has ended.
// A slow client thus ties up those bytes alone, and not the view, the compressor or a slot of the limiter.
type bufferedResponse struct {
	http.ResponseWriter
	status    int
	body      []byte
	streaming bool

	limiter *limiter
	hasSlot bool
}

// Stream is for a download that is too large to keep. What is written to it goes out at once.
func (c *Call) Stream() io.Writer {
	c.response.releaseSlot()
	c.response.streaming = true
	return c.W
}

func (a *bufferedResponse) Unwrap() http.ResponseWriter { return a.ResponseWriter }

func (a *bufferedResponse) WriteHeader(status int) {
	if a.streaming {
		a.ResponseWriter.WriteHeader(status)
	}
	a.status = cmp.Or(a.status, status)
}

func (a *bufferedResponse) Write(part []byte) (int, error) {
	if a.streaming {
		return a.ResponseWriter.Write(part)
	}
	a.body = append(a.body, part...)
	return len(part), nil
}

func (a *bufferedResponse) send() {
	a.releaseSlot()
	if a.streaming {
		return
	}
	if len(a.body) > 0 {
		a.Header().Set("Content-Length", strconv.Itoa(len(a.body)))
	}
	a.ResponseWriter.WriteHeader(cmp.Or(a.status, http.StatusOK))
	stall.Write(a.ResponseWriter, a.body)
}

const (
	maxWaiting = 5000
	maxWait    = time.Minute
)

var errBusy = func() *fault.Error {
	busy := fault.New(fault.Unavailable, "we are very busy: please try again in a moment")
	busy.RetryAfter = 5 * time.Second
	return busy
}()

// limiter is a semaphore that lets a few of a route's pages be rendered at once. Rendering takes many times the memory
// of waiting, and more at once would be no faster. Each route has its own, so that a slow one delays no other.
type limiter struct {
	slots   chan struct{}
	waiting atomic.Int64
}

func newLimiter() *limiter { return &limiter{slots: make(chan struct{}, 8*runtime.GOMAXPROCS(0))} }

// AcquireSlot waits until the page may be rendered. Render and Send do this, so only a handler that builds a large view after
// a POST needs to call it. It refuses nobody, since the POST has had its effect.
func (c *Call) AcquireSlot() { c.response.acquireSlot(nil) }

// acquireOrRefuse is AcquireSlot before any work is done, when a visitor can still be turned away.
func (c *Call) acquireOrRefuse() error {
	waiting := &c.response.limiter.waiting
	defer waiting.Add(-1)
	if waiting.Add(1) > maxWaiting || !c.response.acquireSlot(time.After(maxWait)) {
		c.response.limiter = nil // the refusal does not queue again
		return errBusy
	}
	return nil
}

func (a *bufferedResponse) acquireSlot(giveUp <-chan time.Time) bool {
	if a.hasSlot || a.limiter == nil {
		return true
	}
	select {
	case a.limiter.slots <- struct{}{}:
		a.hasSlot = true
	case <-giveUp:
	}
	return a.hasSlot
}

func (a *bufferedResponse) releaseSlot() {
	if a.hasSlot {
		<-a.limiter.slots
	}
	a.hasSlot, a.limiter = false, nil
}
