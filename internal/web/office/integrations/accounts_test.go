package integrations_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/integrations"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
)

// openWithAccounts is an office in which each Stripe key leads to an account of its own.
func openWithAccounts(t *testing.T, db string, accounts map[string]*fakepay.Fake) *testsite.Site {
	t.Helper()
	address := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		account := accounts[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
		r.Header.Set("Authorization", "Bearer "+fakepay.StripeKey)
		account.ServeHTTP(w, r)
	}))
	return testsite.Open(t, db, app.Config{Network: integrations.Network{BaseURLs: map[string]string{"stripe": address}}})
}

func TestAPurchaseOnTestKeysDoesNotVouchForOtherKeys(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		accounts := map[string]*fakepay.Fake{"sk_test_own": newStripe(1), "sk_live_own": newStripe(2), "sk_live_other": newStripe(3)}
		o := openWithAccounts(t, db, accounts)
		evening, _ := o.Regal("")
		form := o.Browser(o.Hire(staff.Owner)).Get(o.URL + "/office/going-live")
		sell := func(key, seat string) {
			form.Press("Try and save Stripe", "secret", key).Says("is saved")
			started, err := o.Payments.Start(t.Context(), access.Program(), access.OrderOf(hold(t, o.App, evening, seat).ID), booking.Checkout{})
			testkit.Must(t, err)
			testkit.Must(t, accounts[key].Pay(started.URL))
			o.Work()
		}
		sell("sk_test_own", "A1")
		o.Clock.Advance(10 * time.Minute) // an older payment is looked at more rarely
		o.Work()
		sell("sk_live_own", "A2")

		form.Press("Try and save Stripe", "secret", "sk_live_other").Says("cannot see the payments taken so far")
		form.Press("Try and save Stripe", "secret", "sk_test_own").Says("cannot see the payments taken so far")
		form.Press("Try and save Stripe", "secret", "sk_live_own").Says("is saved")
	})
}

func TestAnAccountIsTriedForACinemaWhoseShowsSetThePrices(t *testing.T) {
	o := openWithAccounts(t, t.TempDir()+"/usher.db", map[string]*fakepay.Fake{fakepay.StripeKey: newStripe(1)})
	cinema := &catalog.Cinema{Currency: "GBP", Policies: catalog.Policies{Prices: map[string]int64{"regular": 0}}}
	trial := integrations.Trial{Cinema: cinema, ReturnURL: o.URL, At: o.Clock.Now()}
	testkit.Must(t, o.Integrations.SetAccount(t.Context(), integrations.Stripe, integrations.Account{Key: fakepay.StripeKey}, trial))
}
