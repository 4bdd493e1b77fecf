package integrations_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/integrations"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/demo/pretend"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testmail"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
	"github.com/usher-cinema/usher/payment"
	"github.com/usher-cinema/usher/payment/razorpay"
)

// newStripe is an account whose clock stands where a test's starts.
func newStripe(seed uint64) *fakepay.Fake {
	return fakepay.NewStripe(fakepay.Config{Seed: seed, Now: new(testapp.Clock).Now})
}

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func hold(t *testing.T, a *testapp.App, show catalog.ID, seat string) *booking.Booking {
	t.Helper()
	b, err := a.Sales.Hold(t.Context(), access.Program(), show, &booking.Request{Seats: []string{seat}, Email: new("buyer@example.com")})
	testkit.Must(t, err)
	return b
}

func TestWhatIsSetInTheOfficeSellsAndMailsOnAnotherServer(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		stripe, inbox := newStripe(1), testmail.Start(t)
		config := app.Config{Network: integrations.Network{BaseURLs: map[string]string{"stripe": serve(t, stripe)}}}
		o := testsite.Open(t, db, config)
		config.PublicURL = o.URL
		other := testapp.Open(t, db, o.Clock, config)
		owner := o.Browser(o.Hire(staff.Owner))
		owner.Get(o.URL+"/office/going-live").Says("Missing A cinema").Press("Try and save Stripe", "secret", fakepay.StripeKey).Says("Add a cinema first")

		evening, _ := o.Regal("")
		live := owner.Get(o.URL+"/office/going-live").Says("Done Shows on sale", "Buyers cannot pay at Regal", "Advised Email")
		live.Press("Try and save Stripe", "secret", "sk_test_wrong").Says("could not be made", "Buyers cannot pay", "!sk_test_wrong")
		live.Press("Try and save Stripe", "secret", " "+fakepay.StripeKey+" ").Says("Stripe works, and is saved", "Done A way to pay")
		if open := stripe.Totals().OpenPages; open != 0 {
			t.Errorf("the trial left %d pages open", open)
		}

		server, _ := url.Parse(inbox.URL)
		password, _ := server.User.Password()
		mail := []string{"host", server.Hostname(), "port", server.Port(), "user", server.User.Username(), "password", password, "to", "owner@example.com"}
		live.Press("Send a trial and save", append(mail, "from", "nobody")...).Says("the sender", "Advised Email")
		saved := live.Press("Send a trial and save", append(mail, "from", "tickets@example.com")...).Says("Done Email")
		if trial := inbox.Next(t); !strings.Contains(trial.Subject, "can send email") || strings.Contains(saved.Source, fakepay.StripeKey) {
			t.Errorf("the trial is %q, or the page shows the key", trial.Subject)
		}

		testkit.Must(t, other.Integrations.Refresh(t.Context()))
		started, err := other.Payments.Start(t.Context(), access.Program(), access.OrderOf(hold(t, other, evening, "A1").ID), booking.Checkout{})
		testkit.Must(t, err)
		testkit.Must(t, stripe.Pay(started.URL))
		other.Work()
		if tickets := inbox.Next(t); !strings.Contains(tickets.Subject, "Your ticket") {
			t.Errorf("the buyer got %q", tickets.Subject)
		}
	})
}

func TestKeysOfAnotherAccountAreRefusedWhileRefundsDependOnTheOld(t *testing.T) {
	var account atomic.Pointer[fakepay.Fake]
	account.Store(newStripe(1))
	address := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("Authorization", "Bearer "+fakepay.StripeKey)
		account.Load().ServeHTTP(w, r)
	}))
	o := testsite.Open(t, t.TempDir()+"/usher.db", app.Config{Network: integrations.Network{BaseURLs: map[string]string{"stripe": address}}})
	evening, _ := o.Regal("")
	live := o.Browser(o.Hire(staff.Owner)).Get(o.URL+"/office/going-live").Press("Try and save Stripe", "secret", "sk_live_first").Says("Done A way to pay")
	started, err := o.Payments.Start(t.Context(), access.Program(), access.OrderOf(hold(t, o.App, evening, "A1").ID), booking.Checkout{})
	testkit.Must(t, err)
	testkit.Must(t, account.Load().Pay(started.URL))
	o.Work()

	live.Press("Try and save Stripe", "secret", "sk_live_rolled").Says("is saved")
	live.Press("Remove Stripe").Says("still needed for refunds")
	account.Store(newStripe(2))
	live.Press("Try and save Stripe", "secret", "sk_live_other").Says("cannot see the payments taken so far")
}

func TestTheEnvironmentOverridesWhatIsStored(t *testing.T) {
	db, network := t.TempDir()+"/usher.db", integrations.Network{BaseURLs: map[string]string{"stripe": serve(t, newStripe(1))}}
	first := testsite.Open(t, db, app.Config{Network: network})
	first.Regal("")
	form := first.Browser(first.Hire(staff.Owner)).Get(first.URL + "/office/going-live")
	form.Press("Try and save Stripe", "secret", fakepay.StripeKey).Says("is saved")

	fixed := pretend.New("https://tickets.example.com/pretend/")
	o := testsite.Open(t, db, app.Config{Network: network, Providers: map[string]payment.Provider{"stripe": fixed}})
	if o.Integrations.InUse().Providers["stripe"] != payment.Provider(fixed) {
		t.Error("the stored account is in use")
	}
	live := o.Browser(o.Hire(staff.Owner)).Get(o.URL+"/office/going-live").Says("Set where Usher is started", "!are test keys")
	live.Press("Try Stripe").Says("Stripe works")
	live.Send("POST", o.URL+"/office/going-live/accounts/stripe", url.Values{"secret": {fakepay.StripeKey}}).Says("can only be changed there")
}

func TestTestKeysFromTheEnvironmentKeepACinemaFromGoingLive(t *testing.T) {
	provider, err := razorpay.New(razorpay.Config{KeyID: "rzp_test_1", KeySecret: "secret", BaseURL: serve(t, http.NotFoundHandler())})
	testkit.Must(t, err)
	o := testsite.Open(t, t.TempDir()+"/usher.db", app.Config{Providers: map[string]payment.Provider{"razorpay": provider}})
	o.Regal("")
	o.Browser(o.Hire(staff.Owner)).Get(o.URL+"/office/going-live").Says("Missing A way to pay", "The keys for razorpay are test keys")
}

func TestTheTextsAndTheBrandReachTheShopAsText(t *testing.T) {
	o := testsite.Open(t, t.TempDir()+"/usher.db", app.Config{})
	owner := o.Browser(o.Hire(staff.Owner))
	owner.Get(o.URL + "/terms").Says("Nothing showing here")
	owner.Get(o.URL+"/office/going-live").Press("Save the texts", "terms", "No <b>refunds</b>.", "privacy", "We keep little.").Says("Advised Terms")
	owner.Get(o.URL+"/office/brand").Upload("Save", "logo", "logo.png", []byte("not a picture"), "name", "Bijou").Says("PNG").
		Upload("Save", "logo", "", nil).Says("The brand is saved")
	owner.Get(o.URL+"/").Says("Bijou", "Privacy", "!Contact").Follow("Terms of sale").Says("No <b>refunds</b>.")
}

func TestAKeyHasOnlyTheRightsThatWereTicked(t *testing.T) {
	o := testsite.Open(t, t.TempDir()+"/usher.db", app.Config{})
	made := o.Browser(o.Hire(staff.Owner)).Get(o.URL+"/office/connections").Press("Create the key", "name", "Kiosk").Says("Tick what").
		Press("Create the key", "right", "admit").Says("Copy the key for Kiosk")
	secret := regexp.MustCompile(keys.Prefix + `\w+`).FindString(made.Source)
	if key, err := o.Keys.Authenticate(t.Context(), secret); err != nil || !key.Allows(keys.Admit) || key.Allows(keys.Read) {
		t.Errorf("the key is %+v, %v", key, err)
	}
	made.Get(o.URL+"/office/activity").Says("Created the key Kiosk", "!"+secret)
	made.Press("Revoke Kiosk for good").Says("is revoked")
	if _, err := o.Keys.Authenticate(t.Context(), secret); err == nil {
		t.Error("the revoked key works")
	}
}

func TestAWebhookIsAddedRetriedAndRemovedWhileTheServerRuns(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		var broken atomic.Bool
		heard := make(chan string, 10)
		endpoint := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var body struct{ Type string }
			if json.NewDecoder(r.Body).Decode(&body) != nil || broken.Load() {
				w.WriteHeader(http.StatusInternalServerError)
				return
			}
			heard <- body.Type
		}))
		o := testsite.Open(t, db, app.Config{Network: integrations.Network{Private: true}})
		evening, _ := o.Regal("")
		sell := func(seat string) {
			b := hold(t, o.App, evening, seat)
			_, err := o.Sales.Collect(t.Context(), access.Program(), b.ID, booking.Cash, b.Total)
			testkit.Must(t, err)
		}
		hooks := o.Browser(o.Hire(staff.Owner)).Get(o.URL+"/office/connections/webhooks").Press("Add the webhook", "url", endpoint).Says("whsec_")
		broken.Store(true)
		sell("A1")
		o.Work()
		failed := hooks.Follow("Failed deliveries").Says("booking.confirmed", "500")
		broken.Store(false)
		o.Start()
		failed.Press("Try now")
		if kind := <-heard; kind != "booking.confirmed" {
			t.Errorf("heard of %s", kind)
		}

		hooks.Press("Remove it, and drop what it has not heard yet").Says("There is no webhook")
		hooks.Press("Add the webhook", "url", endpoint+"/second", "type", "booking.held")
		sell("A2")
		if kind := <-heard; kind != "booking.held" {
			t.Errorf("then heard of %s", kind)
		}
	})
}
