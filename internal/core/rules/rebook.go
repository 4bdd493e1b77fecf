package rules

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/payment"
)

// rebook is for an order that expired before Usher could learn that its page was paid.
// If the same can still be had, a new order takes over the page and its money.
func (o *Order) rebook(id booking.EntryID, state payment.State) (rebooked bool, err error) {
	unanswered := o.Status == booking.Expired && o.Payment(id).Awaited() && o.RebookedAs == booking.ID{}
	if !unanswered || len(state.Charges) == 0 {
		return false, nil
	}
	charge := state.Charges[0]
	if len(charge.Refunds) > 0 || charge.Disputed > 0 {
		return false, nil // the buyer has given these tickets up
	}
	again, err := o.orderAgain()
	if errors.Is(err, errWanted) {
		return false, err
	}
	if err != nil || charge.Amount != again.Balance() || charge.Currency != again.Currency {
		return false, nil //nolint:nilerr // whatever stands in the way, the money goes back
	}
	p := o.Payment(id)
	attempt := *p
	attempt.ID = again.nextEntry()
	again.Payments = []booking.Payment{attempt}
	for _, b := range again.Bookings {
		again.emit(b, booking.EventHeld, booking.EventDetails{Seats: b.Seats})
	}
	again.pollSoon(&attempt)
	if _, err := again.Apply(func(again *Order) error { return again.Reconcile(attempt.ID, state) }); err != nil {
		return false, err
	}
	o.RebookedAs, private.Of(p).Rebooked = again.ID, true
	o.closeAttempt(p)
	for i, b := range o.Bookings {
		b.RebookedAs = again.Bookings[i].ID
		o.emit(b, booking.EventRebooked, booking.EventDetails{Seats: b.Seats, Payment: id})
	}
	return true, nil
}

// orderAgain returns a new order, with no events yet, for all that an expired one had.
func (o *Order) orderAgain() (*Order, error) {
	home := o.home
	if len(o.Bookings) > 0 {
		home = &o.ShowOf(o.Bookings[0]).Stream
	}
	again := home.newOrder(Holder{Buyer: o.Buyer, Staff: o.AtCounter}.continuing(o.Order))
	again.Contact, again.Lines, again.ExpiresAt = o.Contact, slices.Clone(o.Lines), home.now.Add(o.Venue().Hold)
	again.Business, again.Metadata = o.Business, o.Metadata
	for _, expired := range o.Bookings {
		b, err := o.ShowOf(expired).holdAgain(expired)
		if err != nil {
			return nil, err
		}
		for again.Booking(b.ID) != nil { // each hold's event is still to raise its show's version
			b.ID.Number++
		}
		again.Bookings, again.made = append(again.Bookings, b), append(again.made, b.ID)
	}
	private.Of(again.Order).Stored = false
	if !o.Lone() {
		again.store()
	}
	return again, again.recheck()
}

var errTooLate = errors.New("the show has begun, or is not the one that was paid for")

// slot is what a buyer agrees to: the time, the film and the screen.
func (s *Show) slot() string { return fmt.Sprintf("%d %s %s", s.Start.Unix(), s.Movie.ID, s.Screen) }

// holdAgain returns a hold, not yet put, for an expired one's order at the prices that it had.
func (s *Show) holdAgain(expired *booking.Booking) (*booking.Booking, error) {
	if s.Cancelled() || private.Of(expired).Slot != s.slot() || !s.now.Before(later(s.Start, s.SalesEnd())) {
		return nil, errTooLate
	}
	seats, err := s.pickThrough(expired.Channel, 0, false, func() ([]int, error) { return s.seatsAgain(expired) })
	if err != nil {
		return nil, err
	}
	b := s.newHold(s.nextID(), Holder{Buyer: expired.Buyer, Staff: expired.AtCounter}.continuing(expired), s.Cinema.Hold)
	b.Contact, b.Coupon, b.Points, b.Lines = expired.Contact, expired.Coupon, expired.Points, slices.Clone(expired.Lines)
	b.Moves, b.Hire, b.Business = expired.Moves, expired.Hire, expired.Business
	s.nameTickets(b, seats)
	if err := s.fill(b, seats, &booking.Request{}, Holder{}); err != nil {
		return nil, err
	}
	Tally(b)
	return b, nil
}

// seatsAgain returns an expired hold's seats if they are free, or any places that will do.
func (s *Show) seatsAgain(expired *booking.Booking) ([]int, error) {
	switch {
	case s.Unreserved() != expired.Unreserved():
		return nil, errTooLate
	case s.Unreserved():
		return s.placesLike(seatsOn(liveTickets(expired)), s.Show, Holder{})
	}
	seats, err := s.find(expired.Seats)
	if err != nil {
		return nil, err
	}
	return seats, cmp.Or(s.checkFree(seats, Holder{}, 0), s.checkWholeSofas(seats))
}
