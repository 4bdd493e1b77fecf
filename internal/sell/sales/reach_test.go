package sales_test

import (
	"slices"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/testkit"
)

// expectOutOfReach expects that, for a caller, the booking does not exist.
func (s server) expectOutOfReach(c access.Caller, b *booking.Booking) {
	s.Helper()
	s.look(c, b).refused(fault.NotFound)
	s.pay(c, b).refused(fault.NotFound)
	s.report(c, b, failed("card")).refused(fault.NotFound)
	s.move(c, b, "B1").refused(fault.NotFound)
	s.cancel(c, b).refused(fault.NotFound)
	_, err := s.Sales.Quote(s.Context(), c, b.ID, booking.Cancellation{})
	testkit.Equal(s.TB, "the answer to a quote", fault.CodeOf(err), fault.NotFound)
}

func TestOneBuyerCannotSeeConfirmChangeOrReleaseAnothersBooking(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		held, paid, nobodys := s.hold(first, "A1").is(booking.Pending), s.buy(first, "A2"), s.hold(staff, "A3").is(booking.Pending)
		before := s.version()
		for _, b := range []*booking.Booking{held, paid, nobodys} {
			s.expectOutOfReach(second, b)
		}
		testkit.Equal(t, "the show's version", s.version(), before)

		s.move(staff, held, "A4").is(booking.Pending)
		s.pay(first, held).is(booking.Confirmed, "A4")
	})
}

func TestABookingThatDoesNotExistIsNotFound(t *testing.T) {
	onBoth(t, "", func(_ *testing.T, s server) {
		b := s.hold(first, "A1").is(booking.Pending)
		for _, id := range []booking.ID{{}, {Show: s.show, Number: b.ID.Number + 1}, {Show: s.Matinee, Number: b.ID.Number}} {
			s.expectOutOfReach(staff, &booking.Booking{ID: id})
		}
	})
}

func TestACallerLimitedToOtherCinemasReachesNothing(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		b := s.hold(first, "A1").is(booking.Pending)
		show, err := showstore.New(s.Store).Show(t.Context(), s.show)
		if err != nil {
			t.Fatal(err)
		}
		here, elsewhere := access.APIKey("local", access.Only(show.Cinema.ID)), access.APIKey("local", access.Only(show.Cinema.ID+1000))

		s.hold(elsewhere, "A2").refused(fault.Forbidden)
		s.expectOutOfReach(elsewhere, b)
		testkit.Equal(t, "the bookings listed elsewhere", len(s.list(elsewhere, 0)), 0)

		testkit.Equal(t, "the bookings listed here", len(s.list(here, 0)), 1)
		s.cancel(here, b).is(booking.Cancelled)
	})
}

// list follows the pages of a caller's bookings to their end.
func (s server) list(c access.Caller, show catalog.ID) (all []*booking.Booking) {
	s.Helper()
	for cursor := ""; ; {
		page, err := s.Sales.Bookings(s.Context(), c, show, cursor)
		if err != nil {
			s.Fatal(err)
		}
		all, cursor = append(all, page.Items...), page.Next
		if cursor == "" {
			return all
		}
	}
}

func TestABuyerListsOnlyTheirOwnBookingsNewestFirstAsTheyStand(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		s.buy(second, "B1")
		var want []booking.ID
		for i := range catalog.DefaultPageSize + 2 {
			want = append(want, s.selling([]catalog.ID{s.show, s.Matinee}[i%2]).hold(first, "A1").is(booking.Pending).ID)
			s.Clock.Advance(5 * time.Minute)
		}
		slices.Reverse(want)

		listed := s.list(first, 0)
		testkit.Equal(t, "the first buyer's bookings", len(listed), len(want))
		for i, b := range listed {
			testkit.Equal(t, "the booking", b.ID, want[i])
			testkit.Equal(t, "its status", b.Status, booking.Expired)
		}
		testkit.Equal(t, "those at the matinee", len(s.list(first, s.Matinee)), len(want)/2)
		testkit.Equal(t, "everybody's bookings", len(s.list(staff, 0)), len(want)+1)

		_, err := s.Sales.Bookings(t.Context(), first, 0, "no cursor")
		testkit.Equal(t, "the answer to a made-up cursor", fault.CodeOf(err), fault.Invalid)
	})
}
