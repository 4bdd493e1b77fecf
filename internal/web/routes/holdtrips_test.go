package routes_test

import (
	"fmt"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestAHoldTakesOneRoundTripAndTwoWithAnAllowance(t *testing.T) {
	t.Parallel()
	location, trips := countTrips(t, testdb.Postgres(t))
	a := testapp.Open(t, location, new(testapp.Clock), app.Config{})
	show, _ := a.Regal(`ticket_types = [{ name = "adult" }, { name = "pass", price = "0", requires = "Festival" }]
memberships = [{ name = "Festival", price = "2000", days = 365, tickets = 5 }]`)
	a.Import("[[coupon]]\ncode = 'FEW'\npercent = 10\nuses = 5", "")
	grants := []booking.MembershipGrant{{Buyer: "first", Name: "Festival"}, {Buyer: "second", Name: "Festival"}}
	got(a.Members.Grant(a.Context(), access.Program(), a.Show(show).Cinema, grants, false))

	var counts []int64
	hold := func(buyer, seat string, r booking.Request) {
		before := trips.Load()
		r.Seats = []string{seat}
		_, err := a.Sales.Hold(a.Context(), access.Program().For(buyer), show, &r)
		if (err != nil) != (buyer == "late") {
			t.Fatalf("%s at %s: %v", buyer, seat, err)
		}
		counts = append(counts, trips.Load()-before)
	}
	hold("first", "A1", booking.Request{Coupon: new("FEW")})
	counts = nil // that one loaded the show
	hold("first", "A2", booking.Request{})
	hold("late", "A2", booking.Request{})
	hold("first", "A3", booking.Request{})
	hold("first", "A4", booking.Request{Coupon: new("FEW")})
	hold("first", "B1", booking.Request{TicketTypes: map[string]string{"B1": "pass"}})
	hold("second", "B2", booking.Request{TicketTypes: map[string]string{"B2": "pass"}})
	hold("second", "B3", booking.Request{TicketTypes: map[string]string{"B3": "pass"}}) // the server remembers that pass
	if got, want := fmt.Sprint(counts), "[1 1 1 2 2 2 1]"; got != want {
		t.Errorf("the round trips are %s, want %s", got, want)
	}
}
