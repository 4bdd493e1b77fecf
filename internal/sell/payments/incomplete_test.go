package payments_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/app"
)

// withoutList starts a server for which one of the provider's lists fails, for as long as the switch is on.
func (c *cinema) withoutList(name string) (*cinema, *atomic.Bool) {
	failing := new(atomic.Bool)
	relay := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if failing.Load() && r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, name) {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		c.ServeHTTP(w, r)
	}))
	c.Cleanup(relay.Close)
	failing.Store(true)
	return c.server(func(config *app.Config) {
		config.Providers = accounts{c.account: {c.Fake, relay.URL}}.providers(c.TB)
	}), failing
}

func TestAPaymentCountsThoughItsRefundsOrDisputesCannotBeRead(t *testing.T) {
	at(t, razorpay, "", func(c *cinema) {
		c, _ = c.withoutList("/refunds")
		c.buy("A1")

		c, _ = c.withoutList("/disputes")
		b, _ := c.buy("A2")
		c.Cancel(b)
		c.wait(0)
		c.expect(b, "cancelled | success | paid 200")
	})
}

func TestADisputeThatCannotBeReadIsNeitherForgottenNorRefunded(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		c, failing := c.withoutList("/disputes")
		b := c.Hold("A1")
		page := c.checkout(b)
		c.Must(c.Pay(page))
		c.Must(c.Dispute(page))
		c.wait(0)
		c.expect(b, "confirmed | success")
		c.Cancel(b)
		c.wait(0)
		c.Equal("refunds for staff to pay", len(c.listed("due")), 0)

		failing.Store(false)
		c.wait(time.Hour)
		c.expect(b, "cancelled | success | withheld 200")
		failing.Store(true)
		c.wait(day)
		c.expect(b, "cancelled | success | withheld 200")
	})
}
