package rules

import (
	"maps"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/names"
)

// KeyLifetime is how long an idempotency key is remembered.
const KeyLifetime = 7 * 24 * time.Hour

// Key is the digest of an idempotency key together with its caller and buyer.
type Key [16]byte

// Request identifies a write, so that it has one effect however often it is decided.
type Request struct {
	Key Key
	// Fingerprint is the digest of what was asked. It is zero where the engine made the key up.
	Fingerprint [8]byte
}

// Receipt remembers a request that was carried out.
type Receipt struct {
	Request
	// Booking is the number of the booking or party that answers it. It is 0 if the request was about neither.
	Booking int64
	// At is in Unix microseconds.
	At int64
}

// EventNoted records a change or a request's key that has no event of its own. Observers never see it.
const EventNoted booking.EventType = "request.noted"

// ErrMismatch refuses a request whose key was used for another.
var ErrMismatch = fault.New(fault.IdempotencyMismatch, "this idempotency key was first used for a different request")

// Receipt returns that of a request, which is zero if it has not been carried out.
func (s *Show) Receipt(r Request) Receipt { return s.receipts[r.Key] }

// remember puts the request on the decision's last event if that is about the answer, and so costs no row.
// A key that the engine made up is needed only if the decision took effect, for its result to survive a commit of unknown outcome.
func (s *Show) remember(request Request, answer *booking.Booking, since Mark, tookEffect bool) {
	callersKey := request.Fingerprint != [8]byte{}
	var event *Event
	events := s.journal.Events[since.events:]
	switch {
	case answer != nil && len(events) > 0 && events[len(events)-1].Booking == answer.ID:
		event = &events[len(events)-1]
	case len(events) > 0 && events[0].Type == booking.EventWaitlistJoined:
		event = &events[0]
	case answer != nil && answer.Status != booking.Pending && strings.HasPrefix(answer.Buyer, names.ReservedRefPrefix):
		return // or the public could add rows for ever by asking what changes nothing
	case tookEffect && !callersKey && len(events) > 0:
		event = &events[len(events)-1]
	case tookEffect, callersKey:
		event = s.emit(answer, EventNoted, booking.EventDetails{})
	default:
		return
	}
	event.Request = request
	s.receipts[request.Key] = Receipt{request, event.Subject(), s.now.UnixMicro()}

	const sweepEvery = 1 << 14
	if len(s.receipts)%sweepEvery == 0 {
		maps.DeleteFunc(s.receipts, func(_ Key, r Receipt) bool { return !s.remembers(r) })
	}
}

func (s *Show) remembers(r Receipt) bool { return s.now.UnixMicro()-r.At <= KeyLifetime.Microseconds() }
