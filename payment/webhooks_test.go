package payment_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/payment"
)

// listen passes the fake's webhooks to a provider. Its result flushes them, and returns the new notices.
func (a *account) listen(provider payment.Provider) func() []payment.Notice {
	var mu sync.Mutex
	var notices []payment.Notice
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		notice, err := provider.Notice(r.Header, body)
		if err != nil {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		mu.Lock()
		defer mu.Unlock()
		notices = append(notices, notice)
	}))
	a.t.Cleanup(receiver.Close)
	a.fake.SetWebhookURL(receiver.URL)
	return func() (received []payment.Notice) {
		a.fake.Flush()
		mu.Lock()
		defer mu.Unlock()
		received, notices = notices, nil
		return received
	}
}

func TestEveryWebhookLeadsToItsPayment(t *testing.T) {
	eachService(t, func(t *testing.T, a *account) {
		received := a.listen(a)
		attempt := a.attempt()
		page := a.open(attempt)
		seen := map[string]bool{"": true}
		var charge string // Usher knows it only after a check
		after := func(err error) {
			t.Helper()
			a.must(err)
			notices := received()
			if len(notices) == 0 {
				t.Fatal("no webhook came")
			}
			for _, n := range notices {
				leads := n.Attempt == attempt.ID || n.Page == page.ID || charge != "" && n.Charge == charge
				if !leads || seen[n.ID] || n.Type == "" {
					t.Errorf("the notice is %+v", n)
				}
				seen[n.ID] = true
			}
		}
		after(a.fake.Decline(page.URL))
		a.must(a.fake.PayLate(page.URL))
		after(a.Close(t.Context(), page.ID))
		charge = a.charge(page).ID
		after(a.fake.DashboardRefund(page.URL, 1000))
		after(a.fake.FailRefund(page.URL))
		after(a.fake.Dispute(page.URL))
		after(a.fake.LoseDispute(page.URL))
	})
}

func TestForgedWebhooksAreRefused(t *testing.T) {
	eachService(t, func(t *testing.T, a *account) {
		received := a.listen(a)
		a.fake.SetFaults(fakepay.Faults{LoseWebhook: 1, ForgeWebhook: 1})
		a.paidPage()
		if notices, stats := received(), a.fake.Flush(); len(notices) != 0 || stats.Forged == 0 {
			t.Errorf("got %+v from %+v", notices, stats)
		}
	})
}
