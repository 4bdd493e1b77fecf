package rules

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
)

// Decide runs a decision about streams. An error undoes its changes to all of them, unless it comes from [CommitThenRefuse].
//
// The first stream remembers the request. If that was carried out before, replay answers in
// place of the decision or, if that is nil, the answer is the request's booking as it now stands.
func Decide[T any](streams []*Stream, request Request, decide func() (T, error), replay func(*Stream, booking.ID) (T, error)) (T, error) {
	if len(streams) == 0 {
		return CatchPanic(decide)
	}
	var none T
	first := streams[0]
	receipt, seen := first.receipts[request.Key]
	seen = seen && first.remembers(receipt)
	switch subject := (booking.ID{Show: first.StreamID, Number: receipt.Booking}); {
	case seen && receipt.Fingerprint != request.Fingerprint:
		return none, ErrMismatch
	case seen && replay != nil:
		if replayed, err := Try(streams, func() (T, error) { return replay(first, subject) }); !errors.Is(err, ErrDecideAgain) {
			return replayed, err
		}
	case seen && receipt.Booking != 0:
		b, err := first.show.Booking(subject)
		replayed, _ := any(b).(T)
		return replayed, err
	}
	marks := markAll(make([]Mark, 0, 1), streams)
	result, err := run(streams, decide)
	if refusal, ok := errors.AsType[*committedError](err); ok {
		result, err = none, refusal.error
	} else if err != nil {
		undoAll(streams, marks)
		return none, err
	}
	if !seen {
		first.remember(request, subjectOf(result), marks[0], err == nil && anyChanged(streams, marks))
	}
	makeOffers(streams)
	return result, err
}

// ErrDecideAgain is how a replay says that the request was refused, and is to be decided again to say why.
var ErrDecideAgain = errors.New("the request has no answer to replay")

// Try runs a decision for its result alone, and undoes whatever it changes.
func Try[T any](streams []*Stream, decide func() (T, error)) (T, error) {
	marks := markAll(make([]Mark, 0, 1), streams)
	result, err := run(streams, decide)
	undoAll(streams, marks)
	return result, err
}

// MoreStreams ends a decision that needs streams which its command did not name,
// as when a booking turns out to be part of a larger order. The engine runs it again with them.
type MoreStreams struct{ IDs []catalog.ID }

func (*MoreStreams) Error() string { return "the decision needs more streams" }

// command is the streams that a decision has, and those that it has asked for in vain.
type command struct {
	streams []*Stream
	missing []catalog.ID
}

func run[T any](streams []*Stream, decide func() (T, error)) (result T, err error) {
	if len(streams) == 0 {
		return CatchPanic(decide)
	}
	c := &streams[0].command
	*c = command{streams: streams}
	for _, s := range streams {
		s.first = streams[0]
	}
	result, err = CatchPanic(decide)
	if c.missing != nil {
		err = &MoreStreams{c.missing}
	}
	*c = command{}
	for _, s := range streams {
		s.first = nil
	}
	return result, err
}

// peer returns another stream of the decision under way.
func (s *Stream) peer(id catalog.ID) (*Stream, error) {
	if id == s.StreamID {
		return s, nil
	}
	c := &s.first.command
	if i := slices.IndexFunc(c.streams, func(s *Stream) bool { return s.StreamID == id }); i >= 0 {
		return c.streams[i], nil
	}
	c.missing = append(c.missing, id)
	return nil, errWanted
}

func markAll(marks []Mark, streams []*Stream) []Mark {
	for _, s := range streams {
		marks = append(marks, s.Mark())
	}
	return marks
}

func anyChanged(streams []*Stream, since []Mark) bool {
	for i, s := range streams {
		if s.Version != since[i].Head.Version {
			return true
		}
	}
	return false
}

func undoAll(streams []*Stream, marks []Mark) {
	for i, s := range streams {
		s.Undo(marks[i])
	}
	makeOffers(streams)
}

func makeOffers(streams []*Stream) {
	for _, s := range streams {
		if s.show != nil {
			s.show.makeOffers()
		}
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
