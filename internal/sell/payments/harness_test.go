package payments_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/web/api"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/payment"
)

const (
	stripe, razorpay = "stripe", "razorpay"
	poll             = 3 * time.Second
	window           = 10 * time.Minute
	day              = 24 * time.Hour
)

var (
	staff = access.Program()
	// showTime is when the evening show begins.
	showTime = time.Date(2031, time.January, 23, 13, 30, 0, 0, time.UTC)
)

// cinema is the Regal with fakes of both providers. No webhooks come unless the test asks for them.
type cinema struct {
	*testapp.App
	// Fake is the service behind account, which is what buyers pay by.
	*fakepay.Fake
	account  string
	accounts accounts
	events   *eventLog
}

// atStripe runs a script on both databases, with keys for the venue file, and then checks the books.
func atStripe(t *testing.T, keys string, script func(*cinema)) { at(t, stripe, keys, script) }

// atEach is atStripe for both providers.
func atEach(t *testing.T, keys string, script func(*cinema)) {
	t.Parallel()
	for _, account := range []string{stripe, razorpay} {
		t.Run(account, func(t *testing.T) { at(t, account, keys, script) })
	}
}

func at(t *testing.T, account, keys string, script func(*cinema)) {
	testdb.Each(t, func(t *testing.T, location string) {
		clock := new(testapp.Clock)
		c := &cinema{account: account, accounts: openAccounts(t, fakepay.Config{Now: clock.Now}), events: new(eventLog)}
		c.Fake = c.accounts[account].Fake
		c.App = testapp.Open(t, location, clock, app.Config{
			Providers: c.accounts.providers(t), Observers: map[string]notify.Observer{"log": c.events},
			ReturnURLs: []string{"https://app.example.com/paid"},
		})
		c.Regal(keys)

		script(c)

		c.wait(15 * day)
		c.Audit()
		c.accounts.compare(t, c.App)
	})
}

// server starts another server on the same database, after any changes to its set-up.
func (c *cinema) server(changes ...func(*app.Config)) *cinema {
	other, config := *c, c.Config
	config.Providers, config.Observers = c.accounts.providers(c.TB), map[string]notify.Observer{"log": c.events}
	for _, change := range changes {
		change(&config)
	}
	other.App = c.AnotherWith(config)
	return &other
}

// through puts something between a server and the provider.
func (c *cinema) through(wrap func(payment.Provider) payment.Provider) *cinema {
	return c.server(func(config *app.Config) { config.Providers[c.account] = wrap(config.Providers[c.account]) })
}

// by is the same cinema for a buyer who pays by another account.
func (c *cinema) by(account string) *cinema {
	other := *c
	other.account, other.Fake = account, c.accounts[account].Fake
	return &other
}

// listen has the provider send webhooks.
func (c *cinema) listen() {
	mux := http.NewServeMux()
	api.Register(mux, c.App.App)
	server := httptest.NewServer(mux)
	c.Cleanup(func() { c.Flush(); server.Close() })
	c.SetWebhookURL(server.URL + "/v1/providers/" + c.account + "/webhook")
}

// wait lets the webhooks arrive, moves the clock, and does the background work.
func (c *cinema) wait(d time.Duration) {
	c.Helper()
	c.Flush()
	c.Wait(d)
}

func (c *cinema) holdFor(buyer string, r booking.Request) *booking.Booking {
	c.Helper()
	b, err := c.TryHold(staff.For(buyer), c.Evening, r)
	c.Must(err)
	return b
}

func (c *cinema) tryCheckout(b *booking.Booking, checkout booking.Checkout) (booking.Started, error) {
	return c.Payments.Start(c.Context(), staff, access.OrderOf(b.ID), checkout)
}

// checkout returns the address of the page to pay on.
func (c *cinema) checkout(b *booking.Booking) string {
	c.Helper()
	started, err := c.tryCheckout(b, booking.Checkout{Provider: c.account})
	c.Must(err)
	return started.URL
}

// buy pays for seats through the provider.
func (c *cinema) buy(seats ...string) (b *booking.Booking, page string) {
	c.Helper()
	b = c.Hold(seats...)
	page = c.checkout(b)
	c.Must(c.Pay(page))
	c.wait(0)
	c.expect(b, "confirmed | success")
	return b, page
}

// expect takes the booking's status, its payments and its refunds in rupees, as in "expired | success:hold-expired | paid 200".
func (c *cinema) expect(b *booking.Booking, want string) {
	c.Helper()
	b = c.Reload(b)
	var payments, refunds []string
	for _, p := range b.Payments {
		payments = append(payments, strings.TrimSuffix(fmt.Sprintf("%s:%s", p.Status, p.Unused), ":"))
	}
	for _, r := range b.Refunds {
		refunds = append(refunds, fmt.Sprint(r.Status, " ", float64(r.Amount)/100))
	}
	got := fmt.Sprintf("%s | %s | %s", b.Status, strings.Join(payments, ", "), strings.Join(refunds, ", "))
	c.Equal("the booking", strings.TrimRight(got, " |"), want)
}

// listed returns the amounts in one of staff's lists of refunds.
func (c *cinema) listed(status string) (amounts []int64) {
	c.Helper()
	page, err := c.Payments.Refunds(c.Context(), staff, status, "")
	c.Must(err)
	for _, r := range page.Items {
		amounts = append(amounts, r.Amount)
	}
	return amounts
}

type eventLog struct {
	sync.Mutex
	types []booking.EventType
}

func (l *eventLog) Observe(_ context.Context, n notify.Notice) error {
	l.Lock()
	defer l.Unlock()
	l.types = append(l.types, n.Event.Type)
	return nil
}

// heard checks how many events of a type an observer has had.
func (c *cinema) heard(kind booking.EventType, want int) {
	c.Helper()
	c.events.Lock()
	defer c.events.Unlock()
	c.Equal(string(kind)+" events", len(slices.DeleteFunc(slices.Clone(c.events.types), func(t booking.EventType) bool { return t != kind })), want)
}
