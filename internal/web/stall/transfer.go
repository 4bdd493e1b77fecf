package stall

import (
	"io"
	"net/http"
	"time"
)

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
