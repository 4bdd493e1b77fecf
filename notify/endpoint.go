package notify

import "fmt"

// Remote is an observer that delivers everything to one endpoint, which can ask to hear no more.
//
// After an error that wraps [ErrGone] it is disabled on every server: what it is still owed is given up, and no further
// work is stored for it. It is enabled again in the office, by a retry of one of its deliveries, or by starting with another endpoint.
type Remote interface {
	Observer
	// Endpoint tells one endpoint from another. It is stored, so it must hold no secret.
	Endpoint() string
}

// ErrGone is the error of a [Remote] whose endpoint wants no more events. It wraps [ErrUndeliverable].
var ErrGone = fmt.Errorf("%w, and the endpoint is disabled", ErrUndeliverable)
