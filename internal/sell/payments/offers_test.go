package payments_test

import (
	"errors"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/sell/payments"
	"github.com/usher-cinema/usher/internal/store/allowancestore"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/notify"
)

func (c *cinema) coupon(terms string) { c.Import("[[coupon]]\ncode = 'OFFER'\n"+terms, "") }

func withCoupon() booking.Request {
	return booking.Request{Count: 1, Class: "regular", Coupon: new(" offer ")}
}

func withPoints(points int64) booking.Request {
	return booking.Request{Count: 1, Class: "regular", Points: &points}
}

func (c *cinema) points(account string, want int64) {
	c.Helper()
	points, err := c.Payments.Points(c.Context(), account, "inr")
	c.must(err)
	c.equal("points", points, want)
}

// earn has "buyer" get 20 rupees' worth of points.
func (c *cinema) earn() *booking.Booking {
	b := c.cash(c.holdFor("buyer", booking.Request{Count: 1, Class: "regular"}))
	c.wait(0)
	return b
}

// raceShows asks for two holds at each show, on two servers at once, and returns the one that must win.
func (c *cinema) raceShows(other *cinema, r booking.Request, refusal fault.Code) (winner *booking.Booking) {
	c.Helper()
	var holds [4]*booking.Booking
	var errs [4]error
	race(func() { holds[0], errs[0] = c.tryHold(c.evening, "buyer", r) },
		func() { holds[1], errs[1] = other.tryHold(c.matinee, "buyer", r) },
		func() { holds[2], errs[2] = c.tryHold(c.matinee, "buyer", r) },
		func() { holds[3], errs[3] = other.tryHold(c.evening, "buyer", r) })
	for i, err := range errs {
		if err == nil && winner == nil {
			winner = holds[i]
		} else {
			c.refused(err, refusal)
		}
	}
	if winner == nil {
		c.Fatal("nobody won:", errors.Join(errs[:]...))
	}
	return winner
}

func TestACouponComesOffTheTicketsAlone(t *testing.T) {
	atStripe(t, `fee = { amount = "30" }`, func(c *cinema) {
		c.coupon("amount = '110'\ncurrency = 'INR'")
		b := c.change(c.hold("A1", "B1"), booking.Request{Coupon: new("offer")})
		c.equal("the discounts", []int64{b.Lines[0].Discount, b.Lines[1].Discount, b.Lines[2].Discount}, []int64{40_00, 70_00, 0})
		c.equal("the total", b.Total, 470_00)

		_, err := c.Sales.Change(c.Context(), staff, b.ID, &booking.Request{Coupon: new("other")})
		c.refused(err, fault.CouponRefused)
		c.equal("the total without it", c.change(b, booking.Request{Coupon: new("")}).Total, 580_00)
	})
}

func TestASingleUseCodeRacedOnTwoShowsAndTwoServersIsUsedOnce(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		c.coupon("percent = 50\nuses = 1")
		other := c.server()
		for range 8 {
			c.cancel(c.raceShows(other, withCoupon(), fault.CouponRefused))
		}
		c.cancel(c.cash(c.raceShows(other, withCoupon(), fault.CouponRefused)))
		_, err := c.tryHold(c.evening, "", withCoupon())
		c.refused(err, fault.CouponRefused)
	})
}

func TestACodeIsKeptDuringPaymentAndDoesNotBlockItsOwnBuyer(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		c.coupon("percent = 50\nuses = 1")
		b := c.change(c.holdFor("", withCoupon()), booking.Request{Seats: []string{"B1"}})
		page := c.checkout(b)
		c.wait(window - poll)
		_, err := c.tryHold(c.matinee, "", withCoupon())
		c.refused(err, fault.CouponRefused)

		c.must(c.Pay(page))
		c.Payments.Refresh(c.Context(), c.get(b))
		c.expect(b, "confirmed | success")
		c.equal("the money taken", c.Totals().Received, 175_00)
	})
}

func TestALapsedHoldGivesItsCodeBackBeforeItsShowIsSettled(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		c.coupon("percent = 50\nuses = 1")
		c.holdFor("", withCoupon())
		c.clock.Advance(5 * time.Minute)
		b, err := c.server().tryHold(c.matinee, "", withCoupon())
		c.must(err)
		c.expect(c.cash(b), "confirmed | success")
	})
}

func TestACancelledShowGivesItsCodesAndPointsBack(t *testing.T) {
	atStripe(t, "loyalty = 10\n"+tiers, func(c *cinema) {
		c.coupon("percent = 50\nuses = 1")
		earning, err := c.tryHold(c.matinee, "buyer", booking.Request{Seats: []string{"A1"}})
		c.must(err)
		c.cash(earning)
		c.wait(0)
		c.cash(c.holdFor("buyer", booking.Request{Count: 1, Coupon: new("OFFER"), Points: new(int64(20_00))}))
		c.callOff()
		c.wait(0)
		c.points("buyer", 20_00)
		_, err = c.tryHold(c.matinee, "", withCoupon())
		c.must(err)
	})
}

func TestPointsAreEarnedOnceHoweverOftenTheEventIsDelivered(t *testing.T) {
	atStripe(t, "loyalty = 10", func(c *cinema) {
		again := notify.Notice{Booking: c.earn()}
		var errs [2]error
		deliver := func(i int) func() {
			return func() { errs[i] = payments.Loyalty{Store: allowancestore.New(c.Store)}.Observe(c.Context(), again) }
		}
		race(deliver(0), deliver(1))
		c.must(errors.Join(errs[:]...))
		c.points("buyer", 20_00)
	})
}

func TestPointsAreTakenBackWithTheMoney(t *testing.T) {
	atStripe(t, "loyalty = 10", func(c *cinema) {
		c.listen()
		account := names.MemberRef("buyer@example.com")
		b, page := c.buy("A1", "B1")
		c.points(account, 55_00)
		c.cancel(b, "B1")
		c.wait(0)
		c.points(account, 20_00)
		c.must(c.DashboardRefund(page, 50_00))
		c.wait(0)
		c.points(account, 15_00)
		c.must(c.Dispute(page))
		c.wait(0)
		c.points(account, 0)
	})
}

func TestPointsAreSpentAndComeBackAtTheRateOfTheRefund(t *testing.T) {
	atStripe(t, "loyalty = 10\n"+tiers, func(c *cinema) {
		c.earn()
		_, err := c.tryHold(c.evening, "buyer", withPoints(20_01))
		c.refused(err, fault.NotEnoughPoints)
		b := c.cash(c.holdFor("buyer", withPoints(20_00)))
		c.equal("the total", b.Total, 180_00)
		c.wait(0)
		c.points("buyer", 18_00)

		c.expect(c.cancel(b), "cancelled | success | due 135")
		c.wait(0)
		c.points("buyer", 15_00)
	})
}

func TestAGuestEarnsPointsButCannotSpendThem(t *testing.T) {
	atStripe(t, "loyalty = 10", func(c *cinema) {
		c.buy("A1")
		r := withPoints(1_00)
		r.Email = new("buyer@example.com")
		_, err := c.tryHold(c.evening, names.GuestRef("anybody"), r)
		c.refused(err, fault.NotEnoughPoints)
		c.equal("the total once signed in", c.holdFor(names.MemberRef(*r.Email), r).Total, 199_00)
	})
}

func TestPointsRacedOnTwoShowsAndTwoServersAreSpentOnce(t *testing.T) {
	atStripe(t, "loyalty = 10", func(c *cinema) {
		c.earn()
		other := c.server()
		for range 8 {
			c.raceShows(other, withPoints(15_00), fault.NotEnoughPoints)
			c.points("buyer", 5_00)
			c.clock.Advance(5 * time.Minute)
		}
	})
}

func TestPointsThatHaveGoneBuyNothing(t *testing.T) {
	atStripe(t, "loyalty = 10", func(c *cinema) {
		earning := c.earn()
		paying, waiting := c.holdFor("buyer", withPoints(10_00)), c.holdFor("buyer", withPoints(10_00))
		page := c.checkout(paying)
		c.cancel(earning)
		c.wait(0)

		_, err := c.tryCheckout(waiting, booking.Checkout{Provider: stripe})
		c.refused(err, fault.NotEnoughPoints)
		c.must(c.Pay(page))
		c.wait(poll)
		c.expect(paying, "pending | success:not-enough-points | paid 190")
	})
}
