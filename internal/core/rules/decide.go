package rules

import (
	"fmt"
	"maps"
	"runtime/debug"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Decision applies a rule to a show. It may run more than once.
//
// An error with no booking undoes whatever the decision did. An error that comes with
// a booking keeps it: that is how money is recorded although the answer is a refusal.
type Decision func(*Show) (*booking.Booking, error)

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
	// Booking is the number of the booking or party that answers it. Without one or a Replay, a retry is decided anew.
	Booking int64
	// At is in Unix microseconds.
	At int64
}

// EventNoted records a change or a request's key that has no event of its own. Observers never see it.
const EventNoted booking.EventType = "request.noted"

// ErrMismatch refuses a request whose key was used for another.
var ErrMismatch = fault.New(fault.IdempotencyMismatch, "this idempotency key was first used for a different request")

// Replay answers a request that was carried out before, given the booking or party that it was about.
type Replay func(*Show, booking.ID) (*booking.Booking, error)

// Decide runs a decision, unless the request was carried out before. Then replay
// answers or, if that is nil, the answer is the request's booking as it now stands.
func (s *Show) Decide(request Request, decide Decision, replay Replay) (*booking.Booking, error) {
	receipt, seen := s.receipts[request.Key]
	seen = seen && s.remembers(receipt)
	switch {
	case seen && receipt.Fingerprint != request.Fingerprint:
		return nil, ErrMismatch
	case seen && replay != nil:
		return replay(s, booking.ID{Show: s.ID, Number: receipt.Booking})
	case seen && receipt.Booking != 0:
		return s.Booking(booking.ID{Show: s.ID, Number: receipt.Booking})
	}
	mark := s.Mark()
	b, err := Contain(func() (*booking.Booking, error) { return decide(s) })
	switch {
	case err != nil && b == nil:
		s.Undo(mark)
	case !seen:
		answer := b
		if err != nil {
			answer = nil
		}
		s.remember(request, answer, mark)
	}
	s.makeOffers()
	return b, err
}

// Receipt returns that of a request, which is zero if it has not been carried out.
func (s *Show) Receipt(r Request) Receipt { return s.receipts[r.Key] }

// Contain keeps a panic in a policy from failing more than the work that called it.
func Contain[T any](work func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}

// remember puts the request on the decision's last event if that is about the answer, and so costs no row.
func (s *Show) remember(request Request, answer *booking.Booking, since Mark) {
	var event *Event
	events := s.journal.Events[since.events:]
	switch {
	case answer != nil && len(events) > 0 && events[len(events)-1].Booking == answer.ID:
		event = &events[len(events)-1]
	case len(events) > 0 && events[0].Type == booking.EventWaitlistJoined:
		event = &events[0]
	case answer != nil && answer.Status != booking.Pending && strings.HasPrefix(answer.Buyer, names.ReservedRefPrefix):
		return // or the public could add rows for ever by asking what changes nothing
	case request.Fingerprint != [8]byte{}:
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
