package integrations_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/integrations"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/cinema/reports"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/payment"
	"github.com/usher-cinema/usher/payment/razorpay"
	"github.com/usher-cinema/usher/payment/stripe"
)

var tester = access.Staff(1, access.AllCinemas())

// twoModes is an account at a provider, with keys for each of its modes.
type twoModes struct {
	name, address      string
	liveFake, testFake *fakepay.Fake
	live, test         payment.Provider
}

func newTwoModes(t *testing.T, name string) *twoModes {
	t.Helper()
	newFake := map[string]func(fakepay.Config) *fakepay.Fake{integrations.Stripe: fakepay.NewStripe, integrations.Razorpay: fakepay.NewRazorpay}[name]
	now := new(testapp.Clock).Now
	m := &twoModes{name: name, liveFake: newFake(fakepay.Config{Seed: 1, Now: now}), testFake: newFake(fakepay.Config{Seed: 2, Now: now, TestMode: true})}
	m.address = serve(t, fakepay.Modes(m.liveFake, m.testFake))
	connect := func(key, keyID string) (p payment.Provider) {
		var err error
		if name == integrations.Stripe {
			p, err = stripe.New(stripe.Config{Key: key, BaseURL: m.address, RequestsPerSecond: 1e6})
		} else {
			p, err = razorpay.New(razorpay.Config{KeyID: keyID, KeySecret: fakepay.RazorpayKeySecret, BaseURL: m.address, RequestsPerSecond: 1e6})
		}
		testkit.Must(t, err)
		return p
	}
	m.live, m.test = connect(fakepay.StripeKey, fakepay.RazorpayKeyID), connect(fakepay.StripeTestKey, fakepay.RazorpayTestKeyID)
	return m
}

func (m *twoModes) with(keys payment.Provider) app.Config {
	return app.Config{Providers: map[string]payment.Provider{m.name: keys}}
}

func buy(t *testing.T, a *testapp.App, at *fakepay.Fake, held *booking.Booking) *booking.Booking {
	t.Helper()
	started, err := a.Payments.Start(t.Context(), tester, access.OrderOf(held.ID), booking.Checkout{})
	testkit.Must(t, err)
	testkit.Must(t, at.Pay(started.URL))
	a.Work()
	return reread(t, a, held)
}

func reread(t *testing.T, a *testapp.App, b *booking.Booking) *booking.Booking {
	t.Helper()
	b, _, err := a.Sales.Booking(t.Context(), access.Program(), b.ID)
	testkit.Must(t, err)
	return b
}

func count(t *testing.T, a *testapp.App, rows string) (n int64) {
	t.Helper()
	_, err := sqldb.Get(t.Context(), a.Store.DB(), []any{&n}, "SELECT count(*) FROM "+rows)
	testkit.Must(t, err)
	return n
}

// wantInBooks compares what the reports have of the week with the price of so many regular tickets.
func wantInBooks(t *testing.T, a *testapp.App, tickets int) {
	t.Helper()
	ctx := t.Context()
	q, err := reports.ParseQuery(url.Values{"from": {"2031-01-20"}, "to": {"2031-01-26"}})
	testkit.Must(t, err)
	takings, err1 := a.Reports.Takings(ctx, access.Program(), q)
	tax, err2 := a.Reports.Tax(ctx, access.Program(), q)
	distributor, err3 := a.Reports.Distributor(ctx, access.Program(), q)
	bookings, err4 := a.Reports.Bookings(ctx, access.Program(), q)
	refunds, err5 := a.Reports.Refunds(ctx, access.Program(), q)
	testkit.Must(t, errors.Join(err1, err2, err3, err4, err5))
	for _, report := range []any{takings, tax, distributor, bookings} {
		encoded, err := json.Marshal(report)
		testkit.Must(t, err)
		for n := 1; n <= 3; n++ {
			if has := strings.Contains(string(encoded), fmt.Sprintf(":%d0000", 2*n)); has != (n == tickets) {
				t.Errorf("want %d tickets in the books, but %T is %s", tickets, report, encoded)
			}
		}
	}
	if len(refunds.Items) > 0 {
		t.Errorf("the refunds are %+v", refunds.Items)
	}
	a.Audit()
}

func TestWhoMayPayThroughATestAccount(t *testing.T) {
	t.Parallel()
	account, db, clock := newTwoModes(t, integrations.Stripe), testdb.SQLite(t), new(testapp.Clock)
	config := account.with(account.test)
	a := testapp.Open(t, db, clock, config)
	evening, _ := a.Regal(`payments = ["stripe", "counter"]`)
	public, key := access.Public("somebody"), access.APIKey("kiosk", access.AllCinemas())
	for i, c := range []struct {
		url     string
		caller  access.Caller
		allowed bool
	}{
		{a.PublicURL, public, false}, {a.PublicURL, key, false}, {a.PublicURL, tester, true},
		{"http://192.168.1.5:8080", public, false}, {"http://localhost:8080", public, true},
	} {
		config.PublicURL = c.url
		server := testapp.Open(t, db, clock, config)
		testkit.Must(t, server.Integrations.Resume(t.Context()))
		started, err := server.Payments.Start(t.Context(), c.caller, access.OrderOf(hold(t, a, evening, fmt.Sprint("A", i+1)).ID), booking.Checkout{Provider: "stripe"})
		if c.allowed && (err != nil || !started.Booking.Payments[0].Test) || !c.allowed && !errors.Is(err, fault.Forbidden) {
			t.Errorf("%+v got %+v, %v", c, started.Booking, err)
		}
	}
	if started, err := a.Payments.Start(t.Context(), key, access.OrderOf(hold(t, a, evening, "B1").ID), booking.Checkout{}); started.Provider != booking.Counter {
		t.Errorf("by default, the public pays by %q: %v", started.Provider, err)
	}
}

func TestATestSaleStaysOutOfTheBooksAndEndsWhenTheCinemaGoesLive(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		ctx, account, clock := t.Context(), newTwoModes(t, integrations.Stripe), new(testapp.Clock)
		a := testapp.Open(t, db, clock, account.with(account.test))
		evening, _ := a.Regal("loyalty = 10")
		a.Import("[[coupon]]\ncode = \"ONCE\"\npercent = 50\nuses = 1", "")
		withCoupon := func(a *testapp.App) *booking.Booking {
			b, err := a.Sales.Hold(ctx, access.Program(), evening, &booking.Request{Seats: []string{"A1"}, Coupon: new("ONCE"), Email: new("buyer@example.com")})
			testkit.Must(t, err)
			return b
		}
		sold, refunded, refunding := buy(t, a, account.testFake, withCoupon(a)), buy(t, a, account.testFake, hold(t, a, evening, "A2")), buy(t, a, account.testFake, hold(t, a, evening, "A3"))
		cancel := func(b *booking.Booking) {
			_, err := a.Sales.Cancel(ctx, access.Program(), b.ID, booking.Cancellation{Override: new(catalog.Percent(100))})
			testkit.Must(t, err)
		}
		cancel(refunded)
		a.Work()
		cancel(refunding)
		paying := hold(t, a, evening, "A4")
		_, err := a.Payments.Start(ctx, tester, access.OrderOf(paying.ID), booking.Checkout{})
		testkit.Must(t, err)
		a.Sell(evening, &booking.Request{Seats: []string{"A5"}})
		wantInBooks(t, a, 1)
		a.Equal("the invoices and credit notes", len(testkit.Get(a.Reports.Documents(ctx, access.Program(), reports.Query{})).Items), 1)

		show, err := showstore.New(a.Store).Show(ctx, evening)
		testkit.Must(t, err)
		ticket := a.Tickets.Tickets(sold)[0]
		entry, err := a.Door.Scan(ctx, access.Program(), show.Cinema.ID, booking.Scan{Code: ticket.Code, Show: evening})
		if !sold.Test || !ticket.Test || entry.Verdict != booking.NoTicket || entry.Cause != booking.TestTicket || count(t, a, "earnings") != 0 {
			t.Errorf("%+v is met by %+v, %v, or has earned points", ticket, entry, err)
		}
		if _, _, err := a.Sales.QuoteExchange(ctx, tester, sold.ID, booking.Swap{Show: evening, To: []string{"A8"}}); !errors.Is(err, fault.Invalid) {
			t.Errorf("an exchange gets %v", err)
		}
		testkit.Must(t, a.ReconcileTestSales(ctx))
		if reread(t, a, sold).Status != booking.Confirmed {
			t.Error("the sale has ended while the keys are test keys")
		}

		live := testapp.Open(t, db, clock, account.with(account.live))
		testkit.Must(t, live.ReconcileTestSales(ctx))
		if taken, jobs := count(t, live, "show_seats"), count(t, live, "jobs"); taken != 1 || jobs != 0 || reread(t, live, refunding).RefundDue != 0 {
			t.Errorf("once live, %d seats are taken and %d jobs are left, or a refund is due", taken, jobs)
		}
		wantInBooks(t, live, 1)
		if again := buy(t, live, account.liveFake, withCoupon(live)); again.Status != booking.Confirmed || again.Test {
			t.Errorf("the same seat and coupon with live keys give %+v", again)
		}
	})
}

func TestTestSalesEndWithTheirAccount(t *testing.T) {
	t.Parallel()
	account, other := newTwoModes(t, integrations.Stripe), newTwoModes(t, integrations.Razorpay)
	for name, c := range map[string]struct {
		before string
		after  app.Config
		want   booking.Status
	}{
		"another provider is live":  {"http://localhost", app.Config{PublicURL: "http://localhost", Providers: other.with(other.live).Providers}, booking.Cancelled},
		"only the counter is left":  {"", app.Config{}, booking.Cancelled},
		"another address is paused": {"", app.Config{PublicURL: "https://staging.example.com"}, booking.Confirmed},
		"a trial goes without keys": {"http://localhost", app.Config{PublicURL: "http://localhost"}, booking.Confirmed},
	} {
		db, clock, config := testdb.SQLite(t), new(testapp.Clock), account.with(account.test)
		config.PublicURL = c.before
		a := testapp.Open(t, db, clock, config)
		evening, _ := a.Regal("")
		sold := buy(t, a, account.testFake, hold(t, a, evening, "A1"))
		testkit.Must(t, testapp.Open(t, db, clock, c.after).ReconcileTestSales(t.Context()))
		if got := reread(t, a, sold).Status; got != c.want {
			t.Errorf("%s: the sale is %s", name, got)
		}
		account = newTwoModes(t, integrations.Stripe) // the next database repeats this one's ids
	}
}

// unmarked hides that its keys are test keys, so that its payments are stored as schema 1 stored them.
type unmarked struct{ payment.Provider }

func TestTestSalesThatWereStoredUnmarkedAreFound(t *testing.T) {
	for name, c := range map[string]struct {
		provider, stored string
		stillTesting     bool
	}{
		"stripe, live since":           {provider: integrations.Stripe},
		"razorpay, still on test keys": {provider: integrations.Razorpay, stillTesting: true},
		"razorpay, live by the office": {provider: integrations.Razorpay, stored: `{"trials": {"razorpay": {"key_id": "` + fakepay.RazorpayTestKeyID + `", "key": "` + fakepay.RazorpayKeySecret + `"}}}`},
	} {
		t.Run(name, func(t *testing.T) {
			testdb.Each(t, func(t *testing.T, db string) {
				ctx, account, clock := t.Context(), newTwoModes(t, c.provider), new(testapp.Clock)
				a := testapp.Open(t, db, clock, account.with(unmarked{account.test}))
				evening, _ := a.Regal("")
				trial := buy(t, a, account.testFake, hold(t, a, evening, "A1"))
				clock.Advance(time.Second)
				config, paid, want := account.with(account.test), 0, booking.Confirmed
				if !c.stillTesting {
					config, paid, want = account.with(account.live), 1, booking.Cancelled
					buy(t, testapp.Open(t, db, clock, config), account.liveFake, hold(t, a, evening, "A2"))
				}
				testkit.Must(t, a.Store.PutSettings(ctx, map[string]string{
					"payments/last-unmarked/" + c.provider: fmt.Sprint(clock.Now().UnixMicro()), "services": c.stored,
				}))
				config.Network.BaseURLs = map[string]string{c.provider: account.address}
				upgraded := testapp.Open(t, db, clock, config)
				testkit.Must(t, upgraded.ReconcileTestSales(ctx))
				if b := reread(t, upgraded, trial); !b.Test || b.Status != want {
					t.Errorf("the trial is %+v", b)
				}
				wantInBooks(t, upgraded, paid)
			})
		})
	}
}

func TestATestSaleUsesUpNoCoupon(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		marked        bool
		before, after string
	}{
		"limited for each buyer":         {true, "uses_per_buyer = 1", "uses_per_buyer = 1"},
		"stored unmarked, limited later": {false, "", "uses = 1"},
	} {
		t.Run(name, func(t *testing.T) {
			const coupon = "[[coupon]]\ncode = \"ONCE\"\npercent = 50\n"
			ctx, account, db, clock := t.Context(), newTwoModes(t, integrations.Stripe), testdb.SQLite(t), new(testapp.Clock)
			keys := account.test
			if !c.marked {
				keys = unmarked{keys}
			}
			a := testapp.Open(t, db, clock, account.with(keys))
			evening, _ := a.Regal("")
			a.Import(coupon+c.before, "")
			ann, order := access.Program().For("ann"), &booking.Request{Seats: []string{"A1"}, Coupon: new("ONCE")}
			held, err := a.Sales.Hold(ctx, ann, evening, order)
			testkit.Must(t, err)
			sold := buy(t, a, account.testFake, held)
			testkit.Must(t, a.Store.PutSettings(ctx, map[string]string{"payments/last-unmarked/stripe": fmt.Sprint(sold.Payments[0].ID.Number)}))

			live := testapp.Open(t, db, clock, account.with(account.live))
			testkit.Must(t, live.ReconcileTestSales(ctx))
			live.Import(coupon+c.after, "")
			_, err = live.Sales.Hold(ctx, ann, evening, order)
			testkit.Must(t, err)
			if uses, err := live.Programme.CouponUses(ctx, []catalog.Coupon{{Code: "ONCE"}}); err != nil || uses["ONCE"] != 0 {
				t.Errorf("the uses are %v, %v", uses, err)
			}
		})
	}
}

func TestATestPaymentCannotAddToARealOrder(t *testing.T) {
	account := newTwoModes(t, integrations.Stripe)
	a := testapp.Open(t, testdb.SQLite(t), new(testapp.Clock), account.with(account.test))
	evening, _ := a.Regal(`add_ons = [{ name = "Popcorn", price = "150" }]`)
	order := access.OrderOf(a.Sell(evening, &booking.Request{Seats: []string{"A1"}}).ID)
	testkit.Get(a.Sales.ChangeOrder(t.Context(), tester, order, &booking.OrderRequest{AddOns: map[string]int64{"Popcorn": 1}}))
	_, err := a.Payments.Start(t.Context(), tester, order, booking.Checkout{})
	a.Refused(err, fault.Invalid, "this is a real order")
}
