package rules

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/usher-cinema/usher/booking"
)

// Decide runs a decision about shows. An error undoes its changes to all of them, unless it comes from [CommitThenRefuse].
//
// The first show remembers the request. If that was carried out before, replay answers in
// place of the decision or, if that is nil, the answer is the request's booking as it now stands.
func Decide[T any](shows []*Show, request Request, decide func() (T, error), replay func(*Show, booking.ID) (T, error)) (T, error) {
	if len(shows) == 0 {
		return CatchPanic(decide)
	}
	var none T
	first := shows[0]
	receipt, seen := first.receipts[request.Key]
	seen = seen && first.remembers(receipt)
	switch subject := (booking.ID{Show: first.ID, Number: receipt.Booking}); {
	case seen && receipt.Fingerprint != request.Fingerprint:
		return none, ErrMismatch
	case seen && replay != nil:
		return replay(first, subject)
	case seen && receipt.Booking != 0:
		return replayBooking[T](first, subject)
	}
	marks := markAll(make([]Mark, 0, 1), shows)
	result, err := CatchPanic(decide)
	if refusal, ok := errors.AsType[*committedError](err); ok {
		result, err = none, refusal.error
	} else if err != nil {
		undoAll(shows, marks)
		return none, err
	}
	if !seen {
		first.remember(request, bookingOf(result), marks[0], err == nil && anyChanged(shows, marks))
	}
	for _, show := range shows {
		show.makeOffers()
	}
	return result, err
}

// Try runs a decision for its result alone, and undoes whatever it changes.
func Try[T any](shows []*Show, decide func() (T, error)) (T, error) {
	marks := markAll(make([]Mark, 0, 1), shows)
	result, err := CatchPanic(decide)
	undoAll(shows, marks)
	return result, err
}

func markAll(marks []Mark, shows []*Show) []Mark {
	for _, show := range shows {
		marks = append(marks, show.Mark())
	}
	return marks
}

func anyChanged(shows []*Show, since []Mark) bool {
	for i, show := range shows {
		if show.Version != since[i].Head.Version {
			return true
		}
	}
	return false
}

func undoAll(shows []*Show, marks []Mark) {
	for i, show := range shows {
		show.Undo(marks[i])
		show.makeOffers()
	}
}

// CommitThenRefuse has a decision's changes stored although its caller gets this error,
// as when money arrives that buys nothing. It returns nil for nil.
func CommitThenRefuse(refusal error) error {
	if refusal == nil {
		return nil
	}
	return &committedError{refusal}
}

type committedError struct{ error }

func (e *committedError) Unwrap() error { return e.error }

// CatchPanic keeps a panic in a policy from failing more than the work that called it.
func CatchPanic[T any](work func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}

// WithDetail is the result of a decision that gives a booking and something more. A replay gives the booking alone.
type WithDetail[D any] struct {
	Booking *booking.Booking
	Detail  D
}

func (w WithDetail[D]) booking() *booking.Booking { return w.Booking }

func (WithDetail[D]) replayed(b *booking.Booking) any { return WithDetail[D]{Booking: b} }

// detailed is any WithDetail.
type detailed interface {
	booking() *booking.Booking
	replayed(*booking.Booking) any
}

// bookingOf returns the booking in a result, or nil.
func bookingOf[T any](result T) *booking.Booking {
	switch result := any(result).(type) {
	case *booking.Booking:
		return result
	case detailed:
		return result.booking()
	}
	return nil
}

// replayBooking is the inverse of bookingOf, with the booking as it now stands.
func replayBooking[T any](s *Show, id booking.ID) (result T, err error) {
	b, err := s.Booking(id)
	replayed := any(b)
	if d, ok := any(result).(detailed); ok {
		replayed = d.replayed(b)
	}
	result, _ = replayed.(T)
	return result, err
}
