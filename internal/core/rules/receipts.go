package rules

import (
	"cmp"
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
	// Booking is the number of the booking, party or order that answers it, and otherwise 0.
	Booking int64
	// At is in Unix microseconds.
	At int64
}

// EventNoted records a change or a request's key that has no event of its own. Observers never see it.
const EventNoted booking.EventType = "request.noted"

// ErrMismatch refuses a request whose key was used for another.
var ErrMismatch = fault.New(fault.IdempotencyMismatch, "this idempotency key was first used for a different request")

// Receipt returns that of a request, which is zero if it has not been carried out.
func (s *Stream) Receipt(r Request) Receipt { return s.receipts[r.Key] }

// subject is the booking or the order that a decision answers with. It is zero for any other result.
type subject struct {
	booking, order booking.ID
	// endedForPublic is set if it belongs to a member of the public, and is no longer waiting to be paid for.
	endedForPublic bool
}

func subjectOf[T any](result T) (s subject) {
	switch r := any(result).(type) {
	case *booking.Booking:
		if r != nil {
			return subject{booking: r.ID, endedForPublic: r.Status != booking.Pending && strings.HasPrefix(r.Buyer, names.ReservedRefPrefix)}
		}
	case booking.Entry:
		return subject{booking: r.Booking}
	case *OrderView:
		if r != nil {
			return subject{order: r.ID, endedForPublic: !r.Unpaid() && strings.HasPrefix(r.Buyer, names.ReservedRefPrefix)}
		}
	}
	return s
}

func (s subject) of(e *Event) bool {
	return s != subject{} && (e.Booking == cmp.Or(s.booking, s.order) || s.booking == booking.ID{} && e.Order == s.order)
}

// remember puts the request on the decision's last event if that is about the answer, and so costs no row.
// A key that the engine made up is needed only if the decision took effect, for its result to survive a commit of unknown outcome.
func (s *Stream) remember(request Request, answer subject, since Mark, tookEffect bool) {
	callersKey := request.Fingerprint != [8]byte{}
	var event *Event
	events := s.journal.Events[since.events:]
	switch {
	case len(events) > 0 && answer.of(&events[len(events)-1]):
		event = &events[len(events)-1]
	case len(events) > 0 && events[0].Type == booking.EventWaitlistJoined:
		event = &events[0]
	case answer.endedForPublic && !tookEffect:
		return // or the public could add rows for ever by asking what changes nothing
	case tookEffect && !callersKey && len(events) > 0:
		event = &events[len(events)-1]
	case tookEffect, callersKey:
		event = s.emit(nil, EventNoted, booking.EventDetails{Order: answer.order})
		event.Booking = answer.booking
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

func (s *Stream) remembers(r Receipt) bool {
	return s.now.UnixMicro()-r.At <= KeyLifetime.Microseconds()
}
