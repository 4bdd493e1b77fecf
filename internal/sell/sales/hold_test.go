package sales_test

import (
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/testkit"
)

func TestTwoPremiumEveningSeatsCost84000PaiseAndComeBackSorted(t *testing.T) {
	onBoth(t, `surcharges = [{ from = "18:00", percent = 20 }]`, func(t *testing.T, s server) {
		b := s.hold(first, "B4", "B3").is(booking.Pending, "B3", "B4")
		testkit.Equal(t, "the total at 19:00", b.Total, 84000)
		testkit.Equal(t, "the currency", b.Currency, "INR")

		// At 19:00 in Pune it is 13:30 in UTC, so only the local clock tells these two apart.
		b = s.selling(s.Matinee).hold(first, "b4", "b3").is(booking.Pending, "B3", "B4")
		testkit.Equal(t, "the total at 14:00", b.Total, 70000)
	})
}

func TestAHoldGetsAllOfItsSeatsOrNone(t *testing.T) {
	onBoth(t, "", func(_ *testing.T, s server) {
		s.hold(first, "A1").is(booking.Pending)
		s.hold(second, "A3", "A1").refused(fault.SeatsTaken, "A1")
		s.expectSeats("A1:held")

		s.buy(third, "A3")
		s.hold(second, "A3", "A2", "A1").refused(fault.SeatsTaken, "A1", "A3")
		s.hold(first, "A1").refused(fault.SeatsTaken, "A1")
		s.expectSeats("A1:held A3:booked")
	})
}

func TestATakenSeatIsFreeAtAnotherShowOnItsScreen(t *testing.T) {
	onBoth(t, "", func(_ *testing.T, s server) {
		s.buy(first, "A1")
		matinee := s.selling(s.Matinee)
		matinee.expectSeats("")
		matinee.cancel(second, matinee.hold(second, "A1").is(booking.Pending, "A1")).is(booking.Cancelled)
		s.expectSeats("A1:booked")
	})
}

func TestABadHoldNamesItsCauseAndChangesNothing(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		before := s.version()
		s.hold(first, "A1", "Z9", "A9").refused(fault.UnknownSeat, "Z9", "A9")
		s.hold(first, "A1", "A2", "A1").refused(fault.RepeatedSeat, "A1")
		s.hold(first, "A1", "a1").refused(fault.RepeatedSeat, "a1")
		for _, r := range []booking.Request{
			{},
			{Seats: []string{}},
			{Count: -1},
			{Seats: []string{"A1"}, Count: 1},
			{Seats: []string{"A1"}, Class: "regular"},
			{Count: 2, Class: "balcony"},
			{Count: 2, Wheelchairs: 3},
			{Count: 2, Wheelchairs: -1},
			{Count: 2, Email: new("nobody")},
			{Count: 2, Name: new("two\nlines")},
			{Seats: []string{"A1"}, TicketTypes: map[string]string{"A1": "student"}},
			{Seats: []string{"A1"}, TicketTypes: map[string]string{"A2": "adult"}},
		} {
			s.ask(first, r).refused(fault.Invalid)
		}
		s.selling(s.show+1000).hold(first, "A1").refused(fault.NotFound)
		s.expectSeats("")
		testkit.Equal(t, "the show's version", s.version(), before)
	})
}

func TestABookingHasAtMostTenSeatsByDefault(t *testing.T) {
	onBoth(t, "", func(_ *testing.T, s server) {
		eleven := strings.Fields("A1 A2 A3 A4 A5 A6 A7 A8 B1 B2 B3")
		s.hold(first, eleven...).refused(fault.TooManySeats)
		s.hold(first, eleven[:10]...).is(booking.Pending, eleven[:10]...)
	})
}

func TestTheMostSeatsInABookingCanBeSet(t *testing.T) {
	onBoth(t, "max_seats = 2", func(_ *testing.T, s server) {
		s.hold(first, "A1", "A2", "A3").refused(fault.TooManySeats)
		s.ask(first, booking.Request{Count: 3}).refused(fault.TooManySeats)
		b := s.hold(first, "A1", "A2").is(booking.Pending)
		s.move(first, b, "A1", "A2", "A3").refused(fault.TooManySeats)
		s.expectSeats("A1:held A2:held")
	})
}

// eveningStart is when the evening show begins.
var eveningStart = time.Date(2031, time.January, 23, 13, 30, 0, 0, time.UTC)

func TestSalesEndAtTheCutOffButAHoldMadeInTimeCanBePaid(t *testing.T) {
	for keys, cutOff := range map[string]time.Time{
		"":                     eveningStart,
		`sales_close = "30m"`:  eveningStart.Add(-30 * time.Minute),
		`sales_close = "-15m"`: eveningStart.Add(15 * time.Minute),
	} {
		t.Run(cutOff.Sub(eveningStart).String(), func(t *testing.T) {
			onBoth(t, keys, func(_ *testing.T, s server) {
				s.Clock.Set(cutOff.Add(-time.Millisecond))
				b := s.hold(first, "A1").is(booking.Pending)

				s.Clock.Set(cutOff)
				s.hold(second, "A2").refused(fault.SalesClosed)
				s.ask(second, booking.Request{Count: 1}).refused(fault.SalesClosed)
				s.move(first, b, "A1", "A2").refused(fault.SalesClosed)
				s.pay(first, b).is(booking.Confirmed, "A1")
			})
		})
	}
}

func TestBestAvailableSeatsAPartyTogetherUntilNoBlockFits(t *testing.T) {
	onBoth(t, "", func(_ *testing.T, s server) {
		s.ask(first, booking.Request{Count: 5}).refused(fault.NoSeatsTogether)
		s.ask(first, booking.Request{Count: 4, Class: "Regular"}).is(booking.Pending, "C3", "C4", "C5", "C6")
		s.ask(first, booking.Request{Count: 4}).is(booking.Pending, "B3", "B4", "B5", "B6")
		s.ask(first, booking.Request{Count: 4}).is(booking.Pending, "A3", "A4", "A5", "A6")
		s.ask(first, booking.Request{Count: 3}).refused(fault.NoSeatsTogether)
		s.ask(first, booking.Request{Count: 2, Wheelchairs: 1}).is(booking.Pending, "C1", "C2")

		s.at(300)
		s.ask(second, booking.Request{Count: 4}).is(booking.Pending, "B3", "B4", "B5", "B6")
	})
}
