package integrations_test

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/usher-cinema/usher/internal/admin/integrations"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
	"github.com/usher-cinema/usher/payment"
	"github.com/usher-cinema/usher/payment/razorpay"
)

// openLive is an office that has a cinema. It returns an owner's Going live page.
func openLive(t *testing.T, c app.Config) (*testsite.Site, *testbrowser.Page) {
	t.Helper()
	t.Parallel()
	o := testsite.Open(t, testdb.SQLite(t), c)
	o.Regal("")
	owner := o.Browser(o.Hire(staff.Owner))
	return o, owner.Get(o.URL + "/office/going-live")
}

func TestGoingLiveIsNotPassedWithKeysThatTheProviderRejects(t *testing.T) {
	var revoked, readOnly atomic.Bool
	fake, other := newStripe(1), fakepay.NewRazorpay(fakepay.Config{Now: new(testapp.Clock).Now})
	stripeURL := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if revoked.Load() {
			r.Header.Del("Authorization")
		}
		fake.ServeHTTP(w, r)
	}))
	fixed, err := razorpay.New(razorpay.Config{KeyID: fakepay.RazorpayKeyID, KeySecret: fakepay.RazorpayKeySecret, RequestsPerSecond: 1e6,
		BaseURL: serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if readOnly.Load() && r.Method == http.MethodPost {
				r.Header.Del("Authorization")
			}
			other.ServeHTTP(w, r)
		})),
	})
	testkit.Must(t, err)
	_, live := openLive(t, app.Config{
		Providers: map[string]payment.Provider{"razorpay": fixed}, Network: integrations.Network{BaseURLs: map[string]string{"stripe": stripeURL}},
	})
	reload := func() *testbrowser.Page { return live.Get(live.URL.String()) }
	live.Press("Try and save Stripe", "secret", fakepay.StripeKey).Says("Done A way to pay")
	revoked.Store(true)
	reload().Says("Missing A way to pay", "The account stripe does not work", "Invalid API Key", "Stripe Not working")
	revoked.Store(false)

	readOnly.Store(true)
	live.Press("Try Razorpay").Says("Missing A way to pay")
	reload().Says("The account razorpay does not work")
	readOnly.Store(false)
	live.Press("Try Razorpay").Says("Done A way to pay")
}

func TestGoingLiveIsNotPassedWithNothingOnSale(t *testing.T) {
	o, live := openLive(t, app.Config{})
	live.Says("Done Shows on sale")
	o.Import("[[movie]]\ntitle = \"Monsoon Café\"\non_sale = \"2031-01-22 09:00\"", "")
	live.Get(live.URL.String()).Says("Missing Shows on sale", "until 22 January 2031, 09:00")
}

func TestGoingLiveIsNotPassedBehindAProxyThatIsNotTrusted(t *testing.T) {
	_, live := openLive(t, app.Config{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}})
	live.Says("Done Buyers told apart")
	live.Send(http.MethodGet, live.URL.String(), nil, "X-Forwarded-For", "203.0.113.7").Says("Missing Buyers told apart", "name 127.0.0.1 in --trusted-proxy")
}

func TestSavingOneFormOfGoingLiveKeepsWhatWasTypedInTheOthers(t *testing.T) {
	o, _ := openLive(t, app.Config{Network: integrations.Network{BaseURLs: map[string]string{"stripe": serve(t, newStripe(1))}}})
	tab := testbrowser.Start(t).Open(t, o.Link(o.Hire(staff.Owner), "/office/going-live"))
	typed := []string{"#terms", "No refunds.", "#host", "smtp.example.com", "#password", "hunter2"}
	for field := range slices.Chunk(typed, 2) {
		tab.Type(field[0], field[1])
	}
	wantTyped := func(stripeKey string) {
		t.Helper()
		for field := range slices.Chunk(append(typed, "#stripe-secret", stripeKey), 2) {
			tab.Until(fmt.Sprintf("document.querySelector(%q).value === %q", field[0], field[1]))
		}
	}
	tab.Click("details:last-of-type summary")
	tab.Type("#stripe-secret", fakepay.StripeKey)
	tab.Press("Save the texts")
	wantTyped(fakepay.StripeKey)
	tab.Press("Try and save Stripe")
	tab.Says("Stripe works")
	wantTyped("")
	tab.Until("sessionStorage.length === 0")
}
