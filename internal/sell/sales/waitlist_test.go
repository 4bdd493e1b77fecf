package sales_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/seating"
)

const (
	offerLasts = 15 * time.Minute
	wholeRoom  = "A1 A2 A3 A4 A5 A6 A7 A8 B1 B2 B3 B4 B5 B6 B7 B8 C1 C2 C3 C4 C5 C6 C7 C8"
)

var showTime = time.Date(2031, time.January, 23, 13, 30, 0, 0, time.UTC)

func (s server) block(blocked bool, seats ...string) {
	s.Helper()
	testkit.Equal(s.TB, "the error", s.Sales.Block(s.Context(), staff, s.show, seats, blocked), nil)
}

// only blocks all other seats.
func (s server) only(seats ...string) {
	s.Helper()
	s.block(true, slices.DeleteFunc(strings.Fields(wholeRoom), func(seat string) bool { return slices.Contains(seats, seat) })...)
}

func (s server) tryJoin(c access.Caller, wish booking.Wish) answer {
	_, err := s.Sales.Join(s.Context(), c, s.show, wish)
	return s.answer(nil, err)
}

func (s server) join(c access.Caller, wish booking.Wish) booking.ID {
	s.Helper()
	p, err := s.Sales.Join(s.Context(), c, s.show, wish)
	testkit.Equal(s.TB, "the error", err, nil)
	return p.ID
}

func of(count int) booking.Wish { return booking.Wish{Count: count} }

func (s server) leave(c access.Caller, id booking.ID) answer {
	_, err := s.Sales.Leave(s.Context(), c, id)
	return s.answer(nil, err)
}

// stands expects a party to be as in "waiting 2" or "offered A1 A2", and returns any hold that it has had.
func (s server) stands(id booking.ID, want string) (hold *booking.Booking) {
	s.Helper()
	p, err := s.Sales.Party(s.Context(), staff, id)
	testkit.Equal(s.TB, "the error", err, nil)
	got := string(p.Status)
	if p.Booking != (booking.ID{}) {
		hold = s.look(staff, &booking.Booking{ID: p.Booking}).booking
	}
	switch p.Status {
	case booking.PartyWaiting:
		got += fmt.Sprint(" ", p.Place)
	case booking.PartyOffered:
		got += " " + strings.Join(hold.Seats, " ")
	}
	testkit.Equal(s.TB, "the party", got, want)
	return hold
}

func TestAPartyIsOfferedSeatsTogetherOrKeepsItsPlace(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		other := s.another()
		s.only("A1", "A2", "A3", "A4", "A5", "A7")
		sold := s.buy(staff, "A1", "A2", "A3", "A4", "A5", "A7")
		three, two, one := s.join(first, of(3)), other.join(second, of(2)), s.join(third, of(1))
		other.stands(one, "waiting 3")

		other.cancel(staff, sold, "A1", "A2", "A3").is(booking.Confirmed) // three in a row, but across an aisle
		s.stands(three, "waiting 1")
		s.stands(two, "offered A1 A2")
		s.stands(one, "offered A3")

		s.cancel(staff, sold).is(booking.Cancelled)
		other.stands(three, "waiting 1")
		testkit.Equal(t, "the error", other.leave(third, one).err, nil)
		offer := s.restarted().stands(three, "offered A3 A4 A5")
		testkit.Equal(t, "the owner", offer.Buyer, first.Buyer)
		expectDeadline(t, offer, int(offerLasts.Seconds()))
	})
}

func TestLapsedSeatsGoToTheWaitlistBeforeThePublicWithNoSweeper(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		stale := s.another()
		s.only("A1", "A2")
		stale.hold(staff, "A1", "A2").is(booking.Pending)
		early, late := s.join(first, of(2)), s.join(second, of(2))

		s.at(300)
		stale.hold(third, "A1").refused(fault.SeatsTaken, "A1")
		offer := s.stands(early, "offered A1 A2")

		s.Clock.Advance(offerLasts)
		s.ask(third, booking.Request{Count: 1}).refused(fault.NoSeatsTogether)
		stale.pay(first, offer).refused(fault.HoldExpired)
		stale.stands(early, "lapsed")
		stale.stands(late, "offered A1 A2")

		s.Clock.Advance(offerLasts)
		stale.hold(third, "A1").is(booking.Pending)
		testkit.Equal(t, "offers", s.Count("events WHERE type = 'waitlist.offered'"), 2)
	})
}

func TestReleasedSeatsAreOfferedBeforeTheNextCommandOfTheSameBatch(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		s.only("A1")
		hold := s.hold(staff, "A1").is(booking.Pending)
		party := s.join(first, of(1))
		var released, grabbed answer
		testengine.Together(t.Context(), s.Engine, s.show,
			func(ctx context.Context) {
				released = s.answer(s.Sales.Cancel(ctx, staff, hold.ID, booking.Cancellation{}))
			},
			func(ctx context.Context) {
				grabbed = s.answer(s.Sales.Hold(ctx, second, s.show, &booking.Request{Count: 1}))
			})
		released.is(booking.Cancelled)
		grabbed.refused(fault.NoSeatsTogether)
		s.stands(party, "offered A1")
	})
}

func TestAUsedOfferStaysUsed(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		s.only()
		early, late := s.join(first, of(2)), s.join(second, of(2))
		s.block(false, "B1", "B2")
		bought := s.pay(first, s.stands(early, "offered B1 B2")).is(booking.Confirmed)
		testkit.Equal(t, "the error", s.leave(first, early).err, nil)
		s.stands(late, "waiting 1")

		s.another().cancel(first, bought).is(booking.Cancelled)
		s.stands(late, "offered B1 B2")
		s = s.restarted()
		s.Clock.Advance(offerLasts)
		s.stands(early, "used")
		s.hold(third, "B1", "B2").is(booking.Pending)
	})
}

func TestTheWaitlistSurvivesAChangeOfPricesAndTicketTypes(t *testing.T) {
	onBoth(t, `ticket_types = [{ name = "early", percent = -50 }]`, func(t *testing.T, s server) {
		s.only()
		early := s.join(first, of(1))
		s.another().Regal(`ticket_types = [{ name = "full" }]`)
		late := s.join(second, of(1))
		s.block(false, "A1")
		testkit.Equal(t, "the price", s.stands(early, "offered A1").Total, 20000)
		s.stands(late, "waiting 1")
	})
}

func TestAPartyGetsOnlyTheKindOfSeatsThatItWaitsFor(t *testing.T) {
	onBoth(t, "", func(_ *testing.T, s server) {
		s.only()
		premium, wheelchair := s.join(first, booking.Wish{Count: 2, Class: "Premium"}), s.join(second, booking.Wish{Count: 2, Wheelchairs: 1})
		anywhere := s.join(third, of(2))
		s.block(false, "C1", "C2", "A1", "A2")
		s.stands(premium, "waiting 1")
		s.stands(wheelchair, "offered C1 C2")
		s.stands(anywhere, "offered A1 A2")
	})
}

func TestOffersStopHalfAnHourBeforeTheShow(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		s.only()
		early, late := s.join(first, of(1)), s.join(second, of(1))
		s.Clock.Set(showTime.Add(-30*time.Minute - time.Millisecond))
		s.block(false, "A1")
		s.stands(early, "offered A1")
		s.Clock.Advance(time.Millisecond)
		s.block(false, "A2")
		s.stands(late, "closed")
		s.tryJoin(third, of(1)).refused(fault.SalesClosed)
		s.hold(third, "A2").is(booking.Pending)

		s.Clock.Advance(time.Minute)
		_, err := s.Sales.CancelShow(t.Context(), staff, s.show)
		testkit.Equal(t, "the error", err, nil)
		s.stands(early, "lapsed")
	})
}

func TestJoiningAndLeaving(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		other := s.another()
		s.only()
		s.tryJoin(first, of(0)).refused(fault.Invalid)
		s.tryJoin(first, of(11)).refused(fault.TooManySeats)
		s.tryJoin(first, of(5)).refused(fault.NoSeatsTogether)
		s.tryJoin(first, booking.Wish{Count: 1, Class: "box"}).refused(fault.Invalid)
		s.tryJoin(access.Program().For(names.GuestRef("g")), of(1)).refused(fault.Invalid)

		party, behind := s.join(keyed(first, "k"), of(2)), s.join(second, of(2))
		testkit.Equal(t, "the retry", other.join(keyed(first, "k"), of(2)), party)
		other.tryJoin(keyed(first, "k"), of(3)).refused(fault.IdempotencyMismatch)
		other.tryJoin(first, of(1)).refused(fault.AlreadyWaiting)
		other.leave(second, party).refused(fault.NotFound)
		for _, at := range []server{other, s} {
			testkit.Equal(t, "the error", at.leave(first, party).err, nil)
		}
		s.stands(behind, "waiting 1")
		s = s.restarted()
		testkit.Equal(t, "the late retry", s.join(keyed(first, "k"), of(2)), party)
		s.stands(party, "left")
		s.stands(s.join(first, of(2)), "waiting 2")
	})
}

func TestAPartyThatFitsAtOnceHasAnOfferOnlyFromATrustedCaller(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		s.only("A1", "A2")
		before := s.version()
		s.tryJoin(access.Public("home").For("app"), of(2)).refused(fault.SeatsFree)
		testkit.Equal(t, "the version", s.version(), before)
		party := s.join(keyed(first, "k"), of(2))
		testkit.Equal(t, "the retry", s.another().join(keyed(first, "k"), of(2)), party)
		s.stands(party, "offered A1 A2")
	})
}

func TestAStaleServerTakesBackTheOfferThatItDecidedOn(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		other := s.another()
		s.only()
		gone, next := s.join(first, of(2)), s.join(second, of(2))
		testkit.Equal(t, "the error", other.leave(first, gone).err, nil)
		s.block(false, "A1", "A2")
		for _, at := range []server{s, other} {
			at.stands(gone, "left")
			at.stands(next, "offered A1 A2")
		}
	})
}

// moody fails for parties of two while it is broken.
type moody struct{ broken atomic.Bool }

func (m *moody) Allocate(r seating.Request) []int {
	if r.Count == 2 && m.broken.Load() {
		panic("no pairs today")
	}
	return seating.Best{}.Allocate(r)
}

func TestAFailingAllocatorCostsAPartyNeitherItsPlaceNorAnybodyTheirCommand(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		var allocator moody
		s := open(t, location, "", app.Config{Engine: engine.Options{Policies: rules.Policies{Allocator: &allocator}}})
		s.only("A1", "A2", "A7")
		hold := s.hold(staff, "A1", "A2", "A7").is(booking.Pending)
		pair, single := s.join(first, of(2)), s.join(second, booking.Wish{Count: 1, Class: "premium"})

		allocator.broken.Store(true)
		s.cancel(staff, hold).is(booking.Cancelled)
		s.block(false, "B1")
		s.stands(pair, "waiting 1")
		s.stands(single, "offered B1")

		allocator.broken.Store(false)
		s.hold(third, "A1").refused(fault.SeatsTaken, "A1")
		s.stands(pair, "offered A1 A2")
		s.Audit()
	})
}
