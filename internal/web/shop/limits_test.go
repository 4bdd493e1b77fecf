package shop_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/limit"
)

func limitedShop(t *testing.T, keys string, l limit.Limits) *fixture {
	t.Parallel()
	f := emptyShop(t, testdb.SQLite(t))
	f.Config.Limits = l
	f.start()
	f.Regal(keys + terms)
	return f
}

func (f *fixture) toldToWait(page *testbrowser.Page) *testbrowser.Page {
	f.Helper()
	if page.Status != http.StatusTooManyRequests || page.Header.Get("Retry-After") == "" {
		f.Errorf("%s gave %d, with Retry-After %q", page.URL, page.Status, page.Header.Get("Retry-After"))
	}
	return page
}

func TestARefusalOfSeatsIsExplainedAndKeepsThemPicked(t *testing.T) {
	f := limitedShop(t, "no_lone_seats = true\nmax_seats = 4\nheld_per_buyer = 4\nheld_per_address = 4", limit.Limits{})
	f.seatPage().Press("Continue", pick("A4", "A5")...).Says("would leave A3, A6 with no free seat beside", "A4, A5")
	f.seatPage().Press("Continue", pick("C2", "C3")...).Says("C2 is kept for somebody who comes with a wheelchair user", "5:00 pm", "C2, C3")

	f.checkout("B3", "B4", "B5", "B6")
	refused := f.toldToWait(f.seatPage().Press("Continue", pick("A1", "A2")...)).Says("on hold from your network", "A1, A2")
	f.Clock.Advance(5 * time.Minute)
	refused.Press("Continue").Says("Your order", "A1", "A2")
}

func TestFormsAreLimited(t *testing.T) {
	once := limit.Rate{Count: 1, Per: time.Hour}
	f := limitedShop(t, "", limit.Limits{Messages: once, Coupons: once})
	account := f.Visit("/account")
	account.Press("Email", "email", "patron@example.com").Says("Check your email")
	f.toldToWait(account.Press("Email", "email", "stranger@example.com")).Says("try again in 60 minutes")

	checkout := f.checkout("A1")
	f.toldToWait(checkout.Press("Pay", "email", "stranger@example.com", "method", "counter")).Says("Too many messages", "Your order")
	checkout.Press("Apply", "coupon", "guess").Says("Too many wrong codes")
	checkout.Press("Pay", "email", "stranger@example.com").Press("Pay").Says("You’re booked")
}

func TestPagesAreLimitedButNotWhatTheyAreMadeOf(t *testing.T) {
	once := limit.Rate{Count: 1, Per: time.Minute}
	f := limitedShop(t, "", limit.Limits{Reads: once, Requests: once})
	for _, path := range []string{"/", "/account"} {
		f.Visit(path).Says("!too many requests")
		f.toldToWait(f.Visit(path)).Says("too many requests")
	}
	if status := f.Visit(web.Asset("base.css")).Status; status != http.StatusOK {
		t.Errorf("a stylesheet gave %d", status)
	}
}
