package counter_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
	"github.com/usher-cinema/usher/limit"
)

func TestARefusalBeforeTheOfficeSaysThatNoPaymentWasRecorded(t *testing.T) {
	const allowed = 20
	o := testsite.Open(t, testdb.SQLite(t), app.Config{Limits: limit.Limits{Requests: limit.Rate{Count: allowed, Per: time.Hour}}})
	c := till{Site: o, cashier: o.Browser(o.Hire(staff.Cashier))}
	o.Regal(terms)
	order := c.order(c.Evening, "A1")
	address := c.URL + "/office/bookings/" + c.reserve("", "buyer@example.com", "", "A3").ID.String()
	for _, action := range []string{"/pay", "/exchange"} {
		refusal := c.cashier.Send(http.MethodPost, address+action, url.Values{"method": {"cash"}}, "Sec-Fetch-Site", "cross-site")
		refusal.Says("sent from another site", "No payment was recorded")
	}
	for range allowed {
		c.cashier.Get(address).Says("!No payment was recorded")
	}
	order.Press("Cash").Says("too many requests", "No payment was recorded")
}

func TestCardAfterCashOnOneFormIsRefusedInPlainWords(t *testing.T) {
	atTill(t, func(c till) {
		order := c.order(c.Evening, "A1")
		order.Press("Cash").Says("Sold A1")
		order.Press("Card").Says("only the first time counts", "Payment: cash", "No payment was recorded", "!idempotency")
	})
}
