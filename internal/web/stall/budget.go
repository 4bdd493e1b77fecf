// Package stall bounds the memory that clients tie up by standing still: those that send half a request, and those that
// never read the answer. When they hold too much, the one that has kept the server waiting longest is cut off,
// so a crowd of them shuts nobody else out.
package stall

import (
	"io"
	"net/http"
	"sync"
	"time"
)

// overhead is about what a connection costs by itself, in buffers and stack.
const overhead = 16 << 10

// budget is the memory that waiting for clients may take.
type budget struct {
	limit int

	mu   sync.Mutex
	used int
	// The waits are linked through themselves, so that a request allocates nothing here.
	oldest, newest *wait
}

// wait is a read or a write that may block. Its cut makes that fail.
type wait struct {
	cut        func()
	bytes      int
	prev, next *wait
}

// begin charges for a wait that holds so many bytes, until end. One that has begun already begins afresh.
func (b *budget) begin(w *wait, bytes int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.remove(w)
	w.bytes = overhead + bytes
	b.used += w.bytes
	for b.used > b.limit && b.oldest != nil {
		stalled := b.oldest
		b.remove(stalled)
		stalled.cut() // under the lock, so that its request cannot have ended
	}
	if b.newest == nil {
		b.oldest = w
	} else {
		b.newest.next = w
	}
	w.prev, b.newest = b.newest, w
}

func (b *budget) end(w *wait) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.remove(w)
}

func (b *budget) remove(w *wait) {
	if w.bytes == 0 {
		return
	}
	if w.prev == nil {
		b.oldest = w.next
	} else {
		w.prev.next = w.next
	}
	if w.next == nil {
		b.newest = w.prev
	} else {
		w.next.prev = w.prev
	}
	b.used -= w.bytes
	w.bytes, w.prev, w.next = 0, nil, nil
}

const (
	// buffered is how much of an answer net/http takes without waiting for the client.
	buffered = 2 << 10
	// largestPublicBody is what anybody may send. The rest of an upload by staff or a key is not charged for.
	largestPublicBody = 1 << 20
)

// transfers is for the bodies of requests and answers. Memory belongs to the process, and so does this.
var transfers = &budget{limit: 48 << 20}

// expired is a deadline that has passed.
var expired = time.Unix(1, 0)

// Write sends the whole body of an answer. It fails only when the client has gone, and then there is nobody to tell.
func Write(w http.ResponseWriter, body []byte) {
	if len(body) > buffered {
		defer Sending(w, cap(body))()
	}
	_, _ = w.Write(body)
}

// Sending charges for an answer that holds so many bytes until done is called.
func Sending(w http.ResponseWriter, bytes int) (done func()) {
	sending := &wait{cut: func() { _ = http.NewResponseController(w).SetWriteDeadline(expired) }}
	transfers.begin(sending, bytes)
	return func() { transfers.end(sending) }
}

// Receiving returns the request with a body that is charged for while the rest of it is awaited.
func Receiving(w http.ResponseWriter, r *http.Request) *http.Request {
	if r.ContentLength == 0 {
		return r
	}
	b := &body{ReadCloser: r.Body, request: *r} // net/http must still find its own body in the original
	b.reading.cut = func() { _ = http.NewResponseController(w).SetReadDeadline(expired) }
	b.request.Body = b
	return &b.request
}

type body struct {
	io.ReadCloser
	request  http.Request
	reading  wait
	received int
}

func (b *body) Read(into []byte) (int, error) {
	transfers.begin(&b.reading, min(b.received+len(into), largestPublicBody))
	n, err := b.ReadCloser.Read(into)
	transfers.end(&b.reading)
	b.received += n
	return n, err
}
