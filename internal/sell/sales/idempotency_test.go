package sales_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
)

var twoSeats = booking.Request{Count: 2}

func TestARetryGetsTheSameBookingOnAnyServerAndAfterARestart(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		running := s.another()
		running.expectSeats("")
		b := s.ask(keyed(first, "k"), twoSeats).is(booking.Pending)

		testkit.Equal(t, "the retry", s.ask(keyed(first, "k"), twoSeats).is(booking.Pending).ID, b.ID)
		testkit.Equal(t, "the retry on another server", running.ask(keyed(first, "k"), twoSeats).is(booking.Pending).ID, b.ID)
		s = s.restarted()
		testkit.Equal(t, "the retry after a restart", s.ask(keyed(first, "k"), twoSeats).is(booking.Pending).ID, b.ID)
		testkit.Equal(t, "the bookings stored", s.Count("bookings"), 1)
	})
}

func TestARetryThatSharesABatchWithTheOriginalHasOneEffect(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		var answers [2]answer
		ask := func(i int) func(context.Context) {
			return func(ctx context.Context) {
				answers[i] = s.answer(s.Sales.Hold(ctx, keyed(first, "k"), s.show, &twoSeats))
			}
		}
		testengine.Together(t.Context(), s.Engine, s.show, ask(0), ask(1))
		testkit.Equal(t, "the retry", answers[1].is(booking.Pending).ID, answers[0].is(booking.Pending).ID)
		testkit.Equal(t, "the bookings stored", s.Count("bookings"), 1)
	})
}

func TestARetryIsAnsweredBeforeAnyRefusalWithTheBookingAsItStands(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		b := s.hold(keyed(first, "k"), "A1").is(booking.Pending)
		s.at(300)
		s.hold(keyed(first, "k"), "A1").is(booking.Expired)
		s.buy(second, "A1")
		s.Clock.Set(eveningStart)
		testkit.Equal(t, "the retry", s.hold(keyed(first, "k"), "A1").is(booking.Expired).ID, b.ID)
	})
}

func TestALateRetryDoesNotUndoWhatCameAfterIt(t *testing.T) {
	onBoth(t, "", func(_ *testing.T, s server) {
		b := s.hold(first, "A1").is(booking.Pending)
		s.move(keyed(first, "no change"), b, "A1").is(booking.Pending, "A1")
		s.move(keyed(first, "change"), b, "A2").is(booking.Pending, "A2")
		s.move(first, b, "A3").is(booking.Pending, "A3")

		s = s.restarted()
		s.move(keyed(first, "no change"), b, "A1").is(booking.Pending, "A3")
		s.move(keyed(first, "change"), b, "A2").is(booking.Pending, "A3")
	})
}

func TestAKeyCannotBeUsedForAnotherRequest(t *testing.T) {
	onBoth(t, "", func(_ *testing.T, s server) {
		b := s.hold(keyed(first, "k"), "A1").is(booking.Pending)
		for _, s := range []server{s, s.another()} {
			s.hold(keyed(first, "k"), "A2").refused(fault.IdempotencyMismatch)
			s.move(keyed(first, "k"), b, "A1").refused(fault.IdempotencyMismatch)
			s.cancel(keyed(first, "k"), b).refused(fault.IdempotencyMismatch)
		}
		s.expectSeats("A1:held")
	})
}

func TestAKeyBelongsToOneCallerBuyerAndShow(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		for _, c := range []access.Caller{
			access.APIKey("web", access.AllCinemas()).For("first").WithKey("k"),
			access.APIKey("web", access.AllCinemas()).For("second").WithKey("k"),
			access.APIKey("kiosk", access.AllCinemas()).For("first").WithKey("k"),
			access.APIKey("web", access.AllCinemas()).For("firs").WithKey("tk"),
		} {
			s.ask(c, twoSeats).is(booking.Pending)
			s.selling(s.Matinee).ask(c, twoSeats).is(booking.Pending)
		}
		testkit.Equal(t, "the bookings stored", s.Count("bookings"), 8)
	})
}

func TestARefusalOfSeatsIsNotRemembered(t *testing.T) {
	onBoth(t, "", func(_ *testing.T, s server) {
		b := s.hold(first, "A1").is(booking.Pending)
		s.hold(keyed(second, "k"), "A1").refused(fault.SeatsTaken, "A1")
		s.cancel(first, b).is(booking.Cancelled)
		s.hold(keyed(second, "k"), "A1").is(booking.Pending, "A1")
	})
}

func TestARetryOfMoneyThatBoughtNothingGetsTheSameRefusal(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		b := s.hold(first, "A1").is(booking.Pending)
		short := booking.Report{ID: "short", Status: booking.PaymentSuccess, Amount: 100}
		s.report(keyed(first, "k"), b, short).refused(fault.WrongAmount)
		s.report(keyed(first, "k"), b, short).refused(fault.WrongAmount)
		s.another().report(keyed(first, "k"), b, short).refused(fault.WrongAmount)
		expectOwed(t, s.look(first, b).is(booking.Pending), 100, booking.WrongAmount)
	})
}

func TestAKeyIsKeptForSevenDays(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		s.Clock.Advance(-30 * 24 * time.Hour)
		s.hold(keyed(first, "one"), "A1").is(booking.Pending)
		s.hold(keyed(first, "two"), "A2").is(booking.Pending)

		s.Clock.Advance(7 * 24 * time.Hour)
		s.hold(keyed(first, "one"), "A1").is(booking.Expired)
		s.another().hold(keyed(first, "two"), "A2").is(booking.Expired)

		s.Clock.Advance(time.Millisecond)
		anew := s.hold(keyed(first, "one"), "A1").is(booking.Pending)
		s.another().hold(keyed(first, "two"), "B2").is(booking.Pending)
		testkit.Equal(t, "the retry of the new hold", s.another().hold(keyed(first, "one"), "A1").is(booking.Pending).ID, anew.ID)
	})
}

func TestAKeyMustBeShortPlainText(t *testing.T) {
	onBoth(t, "", func(_ *testing.T, s server) {
		s.hold(keyed(first, strings.Repeat("k", 256)), "A1").refused(fault.Invalid)
		s.hold(keyed(first, "k\x00"), "A1").refused(fault.Invalid)
		s.hold(keyed(first, strings.Repeat("k", 255)), "A1").is(booking.Pending)
	})
}
