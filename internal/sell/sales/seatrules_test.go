package sales_test

import (
	"errors"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/audit"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestHandPickedSeatsLeaveNoLoneSeat(t *testing.T) {
	onBoth(t, "no_lone_seats = true", func(_ *testing.T, s server) {
		s.hold(first, "A4", "A5").refused(fault.LoneSeat, "A3", "A6")
		s.hold(first, "A3", "A4", "B4").refused(fault.LoneSeat, "B3")
		s.hold(first, "A3", "A4", "A5").is(booking.Pending) // no three of these four do better
		s.hold(second, "A1").is(booking.Pending)
		s.hold(second, "C1").is(booking.Pending) // a companion seat is not for everybody anyway

		hold := s.hold(third, "B3", "B4").is(booking.Pending)
		s.move(third, hold, "B4", "B5").refused(fault.LoneSeat, "B3", "B6")
		s.move(third, hold, "B4").refused(fault.LoneSeat, "B3")
		s.look(third, hold).is(booking.Pending, "B3", "B4")
		s.move(third, hold, "B5", "B6").is(booking.Pending)
	})
}

func TestAHoldIsNotBlamedForASeatThatOthersLeftAlone(t *testing.T) {
	onBoth(t, "no_lone_seats = true", func(_ *testing.T, s server) {
		neighbour := s.hold(first, "A3").is(booking.Pending)
		hold := s.hold(second, "A4").is(booking.Pending)
		s.cancel(first, neighbour).is(booking.Cancelled)
		s.move(second, hold, "A4").is(booking.Pending)
		s.move(second, hold, "A4", "B1").is(booking.Pending)
	})
}

func TestLoneSeatsAreAllowedByDefault(t *testing.T) {
	onBoth(t, "", func(_ *testing.T, s server) { s.hold(first, "A4", "A5").is(booking.Pending) })
}

func TestACompanionSeatGoesWithItsWheelchairSpaceUntilItsRelease(t *testing.T) {
	onBoth(t, `companion_release = "1h"`, func(_ *testing.T, s server) {
		s.hold(first, "C2", "C3").refused(fault.CompanionSeat, "C2")
		hold := s.hold(first, "C1", "C2").is(booking.Pending)
		s.move(first, hold, "C2").refused(fault.CompanionSeat, "C2")
		s.pay(first, s.move(first, hold, "C1").is(booking.Pending)).is(booking.Confirmed)

		s.hold(second, "C2").refused(fault.CompanionSeat, "C2")
		s.another().hold(first, "C2").is(booking.Pending) // for a friend who decides to come along

		s.Clock.Set(showTime.Add(-time.Hour - time.Millisecond))
		s.hold(second, "C2").refused(fault.CompanionSeat, "C2")
		s.Clock.Advance(time.Millisecond)
		s.hold(second, "C2").is(booking.Pending)
	})
}

func TestBlockingIsAllOrNothingAndReachesEveryServer(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		other := s.another()
		try := func(c access.Caller, seats ...string) answer {
			return s.answer(nil, s.Sales.Block(t.Context(), c, s.show, seats, true))
		}
		s.expectSeats("")
		other.hold(first, "A2").is(booking.Pending)
		try(staff, "A1", "A2").refused(fault.SeatsTaken, "A2")
		try(staff, "Z9").refused(fault.UnknownSeat, "Z9")
		try(staff).refused(fault.Invalid)
		other.expectSeats("A2:held")

		testkit.Equal(t, "the error", try(keyed(staff, "k"), "A3", "A4").err, nil)
		other.hold(second, "A3").refused(fault.SeatsTaken, "A3")
		other.block(false, "A2", "A3")
		testkit.Equal(t, "the error of a late retry", try(keyed(staff, "k"), "A3", "A4").err, nil)
		s.restarted().expectSeats("A2:held A4:blocked")
	})
}

func TestTheAuditFindsABlockedSeatThatIsSold(t *testing.T) {
	t.Parallel()
	s := open(t, testdb.SQLite(t), "", app.Config{})
	s.buy(first, "A1")
	s.Exec("INSERT INTO blocks VALUES ($1, 'A1')", int64(s.show))
	summary, err := audit.Run(t.Context(), s.Store, func(string) {})
	testkit.Equal(t, "the error", err, nil)
	testkit.Equal(t, "breaches", summary.Breaches, 1)
}

func TestNeitherABuyerNorAnAddressCanKeepAShowOnHold(t *testing.T) {
	onBoth(t, "max_seats = 3\nheld_per_buyer = 3\nheld_per_address = 4", func(t *testing.T, s server) {
		other := s.another()
		at := func(c access.Caller, client string) access.Caller {
			c.Client = client
			return c
		}
		hold := s.hold(at(first, "office"), "A1", "A2").is(booking.Pending)
		other.hold(at(first, "home"), "A3", "A4").refused(fault.RateLimited)
		s.at(100)
		other.hold(at(second, "office"), "B1", "B2").is(booking.Pending)
		s.move(first, hold, "A1", "A2", "A3").refused(fault.RateLimited)
		s.move(first, hold, "A7", "A8").is(booking.Pending)
		refusal, _ := errors.AsType[*fault.Error](s.hold(at(third, "office"), "C3").err)
		testkit.Equal(t, "the wait", refusal.RetryAfter, 200*time.Second)
		s.hold(staff, "B3", "B4", "B5").is(booking.Pending)

		s.pay(first, hold).is(booking.Confirmed)
		other.hold(at(third, "office"), "C3").is(booking.Pending)

		s = s.selling(s.Matinee)
		s.only("A1", "A2")
		s.join(at(first, "office"), of(3))
		s.tryJoin(at(second, "office"), of(3)).refused(fault.RateLimited)
		s.hold(at(first, "office"), "A1", "A2").is(booking.Pending) // waiting keeps nobody from seats that are free
	})
}
