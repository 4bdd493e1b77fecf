package prune_test

import (
	"errors"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/prune"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestACouponsLimitCountsTheUsesFromBeforeItWasSet(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		c := open(t, location, app.Config{})
		limit := func(keys string) { c.Import("[[coupon]]\ncode = 'TEN'\npercent = 10\n"+keys, "") }
		hold := func() (*booking.Booking, error) {
			return c.Sales.Hold(t.Context(), trusted, c.Evening, &booking.Request{Count: 1, Coupon: new("TEN")})
		}
		useLast := func() {
			t.Helper()
			c.report(testkit.Get(hold()), booking.PaymentSuccess)
			if _, err := hold(); !errors.Is(err, fault.CouponRefused) {
				t.Fatalf("a use beyond the limit: %v", err)
			}
		}
		limit("")
		c.report(testkit.Get(hold()), booking.PaymentSuccess)
		c.report(testkit.Get(hold()), booking.PaymentSuccess)
		c.pruneAfter(0, "allowances", 0)
		limit("uses = 3")
		useLast()

		c.pruneAfter(prune.Retention+time.Hour, "coupon_uses", 1, "coupon_uses WHERE show_id = 0", 1)
		limit("uses = 4")
		useLast()
	})
}
