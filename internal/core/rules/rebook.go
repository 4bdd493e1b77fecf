package rules

import (
	"errors"
	"fmt"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/payment"
)

// rebook is for a hold that expired before Usher could learn that its page was paid. If the same order can
// still be had, a new booking takes over the page and its money, and the hold is returned. Otherwise the result is nil.
func (s *Show) rebook(expired *booking.Booking, id booking.EntryID, state payment.State) (*booking.Booking, error) {
	unanswered := expired.Status == booking.Expired && expired.Payment(id).Awaited() && expired.RebookedAs == booking.ID{}
	if !unanswered || len(state.Charges) == 0 {
		return nil, nil
	}
	charge := state.Charges[0]
	if len(charge.Refunds) > 0 || charge.Disputed > 0 {
		return nil, nil // the buyer has given these tickets up
	}
	hold, err := s.holdAgain(expired)
	if errors.Is(err, errWanted) {
		return nil, err
	}
	if err != nil || charge.Amount != hold.Total || charge.Currency != hold.Currency {
		return nil, nil //nolint:nilerr // whatever stands in the way, the money goes back
	}
	attempt := *expired.Payment(id)
	attempt.ID = s.nextEntry(hold)
	hold.Payments = []booking.Payment{attempt}
	s.put(nil, hold)
	s.emit(hold, booking.EventHeld, booking.EventDetails{Seats: hold.Seats})
	s.pollSoon(hold, &attempt)
	if _, err := s.Reconcile(hold, attempt.ID, state); err != nil {
		return nil, err
	}

	b := expired.Clone()
	p := b.Payment(id)
	b.RebookedAs, private.Of(p).Rebooked = hold.ID, true
	s.closeAttempt(b, p)
	s.emit(b, booking.EventRebooked, booking.EventDetails{Seats: b.Seats, Payment: id})
	return s.put(expired, b), nil
}

var errTooLate = errors.New("the show has begun, or is not the one that was paid for")

// slot is what a buyer agrees to: the time, the film and the screen.
func (s *Show) slot() string { return fmt.Sprintf("%d %s %s", s.Start.Unix(), s.Movie.ID, s.Screen) }

// holdAgain returns a hold, not yet put, for an expired one's order at the prices that it had.
func (s *Show) holdAgain(expired *booking.Booking) (*booking.Booking, error) {
	if s.Cancelled() || private.Of(expired).Slot != s.slot() || !s.now.Before(later(s.Start, s.SalesEnd())) {
		return nil, errTooLate
	}
	seats, err := s.find(expired.Seats)
	if err == nil {
		err = s.checkFree(seats, Holder{}, 0)
	}
	if err != nil {
		return nil, err
	}
	b := s.newHold(s.nextID(), Holder{Buyer: expired.Buyer, Staff: expired.AtCounter}, s.Cinema.Hold)
	b.Contact, b.Coupon, b.Points, b.Lines = expired.Contact, expired.Coupon, expired.Points, slices.Clone(expired.Lines)
	b.Moves = expired.Moves
	if err := s.fill(b, seats, &booking.Request{}, Holder{}); err != nil {
		return nil, err
	}
	Tally(b)
	return b, s.recheckClaims(b)
}
