package shop_test

import (
	"regexp"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testmail"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/email"
)

const terms = `
ticket_types = [{ name = "adult" }, { name = "child", percent = -50 }]
add_ons = [{ name = "Popcorn", price = "100" }]
loyalty = 10
refunds = [{ before = "24h", percent = 100 }, { before = "2h", percent = 50 }]
payments = ["pretend", "counter"]

[[coupon]]
code = "TEN"
percent = 10
`

// fixture is a site that takes payments and sends mail.
type fixture struct {
	*testsite.Site
	inbox *testmail.Inbox
}

func emptyShop(t *testing.T, database string) *fixture {
	t.Helper()
	inbox := testmail.Start(t)
	mailer := testkit.Get(email.New(email.Config{URL: inbox.URL, From: "tickets@example.com"}))
	config := app.Config{Observers: map[string]notify.Observer{"email": mailer}}
	return &fixture{testsite.Setup{NoCinema: true, Online: true, Config: config}.Open(t, database), inbox}
}

// start serves a new application, as after a restart.
func (f *fixture) start() { f.Serve(f.Another()) }

func regal(t *testing.T, database string) *fixture {
	t.Helper()
	f := emptyShop(t, database)
	f.Regal(terms)
	return f
}

func newRegal(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	return regal(t, testdb.SQLite(t))
}

func (f *fixture) seatsURL() string { return f.PublicURL + "/shows/" + f.Evening.String() }

func (f *fixture) seatPage() *testbrowser.Page { return f.Visit("/shows/" + f.Evening.String()) }

func pick(seats ...string) (fields []string) {
	for _, seat := range seats {
		fields = append(fields, "seat", seat)
	}
	return fields
}

// checkout holds seats for a new buyer.
func (f *fixture) checkout(seats ...string) *testbrowser.Page {
	f.Helper()
	return f.seatPage().Press("Continue", pick(seats...)...).Says("Your order")
}

// buy returns a new buyer's tickets.
func (f *fixture) buy(address string, seats ...string) *testbrowser.Page {
	f.Helper()
	return f.checkout(seats...).Press("Pay", "email", address).Press("Pay").Says("You’re booked")
}

func (f *fixture) take(show catalog.ID, seats ...string) {
	f.Helper()
	f.HoldAt(show, booking.Request{Seats: seats})
}

// bookings returns everybody's, newest first, and fails the test unless there are so many and the books are sound.
func (f *fixture) bookings(want int) []*booking.Booking {
	f.Helper()
	page, err := f.Sales.Bookings(f.Context(), access.Program(), f.Evening, "")
	if err != nil || len(page.Items) != want {
		f.Fatalf("got %d bookings, %v; want %d", len(page.Items), err, want)
	}
	f.Audit()
	return page.Items
}

// mailed sends what is due, and returns the first match in the first message that has one.
func (f *fixture) mailed(pattern string) string {
	f.Helper()
	f.Work()
	for {
		if match := regexp.MustCompile(pattern).FindString(f.inbox.Next(f.TB).Text); match != "" {
			return match
		}
	}
}
