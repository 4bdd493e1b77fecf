package payments_test

import (
	"cmp"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/payment"
)

const withCounter = `payments = ["counter", "stripe", "razorpay"]`

func TestStartingToPayExtendsTheHoldUpToItsCap(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		b := c.Hold("A1")
		c.wait(4 * time.Minute)
		c.checkout(b)
		c.Equal("the hold's length", c.Reload(b).ExpiresAt.Sub(b.CreatedAt), 14*time.Minute)

		c.wait(9 * time.Minute)
		_, err := c.TryHold(staff.For(""), c.Evening, booking.Request{Seats: b.Seats})
		c.Refused(err, fault.SeatsTaken)
		c.by(razorpay).checkout(b)
		c.Equal("the hold's length", c.Reload(b).ExpiresAt.Sub(b.CreatedAt), 15*time.Minute)
	})
}

func TestStartingAgainGivesTheSamePage(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		b, other := c.Hold("A1"), c.server()
		var first, second booking.Started
		var errs [2]error
		testkit.Race(func() { first, errs[0] = c.tryCheckout(b, booking.Checkout{Provider: c.account}) },
			func() { second, errs[1] = other.tryCheckout(b, booking.Checkout{Provider: c.account}) })
		c.Must(errors.Join(errs[:]...))
		c.wait(time.Minute)
		c.Equal("the pages", []string{second.URL, c.checkout(b)}, []string{first.URL, first.URL})
		c.expect(b, "pending | pending")
	})
}

func TestALostReplyMakesNoSecondPage(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		b := c.Hold("A1")
		c.SetFaults(fakepay.Faults{LoseReply: 1})
		_, err := c.tryCheckout(b, booking.Checkout{Provider: c.account})
		c.Refused(err, fault.ProviderFailed)

		c.SetFaults(fakepay.Faults{})
		c.Must(c.Pay(c.checkout(b)))
		c.wait(0)
		c.expect(b, "confirmed | success")
		c.Equal("pages", c.Totals().Pages, 1)
	})
}

func TestAnAttemptWhoseErrorIsReplayedGivesWayToAnother(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		var doomed string
		c = c.through(meddler{opening: func(a payment.Attempt) error {
			doomed = cmp.Or(doomed, a.ID)
			if a.ID == doomed {
				return errors.New("status 500, stored under the idempotency key")
			}
			return nil
		}}.around)
		b := c.Hold("A1")
		_, err := c.tryCheckout(b, booking.Checkout{Provider: stripe})
		c.Refused(err, fault.ProviderFailed)

		c.wait(30 * time.Second)
		c.Must(c.Pay(c.checkout(b)))
		c.wait(0)
		c.expect(b, "confirmed | failed, success")
	})
}

func TestARefusedPageLeavesTheHoldStanding(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		c = c.through(meddler{opening: func(payment.Attempt) error { return payment.ErrRefused }}.around)
		b := c.Hold("A1")
		_, err := c.tryCheckout(b, booking.Checkout{Provider: c.account})
		c.Refused(err, fault.ProviderFailed)
		c.expect(b, "pending | failed")
	})
}

func TestAPageIsClosedWhenItsHoldEndsOrChanges(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		for want, end := range map[string]func(*booking.Booking){
			"expired | failed":            func(*booking.Booking) { c.wait(window) },
			"cancelled | failed":          func(b *booking.Booking) { c.Cancel(b) },
			"pending | failed":            func(b *booking.Booking) { c.Change(b, booking.Request{Count: 2}) },
			"confirmed | failed, success": func(b *booking.Booking) { c.Confirm(b) },
		} {
			b := c.holdFor("", booking.Request{Count: 1})
			page := c.checkout(b)
			c.wait(0)
			end(b)
			c.wait(0)
			c.expect(b, want)
			c.Equal("paying afterwards", c.Pay(page), fakepay.ErrNotOpen)
		}
	})
}

func TestAPageMadeJustAsItsHoldEndsIsClosedUnseen(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		b := c.Hold("A1")
		slow := c.through(meddler{opening: func(payment.Attempt) error { c.Cancel(b); return nil }}.around)
		_, err := slow.tryCheckout(b, booking.Checkout{Provider: stripe})
		c.Refused(err, fault.ProviderFailed)
		c.wait(0)
		c.Equal("the provider's books", c.Totals(), fakepay.Books{Pages: 1})
	})
}

func TestADeclinedCardKeepsTheSeats(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		c.listen()
		b := c.Hold("A1")
		page := c.checkout(b)
		c.Must(c.Decline(page))
		c.wait(poll)
		c.expect(b, "pending | pending")

		c.Must(c.Pay(page))
		c.wait(0)
		c.expect(b, "confirmed | success")
	})
}

func TestAFinalFailureFreesTheSeats(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		b := c.Hold("A1")
		c.Must(c.accounts[stripe].Fail(c.checkout(b)))
		c.wait(0)
		c.expect(b, "cancelled | failed")
		c.Hold("A1")
	})
}

func TestAnAttemptThatTheProviderCancelledAllowsAnother(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		b := c.Hold("A1")
		c.checkout(b)
		c.wait(0)
		c.Must(c.Config.Providers[c.account].Close(c.Context(), private.Of(&c.Reload(b).Payments[0]).Page))
		c.wait(poll)
		c.expect(b, "pending | failed")

		c.Must(c.Pay(c.checkout(b)))
		c.wait(0)
		c.expect(b, "confirmed | failed, success")
	})
}

func TestTheFailureOfAnEarlierAttemptLeavesAPaidBookingAlone(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		b, other := c.Hold("A1"), c.by(razorpay)
		first := c.checkout(b)
		c.Must(c.Submit(first))
		c.Must(other.Pay(other.checkout(b)))
		c.wait(0)
		c.expect(b, "confirmed | pending, success")

		c.Must(c.accounts[stripe].Fail(first))
		c.wait(poll)
		c.expect(b, "confirmed | failed, success")
	})
}

func TestNothingStartsForATotalOtherThanTheOneShown(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		shown := c.Hold("A1")
		changed := c.Change(shown, booking.Request{Seats: []string{"B1"}})
		_, err := c.tryCheckout(shown, booking.Checkout{Total: &shown.Total})
		c.Refused(err, fault.AmountChanged)

		c.Regal(`surcharges = [{ percent = 50 }]`)
		started, err := c.tryCheckout(changed, booking.Checkout{Provider: stripe, Total: &changed.Total})
		c.Must(err)
		c.Must(c.Pay(started.URL))
		c.Equal("the money taken", c.Totals().Received, 350_00)
	})
}

func TestAFreeBookingSkipsTheProvider(t *testing.T) {
	atStripe(t, `ticket_types = [{ name = "guest", percent = -100 }]`, func(c *cinema) {
		b := c.Hold("A1")
		c.Equal("the page", c.checkout(b), "")
		c.expect(b, "confirmed")
		c.expect(c.Cancel(b), "cancelled")
	})
}

func TestEachCinemaIsPaidIntoItsOwnAccount(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		b := c.Hold("A1")
		_, err := c.tryCheckout(b, booking.Checkout{Provider: stripeNorth})
		c.Refused(err, fault.Invalid)

		c.Regal(`payments = ["stripe-north"]`)
		_, err = c.tryCheckout(b, booking.Checkout{Provider: stripe})
		c.Refused(err, fault.Invalid)
		started, err := c.tryCheckout(b, booking.Checkout{})
		c.Must(err)
		north := c.by(stripeNorth)
		c.Must(north.Pay(started.URL))
		c.wait(0)

		c.Regal(`payments = ["stripe"]`)
		c.Cancel(b)
		c.wait(0)
		c.Equal("the refund from the account that was paid", north.Totals().Refunded, 200_00)
	})
}

func TestAnAccountCannotTakeTheNameOfMoneyHandledByOthers(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		st, err := store.Open(c.Context(), c.Location)
		c.Must(err)
		_, err = app.New(c.Context(), st, app.Config{Providers: map[string]payment.Provider{booking.Counter: meddler{}}})
		c.Equal("the error", err, `a payment account cannot be called "counter"`)
	})
}

func TestBuyersReturnOnlyToRegisteredAddresses(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		var sent string
		c = c.through(meddler{opening: func(a payment.Attempt) error { sent = a.ReturnURL; return nil }}.around)
		for address, allowed := range map[string]bool{
			"":                                                         true,
			"https://tickets.example.com/thanks":                       true,
			"https://app.example.com/paid?order=7":                     true,
			"https://app.example.com/paid/more":                        false,
			"https://tickets.example.com.example.net/":                 false,
			"https://tickets.example.com@example.net/":                 false,
			"https://tickets.example.com/\r\nHeader:":                  false,
			"https://tickets.example.com/" + strings.Repeat("x", 2000): false,
		} {
			b := c.holdFor("", booking.Request{Count: 1})
			if _, err := c.tryCheckout(b, booking.Checkout{Provider: stripe, ReturnURL: address}); allowed {
				c.Must(err)
				c.Equal("the return URL", sent, cmp.Or(address, c.Tickets.ReturnLink(b.ID)))
			} else {
				c.Refused(err, fault.Invalid)
			}
		}
	})
}

func TestNobodyPaysForAnotherBuyersHold(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		b := c.holdFor("owner", booking.Request{Count: 1})
		_, err := c.Payments.Start(c.Context(), access.Program().For("stranger"), access.OrderOf(b.ID), booking.Checkout{})
		c.Refused(err, fault.NotFound)
	})
}

func TestTheCounterHoldsSeatsUntilShortlyBeforeTheShow(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		paid, unpaid, counter := c.Hold("A1"), c.Hold("A2"), c.by(booking.Counter)
		_, err := c.tryCheckout(paid, booking.Checkout{Provider: booking.Counter})
		c.Refused(err, fault.Invalid)

		c.Regal(withCounter)
		counter.checkout(paid)
		counter.checkout(unpaid)
		paid = c.Change(paid, booking.Request{Seats: []string{"B1"}})
		c.Equal("the sum promised", paid.Payments[0].Amount, 350_00)
		c.wait(showTime.Sub(testapp.Epoch) - 20*time.Minute - time.Second)
		c.expect(paid, "pending | pending")
		c.expect(c.Confirm(paid), "confirmed | failed, success")

		c.wait(time.Second)
		c.expect(unpaid, "expired | failed")
		_, err = c.tryCheckout(c.Hold("A2"), booking.Checkout{Provider: booking.Counter})
		c.Refused(err, fault.SalesClosed)
	})
}

func TestAFailedPaymentOnlineKeepsAReservationForTheCounter(t *testing.T) {
	atStripe(t, withCounter, func(c *cinema) {
		b := c.Hold("A1")
		c.by(booking.Counter).checkout(b)
		page := c.checkout(b)
		started, err := c.tryCheckout(b, booking.Checkout{})
		c.Must(err)
		c.Equal("the default way to pay", started.Provider, booking.Counter)

		c.Must(c.accounts[stripe].Fail(page))
		c.wait(day)
		c.expect(b, "pending | pending, failed")
	})
}
