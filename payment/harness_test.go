package payment_test

import (
	"crypto/rand"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/demo/pretend"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/payment"
	"github.com/usher-cinema/usher/payment/razorpay"
	"github.com/usher-cinema/usher/payment/stripe"
)

const price = 50000

// buyer acts on a page's URL.
type buyer interface {
	Pay(url string) error
	Decline(url string) error
	Fail(url string) error
	PayLate(url string) error
}

// account is a provider together with the other side of it.
type account struct {
	payment.Provider
	t       *testing.T
	buyer   buyer
	fake    *fakepay.Fake // nil for the pretend provider
	connect func(credentials) payment.Provider
	elapsed atomic.Int64
}

// credentials have the right key, unless a suffix spoils it.
type credentials struct{ keySuffix, webhookSecret string }

type service struct {
	newFake func(fakepay.Config) *fakepay.Fake
	connect func(url string, c credentials) (payment.Provider, error)
}

var services = map[string]service{
	"stripe": {fakepay.NewStripe, func(url string, c credentials) (payment.Provider, error) {
		return stripe.New(stripe.Config{
			Key: fakepay.StripeKey + c.keySuffix, WebhookSecret: c.webhookSecret, BaseURL: url, RequestsPerSecond: 1e6,
		})
	}},
	"razorpay": {fakepay.NewRazorpay, func(url string, c credentials) (payment.Provider, error) {
		return razorpay.New(razorpay.Config{
			KeyID: fakepay.RazorpayKeyID, KeySecret: fakepay.RazorpayKeySecret + c.keySuffix,
			WebhookSecret: c.webhookSecret, BaseURL: url, RequestsPerSecond: 1e6,
		})
	}},
}

// eachProvider runs a test on all three providers.
func eachProvider(t *testing.T, test func(*testing.T, *account)) {
	t.Helper()
	eachService(t, test)
	t.Run("pretend", func(t *testing.T) {
		provider := pretend.New("http://127.0.0.1/pretend/")
		test(t, &account{Provider: provider, t: t, buyer: provider})
	})
}

// eachService runs a test on the two providers that have a service, and so a fake, behind them.
func eachService(t *testing.T, test func(*testing.T, *account)) {
	t.Helper()
	t.Parallel()
	for name, s := range services {
		t.Run(name, func(t *testing.T) {
			a := &account{t: t}
			a.fake = s.newFake(fakepay.Config{Seed: 1, Now: a.now})
			a.buyer = a.fake
			server := httptest.NewServer(a.fake)
			t.Cleanup(server.Close)
			a.connect = func(c credentials) payment.Provider {
				provider, err := s.connect(server.URL, c)
				a.must(err)
				return provider
			}
			a.Provider = a.connect(credentials{webhookSecret: fakepay.WebhookSecret})
			test(t, a)
		})
	}
}

func (a *account) now() time.Time {
	return time.Date(2027, 3, 1, 18, 0, 0, 0, time.UTC).Add(time.Duration(a.elapsed.Load()))
}

func (a *account) advance(d time.Duration) { a.elapsed.Add(int64(d)) }

func (a *account) must(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

// newID is as long as the contract allows.
func newID(length int) string { return strings.ToLower(strings.Repeat(rand.Text()+"-", 3))[:length] }

func (a *account) attempt() payment.Attempt {
	return payment.Attempt{
		ID: newID(40), Amount: price, Currency: "INR", Description: "Sholay, seats F7 & F8", Email: "patron@example.com",
		ReturnURL: "https://cinema.example/bookings/1", StartedAt: a.now(), Deadline: a.now().Add(10 * time.Minute),
	}
}

func (a *account) open(attempt payment.Attempt) payment.Page {
	a.t.Helper()
	page, err := a.Open(a.t.Context(), attempt)
	a.must(err)
	return page
}

// expect checks a page's status and how many charges it has.
func (a *account) expect(page payment.Page, status payment.PageStatus, charges int) []payment.Charge {
	a.t.Helper()
	state, err := a.Check(a.t.Context(), page.ID)
	a.must(err)
	if state.Status != status || len(state.Charges) != charges {
		a.t.Fatalf("the page is %+v, want %s with %d charges", state, status, charges)
	}
	return state.Charges
}

func (a *account) charge(page payment.Page) payment.Charge {
	a.t.Helper()
	return a.expect(page, payment.PageClosed, 1)[0]
}

func (a *account) paidPage() payment.Page {
	a.t.Helper()
	page := a.open(a.attempt())
	a.must(a.buyer.Pay(page.URL))
	return page
}

func (a *account) order(page payment.Page, amount int64) payment.RefundOrder {
	a.t.Helper()
	return payment.RefundOrder{ID: newID(60), Charge: a.charge(page).ID, Amount: amount, Currency: "INR"}
}

func (a *account) refund(order payment.RefundOrder) payment.Refund {
	a.t.Helper()
	refund, err := a.Refund(a.t.Context(), order)
	a.must(err)
	return refund
}
