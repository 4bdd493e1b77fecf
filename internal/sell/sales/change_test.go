package sales_test

import (
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/testkit"
)

func TestChangingSeatsSwapsThemAtOnceAndKeepsTheDeadline(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		b := s.hold(first, "A1", "A2").is(booking.Pending)
		s.at(200)
		changed := s.move(first, b, "B1", "A2").is(booking.Pending, "A2", "B1")
		testkit.Equal(t, "the id", changed.ID, b.ID)
		testkit.Equal(t, "the total", changed.Total, 55000)
		expectDeadline(t, changed, 300)
		s.another().expectSeats("A2:held B1:held")

		s.hold(second, "A1").is(booking.Pending)
		s.at(300)
		s.expectSeats("A1:held")
	})
}

func TestARefusedChangeLeavesTheHoldAsItWas(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		b := s.hold(first, "A1", "A2").is(booking.Pending)
		s.hold(second, "B2").is(booking.Pending)

		s.move(first, b, "B1", "B2").refused(fault.SeatsTaken, "B2")
		s.move(first, b, "B1", "Z1").refused(fault.UnknownSeat, "Z1")
		s.change(first, b, booking.Request{Seats: []string{}}).refused(fault.Invalid)
		s.change(first, b, booking.Request{Seats: []string{"B1"}, Email: new("nobody")}).refused(fault.Invalid)

		testkit.Equal(t, "the total", s.look(first, b).is(booking.Pending, "A1", "A2").Total, 40000)
		s.expectSeats("A1:held A2:held B2:held")
	})
}

func TestAChangeToBestAvailableMayReuseTheHoldsOwnSeats(t *testing.T) {
	onBoth(t, "", func(_ *testing.T, s server) {
		b := s.hold(first, "B4", "B5").is(booking.Pending)
		s.ask(second, booking.Request{Count: 4, Class: "premium"}).refused(fault.NoSeatsTogether)
		s.change(first, b, booking.Request{Count: 4, Class: "premium"}).is(booking.Pending, "B3", "B4", "B5", "B6")
	})
}

func TestAChangeKeepsWhatItLeavesOut(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		b := s.ask(first, booking.Request{Seats: []string{"A1"}, Email: new("first@example.com")}).is(booking.Pending)
		s.change(first, b, booking.Request{Name: new("First")}).is(booking.Pending, "A1")
		b = s.move(first, b, "A2").is(booking.Pending, "A2")
		testkit.Equal(t, "the contact", b.Contact, booking.Contact{Name: "First", Email: "first@example.com"})

		before := s.version()
		s.another().move(first, b, "A2").is(booking.Pending, "A2")
		testkit.Equal(t, "the version after a change that changes nothing", s.version(), before)
	})
}

func TestOnlyAHoldCanBeChanged(t *testing.T) {
	onBoth(t, "", func(_ *testing.T, s server) {
		paid := s.buy(first, "A1")
		released := s.cancel(first, s.hold(first, "A2").is(booking.Pending)).is(booking.Cancelled)
		lapsed := s.hold(first, "A3").is(booking.Pending)
		s.at(300)

		s.move(first, paid, "B1").refused(fault.AlreadyPaid)
		s.move(first, released, "B1").refused(fault.BookingCancelled)
		s.move(first, lapsed, "B1").refused(fault.HoldExpired)
		s.expectSeats("A1:booked")
	})
}
