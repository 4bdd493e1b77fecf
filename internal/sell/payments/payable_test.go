package payments_test

import (
	"fmt"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
)

// abroad adds a cinema with another currency, and returns its show.
func (c *cinema) abroad(name, currency, price, keys string) catalog.ID {
	c.Helper()
	venue := fmt.Sprintf("[[cinema]]\nname = %q\ncity = \"Abroad\"\ntimezone = \"UTC\"\ncurrency = %q\nprices = { regular = %q }\n"+
		"screen = [{ name = \"1\", plan = \"A rrrrrrrr\" }]\n%s", name, currency, price, keys)
	return c.Import(venue, "city,cinema,screen,movie,start,minutes\nAbroad,"+name+",1,Sholay,2031-01-23 19:00,120")[0]
}

func TestEveryTotalAndPartRefundIsPayable(t *testing.T) {
	const (
		third   = `refunds = [{ before = "1h", percent = 33 }]` + "\n"
		child   = `ticket_types = [{ name = "child", percent = -25 }]`
		quarter = "[[coupon]]\ncode = \"QUARTER\"\npercent = 25\n"
	)
	atStripe(t, quarter+"[[coupon]]\ncode = \"MOST\"\npercent = 99", func(c *cinema) {
		for n, row := range []struct {
			currency, price, keys, coupon string
			seats                         int
			total, refund                 int64
		}{
			{"GBP", "12", "", "MOST", 1, 0, 0},
			{"GBP", "12", `payments = ["counter"]`, "MOST", 1, 12, 0},
			{"GBP", "0", `fee = { amount = "0.20" }`, "", 1, 0, 0},
			{"GBP", "8", `ticket_types = [{ name = "infant", percent = -98 }]`, "", 1, 0, 0},
			{"INR", "80", `payments = ["razorpay"]`, "MOST", 1, 0, 0},
			{"KWD", "3.250", third, "QUARTER", 1, 2440, 810},
			{"KWD", "3.250", third + child, "", 2, 4880, 810},
			{"KWD", "3.250", `surcharges = [{ percent = 7 }]`, "QUARTER", 3, 7830, 2610},
			{"BHD", "3.255", `fee = { amount = "0.125" }`, "", 2, 6630, 3250},
			{"HUF", "2190", third, "QUARTER", 1, 1642_00, 542_00},
			{"HUF", "2190", child, "", 2, 3286_00, 1643_00},
			{"MGA", "9990", "", "QUARTER", 2, 14985_00, 7493_00},
		} {
			what := fmt.Sprint(row)
			show := c.abroad(fmt.Sprint("Rex ", n), row.currency, row.price, row.keys)
			b, err := c.TryHold(staff.For("ann"), show, booking.Request{Count: row.seats, Coupon: &row.coupon, Email: new("ann@example.com")})
			c.Must(err)
			if b.Total != row.total {
				c.Errorf("%s: the total is %d", what, b.Total)
				continue
			}
			started, err := c.tryCheckout(b, booking.Checkout{Provider: map[bool]string{true: stripe}[row.refund > 0], Total: &b.Total})
			c.Must(err)
			if row.refund == 0 {
				continue
			}
			c.Must(c.Pay(started.URL))
			c.wait(0)
			c.Cancel(b, b.Seats[0])
			c.wait(0)
			refund := c.Reload(b).Refunds[0]
			c.Equal(what, []any{refund.Amount, refund.Status}, []any{row.refund, booking.RefundPaid})
		}
	})
}

func TestPointsLeaveNothingOrEnoughToPay(t *testing.T) {
	at(t, razorpay, "loyalty = 100", func(c *cinema) {
		c.Confirm(c.holdFor("ann", booking.Request{Seats: []string{"B1"}}))
		c.wait(0)
		b := c.holdFor("ann", booking.Request{Seats: []string{"A1"}, Points: new(int64(200_00))})
		c.Equal("the total with enough points", b.Total, 0)

		b = c.Change(b, booking.Request{Points: new(int64(199_88))})
		c.Equal("the total and the points spent", []int64{b.Total, b.Points}, []int64{1_00, 199_00})
		c.Must(c.Pay(c.checkout(b)))
		c.wait(0)
		c.expect(b, "confirmed | success")
	})
}

func TestATotalThatTheProviderFindsTooSmallIsWaived(t *testing.T) {
	atEach(t, "[[coupon]]\ncode = \"MOST\"\npercent = 99", func(c *cinema) {
		b, err := c.TryHold(staff.For("ann"), c.abroad("Rex", "KWD", "3.000", ""), booking.Request{Count: 1, Coupon: new("MOST")})
		c.Must(err)
		c.Equal("the total", b.Total, 30)
		started, err := c.tryCheckout(b, booking.Checkout{Provider: c.account})
		c.Must(err)
		c.Equal("the booking", []any{started.Booking.Status, started.Booking.Total, started.URL}, []any{booking.Confirmed, 0, ""})
	})
}
