package rules

import (
	"cmp"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/money"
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

// OwedWithout is what an order gets back if the cinema cancels some of its bookings.
// Its own add-ons go with its last tickets, unless they were collected.
func OwedWithout(o *booking.Order, cancelled func(*booking.Booking) bool) (amount int64) {
	var some, left bool
	var others []*booking.Line
	for _, b := range o.Bookings {
		switch {
		case !isConfirmed(b):
		case cancelled(b):
			some, amount = true, amount+b.Kept()
		default:
			left, others = true, append(others, money.Pointers(b.Lines)...)
		}
	}
	for _, line := range money.Pointers(o.Lines) {
		if some && !left && standing(*line) && line.Kind == booking.AddOnLine && !used(line) {
			amount += line.Paid() - line.Refund
		} else {
			others = append(others, line)
		}
	}
	// What stays keeps its share of the money, which a refund made at the provider may have lowered.
	staying := money.KeptOf(slices.DeleteFunc(others, func(l *booking.Line) bool { return !standing(*l) }))
	return min(amount, max(0, o.Kept()-staying))
}
