package rules

import (
	"cmp"

	"github.com/usher-cinema/usher/booking"
)

// CallOff cancels the show. Sales stop and holds end at once, and a worker cancels the paid bookings.
func (s *Show) CallOff() {
	if s.Cancelled() {
		return
	}
	s.emit(nil, booking.EventShowCancelled, booking.EventDetails{})
	s.tellWaiting(booking.EventWaitlistClosed, booking.EventDetails{Reason: booking.ShowCalledOff})
	s.CancelledAt = s.now
	for _, hold := range s.holds() {
		s.endHold(hold, booking.Cancelled, booking.ShowCalledOff)
	}
	s.addJob(CancellationWorker, s.ID.String(), s.now)
}

// RefundSome cancels up to limit bookings of a cancelled show, and reports whether none is left.
func (s *Show) RefundSome(limit int) (done bool, err error) {
	numbers := s.owners()
	for _, number := range numbers[:min(limit, len(numbers))] {
		b, failure := s.Booking(booking.ID{Show: s.ID, Number: number})
		if failure == nil {
			_, failure = s.Cancel(b, booking.Cancellation{})
		}
		// Going on gathers all the records that are wanted in one round.
		err = cmp.Or(err, failure)
	}
	return len(numbers) <= limit, err
}
