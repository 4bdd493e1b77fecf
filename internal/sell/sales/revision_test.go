package sales_test

import (
	"fmt"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/testkit"
)

// revise has another process import the cinema with other prices and another plan.
func (s server) revise(regular int, plan string) {
	s.Helper()
	s.another().Import(fmt.Sprintf(`
[[cinema]]
name = "Regal"
city = "Pune"
timezone = "Asia/Kolkata"
currency = "INR"
prices = { regular = "%d", premium = "350" }
screen = [{ name = "1", plan = %q }]
`, regular, plan), "")
}

const regalPlan = "A rr.rrrr.rr\nB pp.pppp.pp\nC wc.rrrr.rr\n"

func TestAPriceImportedElsewhereAppliesToTheNextHoldAndNotToEarlierOnes(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		earlier := s.hold(first, "A1").is(booking.Pending)
		s.revise(250, regalPlan)

		testkit.Equal(t, "the next hold", s.hold(second, "A2").is(booking.Pending).Total, 25000)
		earlier = s.move(first, earlier, "A1", "A3").is(booking.Pending)
		testkit.Equal(t, "the earlier hold with a seat added", earlier.Total, 20000+25000)
		s.pay(first, earlier).is(booking.Confirmed)
	})
}

func TestAPriceImportedElsewhereShowsOnTheNextSeatMap(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		price := func() int64 {
			snapshot, err := s.Sales.Seats(t.Context(), s.show)
			if err != nil {
				t.Fatal(err)
			}
			return snapshot.Map().Seats[0].Price
		}
		testkit.Equal(t, "the price before", price(), 20000)
		s.revise(250, regalPlan)
		testkit.Equal(t, "the price after", price(), 25000)
	})
}

func TestAPlanImportedElsewhereAppliesToTheNextDecisionUnlessSeatsAreTaken(t *testing.T) {
	onBoth(t, "", func(_ *testing.T, s server) {
		matinee := s.selling(s.Matinee)
		matinee.buy(first, "B1")
		s.hold(first, "D1").refused(fault.UnknownSeat, "D1")
		s.revise(200, "A rr\nD rrrrr")

		s.hold(first, "D1").is(booking.Pending, "D1")
		s.hold(first, "B1").refused(fault.UnknownSeat, "B1")
		matinee.hold(first, "D1").refused(fault.UnknownSeat, "D1")
		matinee.expectSeats("B1:booked")
	})
}

func TestAPolicyImportedElsewhereLiftsARefusalAndKeepsKeys(t *testing.T) {
	onBoth(t, "max_seats = 1", func(t *testing.T, s server) {
		b := s.hold(keyed(first, "k"), "A1").is(booking.Pending)
		s.hold(second, "B1", "B2").refused(fault.TooManySeats)
		s.another().Regal("max_seats = 2")

		s.hold(second, "B1", "B2").is(booking.Pending)
		testkit.Equal(t, "the retry", s.hold(keyed(first, "k"), "A1").is(booking.Pending).ID, b.ID)
	})
}
