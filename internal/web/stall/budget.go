// Package stall bounds the memory that clients tie up by standing still: those that send half a request, and those that
// never read the answer. When they hold too much, the one that has kept the server waiting longest is cut off,
// so a crowd of them shuts nobody else out.
package stall

import "sync"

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
