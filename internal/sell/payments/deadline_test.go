package payments_test

import (
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
)

// grace is how long a hold's seats wait for the provider's last answer.
const grace = 30 * time.Second

// rebooked returns the booking that stands in for an expired hold.
func (c *cinema) rebooked(hold *booking.Booking) *booking.Booking {
	c.Helper()
	next := c.Reload(hold).RebookedAs
	if next == (booking.ID{}) {
		c.Fatalf("the hold got no new booking: %+v", c.Reload(hold))
	}
	return c.Reload(&booking.Booking{ID: next})
}

func (c *cinema) move(m booking.Move) {
	c.Helper()
	preview, err := c.Moves.Move(c.Context(), staff, c.Evening, m, true)
	c.Must(err)
	m.Consent = booking.Consent{Preview: preview.Digest, CancelUnseated: true}
	_, err = c.Moves.Move(c.Context(), staff, c.Evening, m, false)
	c.Must(err)
}

func TestAPaymentInTheLastSecondBuysTheTickets(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		b := c.Hold("A1")
		page := c.checkout(b)
		c.wait(window - time.Second)
		c.Must(c.Pay(page))
		c.Clock.Advance(time.Second)
		_, err := c.TryHold(staff.For("rival"), c.Evening, booking.Request{Seats: b.Seats})
		c.Refused(err, fault.SeatsTaken)

		c.wait(0)
		c.expect(b, "confirmed | success")
		c.heard(booking.EventExpired, 0)
	})
}

func TestAPageIsClosedBeforeItsHoldEnds(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		b := c.Hold("A1")
		page := c.checkout(b)
		c.wait(window - time.Second)
		c.wait(time.Second / 2)
		c.expect(b, "pending | failed")
		c.Equal("paying then", c.Pay(page), fakepay.ErrNotOpen)
		c.Clock.Advance(time.Second / 2)
		c.Hold("A1")
	})
}

func TestAnUnpaidPageIsClosedAtTheDeadlineAndItsSeatsFreed(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		b := c.Hold("A1")
		page := c.checkout(b)
		c.wait(window)
		c.expect(b, "expired | failed")
		c.Equal("paying then", c.Pay(page), fakepay.ErrNotOpen)
		c.Hold("A1")
	})
}

func TestAHoldPastItsDeadlineWaitsOnlyForItsProvider(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		b := c.Hold("A1")
		c.Must(c.Pay(c.checkout(b)))
		c.SetFaults(fakepay.Faults{ServerError: 1})
		c.wait(window)
		c.wait(grace - 2*poll)

		_, err := c.tryCheckout(b, booking.Checkout{Provider: razorpay})
		c.Refused(err, fault.HoldExpired)
		_, err = c.Sales.Change(c.Context(), staff, b.ID, &booking.Request{Seats: []string{"A2"}})
		c.Refused(err, fault.HoldExpired)
		_, err = c.TryConfirm(b)
		c.Refused(err, fault.HoldExpired)

		c.SetFaults(fakepay.Faults{})
		c.wait(poll)
		c.expect(b, "confirmed | success, success:hold-expired | due 200")
	})
}

func TestAPaymentDuringALongOutageBuysTheSameOrderAnew(t *testing.T) {
	keys := "add_ons = [{ name = \"popcorn\", price = \"50\" }]"
	atEach(t, keys, func(c *cinema) {
		c.listen()
		b := c.holdFor("ann", booking.Request{Seats: []string{"A1", "A2"}, AddOns: map[string]int64{"popcorn": 1}, Email: new("ann@example.com")})
		page := c.checkout(b)
		c.Must(c.Pay(page))
		c.wait(time.Hour)

		next := c.rebooked(b)
		c.expect(b, "expired | failed")
		c.expect(next, "confirmed | success")
		c.Equal("the order", []any{next.Seats, next.Total, next.Buyer, next.Email}, []any{b.Seats, 450_00, "ann", "ann@example.com"})
		c.heard(booking.EventConfirmed, 1)
		c.heard(booking.EventRebooked, 1)
		_, err := c.TryConfirm(b)
		c.Refused(err, fault.HoldExpired)

		c.Must(c.DashboardRefund(page, 50_00))
		c.wait(0)
		c.expect(next, "confirmed | success | paid 50")
		c.Cancel(next)
		c.wait(0)
		c.expect(next, "cancelled | success | paid 50, paid 400")
	})
}

func TestAPaymentDuringALongOutageGoesBackIfItsSeatsAreOfNoUse(t *testing.T) {
	t.Parallel()
	for name, meanwhile := range map[string]func(*cinema){
		"one is taken":       func(c *cinema) { c.Confirm(c.Hold("A2")) },
		"the show has begun": func(c *cinema) { c.Clock.Set(showTime.Add(time.Hour)) },
		"the show has moved": func(c *cinema) { c.move(booking.Move{Start: "2031-01-24 19:00"}) },
	} {
		t.Run(name, func(t *testing.T) {
			atStripe(t, "", func(c *cinema) {
				b := c.Hold("A1", "A2")
				c.Must(c.Pay(c.checkout(b)))
				c.Clock.Advance(window + grace)
				meanwhile(c)
				c.wait(0)
				c.expect(b, "expired | success:hold-expired | paid 400")
			})
		})
	}
}

func TestACouponsLastUseWaitsWithTheSeatsAndGoesToTheNewBooking(t *testing.T) {
	atStripe(t, "[[coupon]]\ncode = \"ONCE\"\npercent = 50\nuses = 1", func(c *cinema) {
		once := booking.Request{Seats: []string{"A1"}, Coupon: new("ONCE")}
		b := c.holdFor("ann", once)
		c.Must(c.Pay(c.checkout(b)))
		c.Clock.Advance(window)
		_, err := c.TryHold(staff.For("bob"), c.Matinee, once)
		c.Refused(err, fault.CouponRefused)

		c.wait(time.Hour)
		c.Equal("the new booking's total", c.rebooked(b).Total, 100_00)
		_, err = c.TryHold(staff.For("bob"), c.Matinee, once)
		c.Refused(err, fault.CouponRefused)
	})
}

func TestANewBookingKeepsTheFullRefundThatAMoveGaveItsHold(t *testing.T) {
	atStripe(t, `refunds = [{ before = "1h", percent = 50 }]`, func(c *cinema) {
		b := c.Hold("A1")
		page := c.checkout(b)
		c.move(booking.Move{Start: "2031-01-24 19:00"})
		c.Must(c.Pay(page))
		c.wait(time.Hour)
		c.Equal("the refund", c.Cancel(c.rebooked(b)).RefundTotal, 200_00)
	})
}

func TestABuyerIsNotErasedWhileAPaymentMayStillBuyTickets(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		b := c.Hold("A1")
		c.Must(c.Pay(c.checkout(b)))
		for _, passed := range []time.Duration{window, grace} {
			c.Clock.Advance(passed)
			_, err := c.Privacy.Erase(c.Context(), booking.Person{Email: b.Email})
			c.Refused(err, fault.StillInUse)
		}
		c.wait(0)
		c.Equal("where the tickets go", c.rebooked(b).Email, b.Email)
	})
}
