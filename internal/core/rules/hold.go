package rules

import (
	"reflect"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/private"
)

// Hold takes seats for a buyer: all that the request asks for, or none.
func (s *Show) Hold(who Holder, r *booking.Request) (*booking.Booking, error) {
	if r.Seats == nil && r.Count == 0 {
		return nil, errNoSeats
	}
	seats, err := s.pick(r, who, 0)
	if err != nil {
		return nil, err
	}
	if err := s.checkHoldLimits(who, len(seats), 0, nil); err != nil {
		return nil, err
	}
	b := s.newHold(s.nextID(), who, s.Cinema.Hold)
	if who.Staff {
		b.ExpiresAt = s.now.Add(s.Cinema.MaxHold) // there is no payment page to extend it
	}
	if err := s.fill(b, seats, r, who); err != nil {
		return nil, err
	}
	s.put(nil, b)
	s.emit(b, booking.EventHeld, booking.EventDetails{Seats: b.Seats})
	return b, nil
}

// nextID never repeats, as neither term ever falls and the version rises with each hold or party.
func (s *Show) nextID() booking.ID {
	return booking.ID{Show: s.ID, Number: s.now.UnixMicro() + s.Version}
}

func (s *Show) newHold(id booking.ID, who Holder, lasts time.Duration) *booking.Booking {
	hold := &booking.Booking{
		ID: id, Show: s.ID, Status: booking.Pending, Buyer: who.Buyer, AtCounter: who.Staff,
		Currency: s.Cinema.Currency, CreatedAt: s.now, ExpiresAt: s.now.Add(lasts),
	}
	private.Of(hold).Client = who.Client
	return hold
}

// Change alters a hold and keeps its deadline. Seats that stay keep their price.
// Any page on which the buyer could pay for the hold as it was is closed.
func (s *Show) Change(who Holder, hold *booking.Booking, r *booking.Request) (*booking.Booking, error) {
	if err := s.checkHeld(hold); err != nil {
		return nil, err
	}
	// Only a hold that staff made can have blocked seats or complimentary tickets.
	who = Holder{hold.Buyer, private.Of(hold).Client, who.Staff && hold.AtCounter}
	var seats []int
	var err error
	if r.Seats != nil || r.Count != 0 || r.Class != "" || r.Wheelchairs != 0 {
		seats, err = s.pick(r, who, hold.ID.Number)
	} else {
		seats, err = s.find(hold.Seats)
	}
	if err == nil && len(seats) > len(hold.Seats) {
		err = s.checkHoldLimits(who, len(seats), hold.ID.Number, nil)
	}
	if err != nil {
		return nil, err
	}
	b := hold.Clone()
	if err := s.fill(b, seats, r, who); err != nil {
		return nil, err
	}
	return s.changed(hold, b), nil
}

// Transfer makes a hold another buyer's, without the coupon and the points, which were the first one's.
// It stays the same hold, so it gains no time, and an offer remains one.
func (s *Show) Transfer(hold *booking.Booking, buyer string) (*booking.Booking, error) {
	if err := s.checkHeld(hold); err != nil {
		return nil, err
	}
	seats, err := s.find(hold.Seats)
	if err == nil {
		err = s.checkHoldLimits(Holder{Buyer: buyer}, len(seats), hold.ID.Number, nil)
	}
	if err != nil {
		return nil, err
	}
	b := hold.Clone()
	b.Buyer = buyer
	if err := s.fill(b, seats, &booking.Request{Coupon: new(""), Points: new(int64(0))}, Holder{}); err != nil {
		return nil, err
	}
	return s.changed(hold, b), nil
}

func (s *Show) changed(hold, b *booking.Booking) *booking.Booking {
	Tally(b)
	if reflect.DeepEqual(b, hold) {
		return hold
	}
	details := booking.EventDetails{Seats: b.Seats, Before: hold.Seats}
	s.emit(b, booking.EventChanged, details)
	// The buyer is told by an event of its own, so that an ordinary change leaves no job behind.
	if reservation(b) != nil && !slices.Equal(b.Seats, hold.Seats) {
		s.emit(b, booking.EventReservationChanged, details)
	}
	s.abandonAttempts(b)
	return s.put(hold, b)
}

// checkHeld returns the reason why b is no longer a hold, if it is not.
func (s *Show) checkHeld(b *booking.Booking) error {
	switch {
	case b.Status == booking.Pending && !b.Closing:
		return nil
	case b.Status == booking.Confirmed:
		return fault.New(fault.AlreadyPaid, "this booking is paid for already")
	case b.Status == booking.Expired, b.Closing:
		return fault.New(fault.HoldExpired, "the hold ended at %s", b.ExpiresAt.Format("15:04:05"))
	case s.Cancelled():
		return errShowCancelled
	}
	return fault.New(fault.BookingCancelled, "this booking was cancelled")
}

var errShowCancelled = fault.New(fault.ShowCancelled, "the cinema has cancelled this show")

func (s *Show) checkOnSale(to Holder) error {
	end := s.SalesEnd()
	if to.Staff {
		end = later(end, s.Cinema.DayBegins(s.Cinema.BusinessDay(s.Start).AddDate(0, 0, 1)))
	}
	switch {
	case s.Cancelled():
		return errShowCancelled
	case s.now.Before(s.SalesStart):
		early := fault.New(fault.NotOnSale, "sales for this show begin on %s", s.SalesStart.Format("2 Jan 2006 at 15:04"))
		early.RetryAfter = s.SalesStart.Sub(s.now)
		return early
	case !s.now.Before(end):
		return fault.New(fault.SalesClosed, "sales for this show ended on %s", end.Format("2 Jan 2006 at 15:04"))
	}
	return nil
}
