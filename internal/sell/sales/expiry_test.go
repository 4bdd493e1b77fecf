package sales_test

import (
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/testkit"
)

func TestAHoldMadeAt100BlocksAt399AndIsGoneAt400(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		s.at(100)
		b := s.hold(first, "A1").is(booking.Pending)
		expectDeadline(t, b, 400)

		s.at(399)
		s.hold(second, "A1").refused(fault.SeatsTaken, "A1")
		s.Clock.Advance(time.Second - time.Nanosecond)
		s.hold(second, "A1").refused(fault.SeatsTaken, "A1")

		s.at(400)
		s.hold(second, "A1").is(booking.Pending, "A1")
		s.look(first, b).is(booking.Expired)
	})
}

func TestAHoldCannotBeConfirmedAtItsDeadlineThoughNobodyTookTheSeat(t *testing.T) {
	onBoth(t, "", func(_ *testing.T, s server) {
		s.at(100)
		inTime, late := s.hold(first, "A1").is(booking.Pending), s.hold(second, "A2").is(booking.Pending)
		s.at(399)
		s.pay(first, inTime).is(booking.Confirmed)
		s.at(400)
		s.pay(second, late).refused(fault.HoldExpired)
		s.expectSeats("A1:booked")
	})
}

func TestAHoldExpiresWhileNoServerRuns(t *testing.T) {
	onBoth(t, `hold = "90s"`, func(_ *testing.T, s server) {
		b := s.hold(first, "A1").is(booking.Pending)
		s.at(89)
		s = s.restarted()
		s.expectSeats("A1:held")
		s.at(90)
		s.restarted().pay(first, b).refused(fault.HoldExpired)
	})
}

func TestAConfirmedSeatStaysSoldLongAfterItsHoldsDeadline(t *testing.T) {
	onBoth(t, "", func(_ *testing.T, s server) {
		b := s.buy(first, "A1")
		s.Clock.Advance(48 * time.Hour)
		for _, s := range []server{s, s.another()} {
			s.hold(second, "A1").refused(fault.SeatsTaken, "A1")
			s.look(first, b).is(booking.Confirmed, "A1")
			s.expectSeats("A1:booked")
		}
	})
}

func TestStartingToPayExtendsAHoldUpToTheHardCap(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		b := s.hold(first, "A1").is(booking.Pending)
		s.at(60)
		expectDeadline(t, s.report(first, b, pending("one")).is(booking.Pending), 660)
		s.at(120)
		expectDeadline(t, s.report(first, b, pending("one")).is(booking.Pending), 660)
		s.at(659)
		expectDeadline(t, s.report(first, b, pending("two")).is(booking.Pending), 900)
		s.at(899)
		expectDeadline(t, s.report(first, b, pending("three")).is(booking.Pending), 900)
		s.another().hold(second, "A1").refused(fault.SeatsTaken, "A1")

		s.at(900)
		s.report(first, b, pending("four")).refused(fault.HoldExpired)
		s.expectSeats("")
	})
}

func TestStartingToPayNeverShortensAHold(t *testing.T) {
	onBoth(t, `payment_window = "1m"`, func(t *testing.T, s server) {
		b := s.hold(first, "A1").is(booking.Pending)
		expectDeadline(t, s.report(first, b, pending("one")).is(booking.Pending), 300)
	})
}

func TestTheSweeperExpiresTheHoldsOfQuietShows(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		s.hold(first, "A1").is(booking.Pending)
		s.selling(s.Matinee).hold(first, "A1").is(booking.Pending)
		s.at(1)
		s.hold(second, "A2").is(booking.Pending)

		for _, step := range []struct{ at, stored int }{{299, 3}, {300, 1}, {301, 0}} {
			s.at(step.at)
			if err := s.Engine.ExpireHolds(t.Context()); err != nil {
				t.Fatal(err)
			}
			testkit.Equal(t, "the seats stored as taken", s.Count("show_seats"), step.stored)
		}
	})
}
