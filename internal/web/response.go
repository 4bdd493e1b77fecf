package web

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/web/squeeze"
	"github.com/usher-cinema/usher/internal/web/stall"
)

// bufferedResponse keeps what a handler writes until the handler has ended, and then compresses it.
// A slow client thus ties up those bytes alone, and not the view, the compressor or a slot of the limiter.
type bufferedResponse struct {
	http.ResponseWriter
	request *http.Request
	status  int
	// body is nil until something is written.
	body *buffer
	// ready takes the place of body. It is compressed already if it is to be, and others share it.
	ready []byte
	// streaming is set for a download that is not kept, and stream from its first byte on.
	streaming bool
	stream    io.Writer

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

func (a *bufferedResponse) WriteHeader(status int) { a.status = cmp.Or(a.status, status) }

func (a *bufferedResponse) Write(part []byte) (int, error) {
	if a.streaming {
		return a.openStream().Write(part)
	}
	if a.body == nil {
		a.body = borrow()
	}
	a.body.bytes = append(a.body.bytes, part...)
	return len(part), nil
}

func (a *bufferedResponse) openStream() io.Writer {
	if a.stream == nil {
		a.stream = a.ResponseWriter
		if a.chooseGzip() {
			a.stream, _ = gzip.NewWriterLevel(a.ResponseWriter, gzip.BestSpeed) // it fails only for a level that does not exist
		}
		a.sendHeader()
	}
	return a.stream
}

// compressible are the beginnings of the media types that are not compressed in themselves.
var compressible = []string{"text/", "image/svg", "application/json", "application/xml", "application/rss", "application/atom"}

// chooseGzip reports whether the body is to be compressed, and if so says it in the header.
func (a *bufferedResponse) chooseGzip() bool {
	header := a.Header()
	mediaType := header.Get("Content-Type")
	if header["Content-Encoding"] != nil || header["Content-Range"] != nil || !squeeze.Accepted(a.request) ||
		!slices.ContainsFunc(compressible, func(prefix string) bool { return strings.HasPrefix(mediaType, prefix) }) {
		return false
	}
	header.Set("Content-Encoding", "gzip")
	delete(header, "Accept-Ranges")
	return true
}

func (a *bufferedResponse) sendHeader() {
	a.ResponseWriter.WriteHeader(cmp.Or(a.status, http.StatusOK))
}

// minCompressed is the size of a body that fits a packet anyway.
const minCompressed = 1 << 10

func (a *bufferedResponse) send() {
	if compressor, compressed := a.stream.(*gzip.Writer); compressed {
		_ = compressor.Close() // it fails only when the visitor has gone
	}
	if a.stream != nil {
		return
	}
	body := a.takeBody()
	a.releaseSlot()
	if len(body) > 0 {
		a.Header().Set("Content-Length", strconv.Itoa(len(body)))
	}
	a.sendHeader()
	stall.Write(a.ResponseWriter, body)
}

// takeBody returns the bytes to send. They are a copy, as a slow client would tie up the whole of a buffer.
func (a *bufferedResponse) takeBody() []byte {
	if a.body == nil {
		return a.ready
	}
	defer a.body.giveBack()
	if len(a.body.bytes) >= minCompressed && a.chooseGzip() {
		a.body.compress()
	}
	return bytes.Clone(a.body.bytes)
}

// buffer is memory that is used again, as pages would otherwise be most of the garbage.
type buffer struct{ bytes []byte }

const maxReused = 512 << 10

var buffers = sync.Pool{New: func() any { return new(buffer) }}

func borrow() *buffer { return buffers.Get().(*buffer) }

func (b *buffer) giveBack() {
	if cap(b.bytes) <= maxReused {
		b.bytes = b.bytes[:0]
		buffers.Put(b)
	}
}

func (b *buffer) compress() {
	other := borrow()
	defer other.giveBack()
	b.bytes, other.bytes = squeeze.AppendPieces(other.bytes, b.bytes), b.bytes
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
func (c *Call) AcquireSlot() { c.response.acquireSlot(false) }

// acquireOrRefuse is AcquireSlot before any work is done, when a visitor can still be turned away.
func (c *Call) acquireOrRefuse() error {
	waiting := &c.response.limiter.waiting
	defer waiting.Add(-1)
	if waiting.Add(1) > maxWaiting || !c.response.acquireSlot(true) {
		c.response.limiter = nil // the refusal does not queue again
		return errBusy
	}
	return nil
}

func (a *bufferedResponse) acquireSlot(mayGiveUp bool) bool {
	if a.hasSlot || a.limiter == nil {
		return true
	}
	select {
	case a.limiter.slots <- struct{}{}: // which spares most requests a timer
		a.hasSlot = true
		return true
	default:
	}
	var giveUp <-chan time.Time
	if mayGiveUp {
		giveUp = time.After(maxWait)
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
