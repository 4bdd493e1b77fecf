package integrations_test

import (
	"io"
	"net/http"
	"regexp"
	"sync/atomic"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"golang.org/x/net/html"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/admin/integrations"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/webhook"
)

const webhooksPath = "/office/connections/webhooks"

// goneEndpoint answers 410 until it is back, and counts its calls.
type goneEndpoint struct {
	back  atomic.Bool
	calls atomic.Int32
}

func (e *goneEndpoint) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	e.calls.Add(1)
	if !e.back.Load() {
		w.WriteHeader(http.StatusGone)
	}
}

func (e *goneEndpoint) wantCalls(t *testing.T, a *testapp.App, want int32) {
	t.Helper()
	a.Work()
	if got := e.calls.Swap(0); got != want {
		t.Fatalf("the endpoint was called %d times, want %d", got, want)
	}
}

func TestA410DisablesAWebhookUntilItIsSwitchedOn(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		var endpoint goneEndpoint
		config := app.Config{Network: integrations.Network{Private: true}}
		o := testsite.Open(t, db, config)
		evening, _ := o.Regal("")
		owner := o.Browser(o.Hire(staff.Owner))
		owner.Get(o.URL+webhooksPath).Press("Add the webhook", "url", serve(t, &endpoint), "type", "booking.held", "type", "booking.confirmed")
		o.Confirm(hold(t, o.App, evening, "A1"))
		endpoint.wantCalls(t, o.App, 1)
		hold(t, o.App, evening, "A2")
		endpoint.wantCalls(t, o.App, 0)

		page := owner.Get(o.URL+webhooksPath).Says("Disabled", "answered 410")
		endpoint.back.Store(true)
		page.Press("Switch it on again").Says("!Disabled")
		hold(t, o.App, evening, "A3")
		endpoint.wantCalls(t, o.App, 1)
	})
}

func TestAFixedWebhookStaysDisabledUntilARetryOrANewAddress(t *testing.T) {
	t.Parallel()
	var endpoint goneEndpoint
	db, address := testdb.SQLite(t), serve(t, &endpoint)
	start := func(url string) *testsite.Site {
		hook, err := webhook.New(webhook.Config{
			URL: url, Secret: "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYX", Types: []booking.EventType{booking.EventHeld}, AllowPrivate: true,
		})
		testkit.Must(t, err)
		return testsite.Open(t, db, app.Config{Observers: map[string]notify.Observer{"crm": hook}})
	}
	o := start(address)
	evening, _ := o.Regal("")
	hold(t, o.App, evening, "A1")
	endpoint.wantCalls(t, o.App, 1)

	o = start(address)
	hold(t, o.App, evening, "A2")
	endpoint.wantCalls(t, o.App, 0)
	o.Browser(o.Hire(staff.Owner)).Get(o.URL+webhooksPath).Says("crm", "Disabled", "Switch it on again")

	givenUp, err := o.Outbox.Failures(t.Context(), "given-up", "")
	testkit.Must(t, err)
	testkit.Must(t, o.Outbox.Retry(t.Context(), givenUp.Items[0].ID))
	endpoint.wantCalls(t, o.App, 1)

	o = start(address + "/new")
	hold(t, o.App, evening, "A3")
	endpoint.wantCalls(t, o.App, 1)
}

func TestAWebhooksOldSecretsSignBesideTheNewOne(t *testing.T) {
	t.Parallel()
	var header http.Header
	var body []byte
	endpoint := serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		header = r.Header
		body, _ = io.ReadAll(r.Body)
	}))
	o := testsite.Open(t, testdb.SQLite(t), app.Config{Network: integrations.Network{Private: true}})
	evening, _ := o.Regal("")
	page := o.Browser(o.Hire(staff.Owner)).Get(o.URL+webhooksPath).Press("Add the webhook", "url", endpoint)
	secrets := map[string]bool{}
	for i := range 3 {
		if i > 0 {
			page = page.Press("Make a new secret").Says("also signed with the old")
		}
		secrets[regexp.MustCompile(`whsec_[\w+/=]+`).FindString(html.UnescapeString(page.Source))] = true
	}
	if len(secrets) != 3 {
		t.Fatalf("the secrets are %v", secrets)
	}
	o.Confirm(hold(t, o.App, evening, "A1"))
	o.Work()
	for secret := range secrets {
		verifier, err := standardwebhooks.NewWebhook(secret)
		testkit.Must(t, err)
		testkit.Must(t, verifier.Verify(body, header))
	}
}
