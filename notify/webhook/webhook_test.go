package webhook

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/apiclient"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/notify"
)

const secret = "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYX"

type call struct {
	header http.Header
	body   []byte
}

// endpoint gives every call the same status and headers.
func endpoint(t *testing.T, status int, headers map[string]string) (string, <-chan call) {
	calls := make(chan call, 16)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		calls <- call{r.Header, body}
		for name, value := range headers {
			w.Header().Set(name, value)
		}
		w.WriteHeader(status)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/hunter2", calls
}

func observer(t *testing.T, c Config) *Observer {
	t.Helper()
	c.Secret = secret
	o, err := New(c)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func TestAnEventIsPostedAndSigned(t *testing.T) {
	url, calls := endpoint(t, http.StatusNoContent, nil)
	n := testkit.ConfirmedNotice()
	if err := observer(t, Config{URL: url, AllowPrivate: true}).Observe(t.Context(), n); err != nil {
		t.Fatal(err)
	}
	got := <-calls
	verifier, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		t.Fatal(err)
	}
	if err := verifier.Verify(got.body, got.header); err != nil || got.header.Get("webhook-id") != n.ID() {
		t.Errorf("verifying %v: %v", got.header, err)
	}
	var body struct {
		Type, Timestamp string
		Data            struct {
			Event   booking.Event
			Booking booking.Booking
		}
	}
	if err := json.Unmarshal(got.body, &body); err != nil {
		t.Fatal(err)
	}
	if body.Type != "booking.confirmed" || body.Timestamp != "2031-07-22T19:30:00+01:00" ||
		body.Data.Event.Number != 7 || body.Data.Booking.ID != n.Booking.ID || strings.Contains(string(got.body), "private-token") {
		t.Errorf("got %s", got.body)
	}
}

func TestAPartnersWebhookNamesItsBuyersAsItDoes(t *testing.T) {
	url, calls := endpoint(t, http.StatusOK, nil)
	o := observer(t, Config{URL: url, Channel: "Hub", AllowPrivate: true})
	testkit.Equal(t, "the channel", o.Interest().Channel, "hub")
	b := &booking.Booking{Channel: "hub", Buyer: "partner:hub/42"}
	testkit.Must(t, o.Observe(t.Context(), notify.Notice{Booking: b}))
	if body := string((<-calls).body); !strings.Contains(body, `"buyer":"42"`) || b.Buyer != "partner:hub/42" {
		t.Errorf("it was sent %s, and the booking has the buyer %s", body, b.Buyer)
	}
}

func TestAnOldSecretSignsUntilItExpires(t *testing.T) {
	url, calls := endpoint(t, http.StatusOK, nil)
	old := []OldSecret{
		{Secret: strings.Replace(secret, "AAEC", "BBBB", 1)},
		{Secret: strings.Replace(secret, "AAEC", "CCCC", 1), Until: time.Now().Add(time.Hour)},
		{Secret: strings.Replace(secret, "AAEC", "DDDD", 1), Until: time.Now()},
	}
	if err := observer(t, Config{URL: url, OldSecrets: old, AllowPrivate: true}).Observe(t.Context(), testkit.ConfirmedNotice()); err != nil {
		t.Fatal(err)
	}
	got := <-calls
	for secret, want := range map[string]bool{secret: true, old[0].Secret: true, old[1].Secret: true, old[2].Secret: false} {
		verifier, err := standardwebhooks.NewWebhook(secret)
		if err != nil {
			t.Fatal(err)
		}
		if err := verifier.Verify(got.body, got.header); (err == nil) != want {
			t.Errorf("verifying with %s: %v", secret, err)
		}
	}
}

func TestAnswers(t *testing.T) {
	for _, c := range []struct {
		status  int
		headers map[string]string
		final   bool
		wait    time.Duration
	}{
		{status: 410, final: true},
		{status: 404},
		{status: 500},
		{status: 307, headers: map[string]string{"Location": "/elsewhere"}},
		{status: 429, headers: map[string]string{"Retry-After": "90"}, wait: 90 * time.Second},
		{status: 503, headers: map[string]string{"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}, wait: maxWait},
		{status: 503, headers: map[string]string{"Retry-After": "Sat, 01 Jan 2000 00:00:00 GMT"}},
		{status: 503, headers: map[string]string{"Retry-After": "soon"}},
	} {
		url, calls := endpoint(t, c.status, c.headers)
		err := observer(t, Config{URL: url, AllowPrivate: true}).Observe(t.Context(), testkit.ConfirmedNotice())
		var wait time.Duration
		var busy interface{ RetryAfter() time.Duration }
		if errors.As(err, &busy) {
			wait = busy.RetryAfter()
		}
		if err == nil || errors.Is(err, notify.ErrUndeliverable) != c.final || wait != c.wait || len(calls) != 1 {
			t.Errorf("%+v: got %v and a wait of %v after %d calls", c, err, wait, len(calls))
		}
	}
}

func TestLoopbackIsRefusedByDefault(t *testing.T) {
	url, calls := endpoint(t, http.StatusOK, nil)
	url = strings.Replace(url, "http:", "https:", 1)
	for _, url := range []string{url, strings.Replace(url, "127.0.0.1", "localhost", 1)} {
		err := observer(t, Config{URL: url}).Observe(t.Context(), testkit.ConfirmedNotice())
		if err == nil || !strings.Contains(err.Error(), "not a public address") || strings.Contains(err.Error(), "hunter2") || len(calls) != 0 {
			t.Errorf("%s: got %v after %d calls", url, err, len(calls))
		}
	}
}

func TestWhichAddressesArePublic(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: "203.0.113.7 172.32.0.1 2001:db8::1 ::ffff:203.0.113.7 64:ff9b::203.0.113.7",
		false: "127.0.0.2 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 224.0.0.1 255.255.255.255 " +
			":: ::1 fe80::1%eth0 fec0::1%eth0 fd00::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if apiclient.IsPublic(netip.MustParseAddr(address)) != want {
				t.Errorf("%s: want public = %t", address, want)
			}
		}
	}
}

func TestDefaultTypesLeaveOutTheNoisy(t *testing.T) {
	types := observer(t, Config{URL: "https://example.com"}).Interest().Types
	if !slices.Contains(types, booking.EventShowCancelled) || slices.Contains(types, booking.EventHeld) {
		t.Errorf("got %v", types)
	}
}

func TestEveryTypeCanBeChosenAndIsDocumented(t *testing.T) {
	source, sourceErr := os.ReadFile("../../booking/event.go")
	docs, docsErr := os.ReadFile("../../docs/notifications.md")
	declared := regexp.MustCompile(`EventType += "(.+)"`).FindAllStringSubmatch(string(source), -1)
	if err := errors.Join(sourceErr, docsErr); err != nil || len(declared) == 0 {
		t.Fatalf("found %d types: %v", len(declared), err)
	}
	for _, match := range declared {
		chosen := []booking.EventType{booking.EventType(match[1])}
		if got := observer(t, Config{URL: "https://example.com", Types: chosen}).Interest().Types; !slices.Equal(got, chosen) {
			t.Errorf("chose %v, got %v", chosen, got)
		}
		if !strings.Contains(string(docs), "| `"+match[1]+"` |") {
			t.Errorf("the table in docs/notifications.md lacks %s", match[1])
		}
	}
}

func TestBadConfiguration(t *testing.T) {
	for _, c := range []Config{
		{URL: "example.com/hunter2", Secret: secret},
		{URL: "ftp://example.com/hunter2", Secret: secret},
		{URL: "HTTP://example.com/hunter2", Secret: secret},
		{URL: "https://example.com"},
		{URL: "https://example.com", Secret: "whsec_hunter2="},
		{URL: "https://example.com", Secret: secret, OldSecrets: []OldSecret{{Secret: "whsec_hunter2="}}},
		{URL: "https://example.com", Secret: secret, Types: []booking.EventType{"booking.confirm"}},
	} {
		if _, err := New(c); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
