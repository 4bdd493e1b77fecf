package fakepay_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
)

// These tests cover what the providers' tests rely on and cannot see: that the faults really happen.

type entity struct {
	URL      string `json:"short_url"`
	Payments []struct {
		ID string `json:"payment_id"`
	} `json:"payments"`
}

func call(fake *fakepay.Fake, method, path, body string) (e entity, w *httptest.ResponseRecorder) {
	r := httptest.NewRequest(method, path, strings.NewReader(body))
	r.SetBasicAuth(fakepay.RazorpayKeyID, fakepay.RazorpayKeySecret)
	r.Header.Set("X-Refund-Idempotency", "always-the-same")
	w = httptest.NewRecorder()
	fake.ServeHTTP(w, r)
	_ = json.Unmarshal(w.Body.Bytes(), &e) // a reply that was cut leaves it empty
	return e, w
}

func newLink(fake *fakepay.Fake, attempt string) (url string) {
	link, _ := call(fake, http.MethodPost, "/v1/payment_links", fmt.Sprintf(`{"amount": 1000, "reference_id": %q}`, attempt))
	return link.URL
}

func TestOnlyALostReplyHasAnEffect(t *testing.T) {
	for faults, pages := range map[fakepay.Faults]int{{DropRequest: 1}: 0, {RateLimit: 1}: 0, {ServerError: 1}: 0, {LoseReply: 1}: 1} {
		fake := fakepay.NewRazorpay(fakepay.Config{})
		fake.SetFaults(faults)
		if url := newLink(fake, "a1"); url != "" || fake.Totals().OpenPages != pages {
			t.Errorf("%+v: got %q, with the books at %+v", faults, url, fake.Totals())
		}
	}
}

func TestASeedRepeatsItsFaults(t *testing.T) {
	run := func(seed uint64) (urls []string) {
		fake := fakepay.NewRazorpay(fakepay.Config{Seed: seed})
		fake.SetFaults(fakepay.Faults{ServerError: 0.5})
		for i := range 20 {
			urls = append(urls, newLink(fake, fmt.Sprint("a", i)))
		}
		return urls
	}
	if first := run(1); !slices.Equal(first, run(1)) || slices.Equal(first, run(2)) {
		t.Errorf("seed 1 gave %q, then %q, and seed 2 gave %q", first, run(1), run(2))
	}
}

func TestAForgottenKeyRefundsAgain(t *testing.T) {
	now := time.Now()
	fake := fakepay.NewRazorpay(fakepay.Config{Now: func() time.Time { return now }})
	url := newLink(fake, "a1")
	testkit.Must(t, fake.Pay(url))
	link, _ := call(fake, http.MethodGet, strings.Replace(url, "/pay/", "/v1/payment_links/", 1), "")
	for _, step := range []struct {
		wait     time.Duration
		forget   float64
		refunded int64
	}{{0, 0, 100}, {0, 1, 100}, {time.Hour, 0, 100}, {0, 1, 200}, {24 * time.Hour, 0, 300}} {
		now = now.Add(step.wait)
		fake.SetFaults(fakepay.Faults{ForgetKey: step.forget})
		_, w := call(fake, http.MethodPost, "/v1/payments/"+link.Payments[0].ID+"/refund", `{"amount": 100}`)
		if books := fake.Books("a1"); books.Refunded != step.refunded {
			t.Fatalf("%+v: got %s, with the books at %+v", step, w.Body, books)
		}
	}
}

func TestWebhookFaults(t *testing.T) {
	const captured, paid = "payment.captured", "payment_link.paid"
	for name, c := range map[string]struct {
		faults  fakepay.Faults
		rejects int
		want    []string
		stats   fakepay.WebhookStats
	}{
		"none":       {want: []string{captured, paid}, stats: fakepay.WebhookStats{Delivered: 2}},
		"lost":       {faults: fakepay.Faults{LoseWebhook: 1}, stats: fakepay.WebhookStats{Lost: 2}},
		"duplicated": {fakepay.Faults{DuplicateWebhook: 1}, 0, []string{captured, captured, paid, paid}, fakepay.WebhookStats{Delivered: 4}},
		"reordered":  {fakepay.Faults{ReorderWebhook: 1}, 0, []string{paid, captured}, fakepay.WebhookStats{Delivered: 2}},
		"forged":     {fakepay.Faults{ForgeWebhook: 1}, 0, []string{captured, paid, paid}, fakepay.WebhookStats{Delivered: 2, Forged: 1, ForgeriesAccepted: 1}},
		"retried":    {rejects: 3, want: []string{captured, paid, captured, paid}, stats: fakepay.WebhookStats{Delivered: 1, Waiting: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			var mu sync.Mutex
			var got []string
			receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				var body struct{ Event string }
				_ = json.NewDecoder(r.Body).Decode(&body)
				mu.Lock()
				defer mu.Unlock()
				got = append(got, body.Event)
				if len(got) <= c.rejects {
					w.WriteHeader(http.StatusServiceUnavailable)
				}
			}))
			defer receiver.Close()
			fake := fakepay.NewRazorpay(fakepay.Config{})
			fake.SetWebhookURL(receiver.URL)
			fake.SetFaults(c.faults)
			testkit.Must(t, fake.Pay(newLink(fake, "a1")))
			stats := fake.Flush()
			mu.Lock()
			defer mu.Unlock()
			if !slices.Equal(got, c.want) || stats != c.stats {
				t.Errorf("got %q and %+v, want %q and %+v", got, stats, c.want, c.stats)
			}
		})
	}
}

func TestTheBooksAddUpOverTenThousandPayments(t *testing.T) {
	const n = 10000
	fake := fakepay.NewRazorpay(fakepay.Config{})
	for i := range n {
		url := newLink(fake, fmt.Sprint("a", i))
		testkit.Must(t, fake.Pay(url), fake.DashboardRefund(url, 100), fake.DashboardRefund(url, 300), fake.FailRefund(url), fake.Dispute(url))
	}
	if got, want := fake.Totals(), (fakepay.Books{Received: n * 1000, Refunded: n * 100, Disputed: n * 900, Pages: n}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
