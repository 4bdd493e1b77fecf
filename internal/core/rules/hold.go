package rules

import (
	"reflect"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// Hold takes seats for a buyer: all that the request asks for, or none.
func (s *Show) Hold(who Holder, r *booking.Request) (*booking.Booking, error) {
	r, err := withCount(r)
	if err != nil {
		return nil, err
	}
	if r.Seats == nil && r.Count == 0 {
		return nil, s.checkCount(0, who)
	}
	if err := s.lockPassesFor(who, r); err != nil {
		return nil, err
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
	b.Metadata, err = checkedMetadata(who, r.Metadata)
	if err != nil {
		return nil, err
	}
	if err := s.fill(b, seats, r, who); err != nil {
		return nil, err
	}
	s.put(nil, b)
	s.emit(b, booking.EventHeld, booking.EventDetails{Seats: b.Seats})
	return b, nil
}

func (s *Show) newHold(id booking.ID, who Holder, lasts time.Duration) *booking.Booking {
	hold := &booking.Booking{
		ID: id, Show: s.ID, Order: id, Status: booking.Pending, Buyer: who.Buyer, AtCounter: who.Staff,
		Currency: s.Cinema.Currency, CreatedAt: s.now, ExpiresAt: s.now.Add(lasts), Channel: who.Source.Channel(who.Staff, who.Program),
	}
	private.Of(hold).Client, private.Of(hold).Source = who.Client, string(who.Source)
	return hold
}

// Change alters a hold and keeps its deadline. Seats that stay keep their price.
// Any page on which the buyer could pay for the hold as it was is closed.
func (s *Show) Change(who Holder, hold *booking.Booking, r *booking.Request) (*booking.Booking, error) {
	return s.ApplyTo(hold, func(o *Order, b *booking.Booking) error {
		if err := o.setMetadata(who, r.Metadata); err != nil {
			return err
		}
		was := b.Clone()
		if err := s.change(who, b, r); err != nil || !o.holdChanged(was, b) {
			return err
		}
		o.setContact(b.Contact, b.Business)
		o.changed()
		return nil
	})
}

func (s *Show) change(who Holder, hold *booking.Booking, r *booking.Request) error {
	if err := s.checkHeld(hold); err != nil {
		return err
	}
	if hold.Replaces != (booking.ID{}) {
		return fault.New(fault.Invalid, "these seats are held for an exchange: release them, and exchange again")
	}
	who = who.changing(hold)
	if hold.Hire {
		return s.fillHire(hold, r, who)
	}
	r, err := withCount(r)
	if err != nil {
		return err
	}
	var seats []int
	if r.Seats != nil || r.Count != 0 || r.Class != "" || r.Wheelchairs != 0 {
		seats, err = s.pick(r, who, hold.ID.Number)
	} else {
		seats, err = s.heldBy(hold)
	}
	if err == nil && len(seats) > len(hold.Seats) {
		err = s.checkHoldLimits(who, len(seats), hold.ID.Number, nil)
	}
	if err != nil {
		return err
	}
	return s.fill(hold, seats, r, who)
}

// heldBy returns the positions of a hold's seats or places, in the order that fill takes them.
func (s *Show) heldBy(hold *booking.Booking) ([]int, error) {
	if s.Unreserved() {
		return s.positionsOf(hold), nil
	}
	return s.find(hold.Seats)
}

// holdChanged reports whether a hold is other than it was, and if so tells of it.
func (o *Order) holdChanged(was, b *booking.Booking) bool {
	Tally(b)
	if reflect.DeepEqual(b, was) {
		return false
	}
	details := booking.EventDetails{Seats: b.Seats, Before: was.Seats}
	o.emit(b, booking.EventChanged, details)
	// The buyer is told by an event of its own, so that an ordinary change leaves no job behind.
	if reservation(o.Payments) != nil && !slices.Equal(b.Seats, was.Seats) {
		o.emit(b, booking.EventReservationChanged, details)
	}
	return true
}

// checkHeld returns the reason why b is no longer a hold, if it is not.
func (s *Show) checkHeld(b *booking.Booking) error {
	switch {
	case b.Status == booking.Pending && !b.Closing:
		return nil
	case b.Status == booking.Confirmed:
		return errAlreadyPaid
	case b.Status == booking.Expired, b.Closing:
		return holdExpired(b.ExpiresAt)
	case s.Cancelled():
		return errShowCancelled
	}
	return errCancelled
}

// checkUnpaid is checkHeld for an order, and for the booking through which the caller has named it.
func (o *Order) checkUnpaid() error {
	if o.viaHasEnded() {
		return o.ShowOf(o.via).checkHeld(o.via)
	}
	return o.checkOpen()
}

// checkOpen returns the reason why the order can take no money, however it was named.
func (o *Order) checkOpen() error {
	switch {
	case o.Status == booking.Expired, o.Closing:
		return holdExpired(o.ExpiresAt)
	case o.Unpaid():
		return nil
	case o.Status == booking.Confirmed:
		return errAlreadyPaid
	case slices.ContainsFunc(o.Bookings, func(b *booking.Booking) bool { return o.ShowOf(b).Cancelled() }):
		return errShowCancelled
	}
	return errCancelled
}

// viaHasEnded reports whether the caller has named a booking that no longer stands for the order, such as a hold that has left it.
func (o *Order) viaHasEnded() bool {
	return o.via != nil && !o.via.Live() && (o.Lone() || !o.via.HadTickets())
}

var (
	errAlreadyPaid   error = fault.New(fault.AlreadyPaid, "this booking is paid for already")
	errCancelled           = fault.New(fault.BookingCancelled, "this booking was cancelled")
	errShowCancelled       = fault.New(fault.ShowCancelled, "the cinema has cancelled this show")
)

func holdExpired(at time.Time) error {
	return fault.New(fault.HoldExpired, "the hold ended at %s", at.Format("15:04:05"))
}

func (s *Show) checkOnSale(to Holder) error {
	end := s.SalesEnd()
	if to.Staff {
		end = later(end, s.Cinema.DayBegins(s.Cinema.BusinessDay(s.Start).AddDate(0, 0, 1)))
	}
	switch {
	case s.Cancelled():
		return errShowCancelled
	case s.now.Before(s.SalesStart):
		if member, err := s.booksEarly(to); member || err != nil {
			return err
		}
		early := fault.New(fault.NotOnSale, "sales for this show begin on %s", i18n.Time(s.SalesStart, "2 Jan 2006 at 15:04"))
		early.RetryAfter = s.SalesStart.Sub(s.now)
		return early
	case !s.now.Before(end):
		return fault.New(fault.SalesClosed, "sales for this show ended on %s", i18n.Time(end, "2 Jan 2006 at 15:04"))
	}
	return nil
}
