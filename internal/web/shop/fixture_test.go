package shop_test

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"sync/atomic"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/demo/pretend"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testmail"
	"github.com/usher-cinema/usher/internal/web/routes"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/email"
	"github.com/usher-cinema/usher/payment"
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

// fixture is a shop on a real server. Its provider's pages are on another origin, as a real one's are.
type fixture struct {
	*testapp.App
	t        *testing.T
	clock    testapp.Clock
	inbox    *testmail.Inbox
	provider *pretend.Provider
	server   *httptest.Server
	handler  atomic.Pointer[http.ServeMux]
	config   app.Config
	database string
	// show is the evening show of [testapp.App.Regal], where the fixture has that cinema.
	show catalog.ID
}

func emptyShop(t *testing.T, database string) *fixture {
	t.Helper()
	f := &fixture{t: t, inbox: testmail.Start(t), database: database}
	payments := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { f.provider.ServeHTTP(w, r) }))
	f.provider = pretend.New(payments.URL)
	f.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { f.handler.Load().ServeHTTP(w, r) }))
	t.Cleanup(payments.Close)
	t.Cleanup(f.server.Close)
	mailer, err := email.New(email.Config{URL: f.inbox.URL, From: "tickets@example.com"})
	if err != nil {
		t.Fatal(err)
	}
	f.config = app.Config{
		PublicURL: f.server.URL,
		Providers: map[string]payment.Provider{"pretend": f.provider}, Observers: map[string]notify.Observer{"email": mailer},
	}
	f.start()
	return f
}

// start serves a new application, as after a restart.
func (f *fixture) start() {
	f.App = testapp.Open(f.t, f.database, &f.clock, f.config)
	f.handler.Store(routes.All(f.App.App))
}

func regal(t *testing.T, database string) *fixture {
	t.Helper()
	f := emptyShop(t, database)
	f.show, _ = f.Regal(terms)
	return f
}

func newRegal(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	return regal(t, testdb.SQLite(t))
}

func (f *fixture) seatsURL() string { return f.PublicURL + "/shows/" + f.show.String() }

// visit opens a path in a new browser.
func (f *fixture) visit(path string) *testbrowser.Page {
	f.t.Helper()
	return testbrowser.NewPlain(f.t).Get(f.PublicURL + path)
}

func (f *fixture) seatPage() *testbrowser.Page { return f.visit("/shows/" + f.show.String()) }

func pick(seats ...string) (fields []string) {
	for _, seat := range seats {
		fields = append(fields, "seat", seat)
	}
	return fields
}

// checkout holds seats for a new buyer.
func (f *fixture) checkout(seats ...string) *testbrowser.Page {
	f.t.Helper()
	return f.seatPage().Press("Continue", pick(seats...)...).Says("Your order")
}

// buy returns a new buyer's tickets.
func (f *fixture) buy(address string, seats ...string) *testbrowser.Page {
	f.t.Helper()
	return f.checkout(seats...).Press("Pay", "email", address).Press("Pay").Says("You’re booked")
}

func (f *fixture) take(show catalog.ID, seats ...string) {
	f.t.Helper()
	if _, err := f.Sales.Hold(f.t.Context(), access.Program(), show, &booking.Request{Seats: seats}); err != nil {
		f.t.Fatal(err)
	}
}

// bookings returns everybody's, newest first, and fails the test unless there are so many and the books are sound.
func (f *fixture) bookings(want int) []*booking.Booking {
	f.t.Helper()
	page, err := f.Sales.Bookings(f.t.Context(), access.Program(), f.show, "")
	if err != nil || len(page.Items) != want {
		f.t.Fatalf("got %d bookings, %v; want %d", len(page.Items), err, want)
	}
	f.Audit()
	return page.Items
}

// mailed sends what is due, and returns the first match in the first message that has one.
func (f *fixture) mailed(pattern string) string {
	f.t.Helper()
	f.Work()
	for {
		if match := regexp.MustCompile(pattern).FindString(f.inbox.Next(f.t).Text); match != "" {
			return match
		}
	}
}
