package payments_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/payment"
)

func TestPollingAloneConfirmsAPayment(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		b := c.Hold("A1")
		page := c.checkout(b)
		c.wait(0)
		c.Must(c.Pay(page))
		c.wait(poll - time.Millisecond)
		c.expect(b, "pending | pending")
		c.wait(time.Millisecond)
		c.expect(b, "confirmed | success")
	})
}

func TestRepeatedAndReorderedWebhooksConfirmOnce(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		c.listen()
		for n, faults := range []fakepay.Faults{{}, {DuplicateWebhook: 1}, {ReorderWebhook: 1}} {
			c.SetFaults(faults)
			b := c.holdFor("", booking.Request{Count: 1})
			page := c.checkout(b)
			c.wait(0)
			c.Must(c.Decline(page))
			c.Must(c.Pay(page))
			c.wait(0)
			c.expect(b, "confirmed | success")
			c.heard(booking.EventConfirmed, n+1)
		}
	})
}

func TestAForgedWebhookIsRefused(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		c.listen()
		c.SetFaults(fakepay.Faults{ForgeWebhook: 1})
		b := c.Hold("A1")
		c.Must(c.Decline(c.checkout(b)))
		stats := c.Flush()
		c.Equal("forgeries sent and accepted", []int{stats.Forged, stats.ForgeriesAccepted}, []int{1, 0})
		c.wait(0)
		c.expect(b, "pending | pending")
		c.Refused(c.Payments.Webhook(c.Context(), "nobody", http.Header{}, nil), fault.NotFound)
	})
}

func TestAWebhookPutsItsPageAheadOfOverduePolls(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		c.listen()
		c.checkout(c.Hold("A1"))
		c.Clock.Advance(time.Second)
		b := c.Hold("A2")
		page := c.checkout(b)
		c.Clock.Advance(time.Minute)
		c.Must(c.Pay(page))
		c.Flush()

		next, err := jobstore.New(c.Store).ClaimJobs(c.Context(), rules.PaymentWorker(stripe), c.Now(), c.Now(), 1)
		c.Must(err)
		c.Equal("the next page to look at", next[0].Subject, c.Reload(b).Payments[0].ID)
	})
}

func TestPaidStaysPaidWhateverOrderTheNewsComesIn(t *testing.T) {
	const paid, open, closed, failed = payment.PageStatus("paid"), payment.PageOpen, payment.PageClosed, payment.PageFailed
	atStripe(t, "", func(c *cinema) {
		for _, story := range []struct {
			news []payment.PageStatus
			want string
		}{
			{[]payment.PageStatus{paid, failed, closed, open, paid}, "confirmed | success"},
			{[]payment.PageStatus{closed, failed, paid, failed}, "confirmed | success"},
			{[]payment.PageStatus{failed, paid, failed, paid}, "cancelled | success:booking-cancelled | due 200"},
		} {
			b := c.holdFor("", booking.Request{Count: 1, Class: "regular"})
			c.Must(c.Pay(c.checkout(b)))
			attempt := c.Reload(b).Payments[0]
			truth, err := c.Config.Providers[stripe].Check(c.Context(), private.Of(&attempt).Page)
			c.Must(err)
			for _, status := range story.news {
				state := payment.State{Status: status}
				if status == paid {
					state = truth
				}
				_, err := engine.Do(c.Context(), c.Engine, access.On(staff, b.ID, func(show *rules.Show, b *booking.Booking) (*booking.Booking, error) {
					return show.ApplyTo(b, func(o *rules.Order, _ *booking.Booking) error {
						return o.Reconcile(attempt.ID, state)
					})
				}))
				c.Must(err)
			}
			c.expect(b, story.want)
		}
	})
}

func TestAProviderThatNeverAnswersStillFreesTheSeats(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		b := c.Hold("A1")
		page := c.checkout(b)
		c.Must(c.Submit(page))
		c.SetFaults(fakepay.Faults{DropRequest: 1})
		c.wait(window + grace - time.Millisecond)
		c.expect(b, "pending | pending")
		c.wait(time.Millisecond)
		c.expect(b, "expired | pending")
		c.Confirm(c.Hold("A1"))
		failing, err := c.Outbox.Failures(c.Context(), "failing", "")
		c.Must(err)
		c.Equal("failing jobs", len(failing.Items), 1)

		c.SetFaults(fakepay.Faults{})
		c.wait(day)
		c.Must(c.Pay(page))
		c.wait(day)
		c.expect(b, "expired | success:hold-expired | paid 200")
	})
}

func TestAPaymentMadeDuringAnOutageIsFoundAsSoonAsItEnds(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		b := c.Hold("A1")
		c.Must(c.Pay(c.checkout(b)))
		c.SetFaults(fakepay.Faults{ServerError: 1})
		for range 5 {
			c.wait(time.Minute)
		}
		c.SetFaults(fakepay.Faults{})
		c.wait(5 * poll) // the longest between two looks within the window
		c.expect(b, "confirmed | success")
	})
}

func TestAHangingProviderDelaysNoOther(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		hanging, confirmed := make(chan bool, 20), make(chan booking.ID, 1)
		busy := c.server(func(config *app.Config) {
			config.Providers[stripe] = meddler{checked: func(ctx context.Context, _ *payment.State) { hanging <- true; <-ctx.Done() }}.around(config.Providers[stripe])
			config.Observers["log"] = notify.ObserverFunc(func(_ context.Context, n notify.Notice) error {
				if n.Event.Type == booking.EventConfirmed {
					confirmed <- n.Booking.ID
				}
				return nil
			})
		})
		for range 10 {
			busy.checkout(c.holdFor("", booking.Request{Count: 1}))
		}
		other, b := busy.by(razorpay), c.holdFor("", booking.Request{Count: 1})
		page := other.checkout(b)
		c.Must(other.Pay(page))

		ctx, stop := context.WithTimeout(c.Context(), 20*time.Second) // less than a job may hang for
		testkit.Race(func() { busy.Outbox.Run(ctx) }, func() {
			defer stop()
			for range 8 {
				<-hanging
			}
			select {
			case <-confirmed:
			case <-ctx.Done():
				c.Error("the payment waited for the other provider")
			}
		})
	})
}

func TestAProcessWithoutAnAccountLeavesItsPagesAlone(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		b := c.Hold("A1")
		c.Must(c.Pay(c.checkout(b)))
		c.server(func(config *app.Config) { config.Providers = nil }).wait(0)
		c.wait(0)
		c.expect(b, "confirmed | success")
	})
}

func TestLooksGrowRarerAndEnd(t *testing.T) {
	atStripe(t, withCounter, func(c *cinema) {
		looks := 0
		c = c.through(meddler{checked: func(context.Context, *payment.State) { looks++ }}.around)
		count := func(steps int, step time.Duration) int {
			looks = 0
			for range steps {
				c.wait(step)
			}
			return looks
		}
		b := c.Hold("A1")
		c.by(booking.Counter).checkout(b)
		page := c.checkout(b)
		c.Equal("looks at a fresh page", count(4, poll), 4)
		c.wait(time.Hour)
		c.Equal("looks at a page open for an hour", count(8, time.Minute), 2)

		c.Must(c.Pay(page))
		c.Equal("looks in the first ten days", count(10, day), 2)
		c.Equal("looks up to twenty weeks", count(10, 14*day), 9)
		c.Equal("looks after that", count(2, 100*day), 0)
	})
}

func TestAnOpenPageIsLookedAtOftenOnlyAtFirstAndAtTheLast(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		looks := 0
		c = c.through(meddler{checked: func(context.Context, *payment.State) { looks++ }}.around)
		b := c.Hold("A1")
		page := c.checkout(b)
		c.wait(window / 2)
		looks = 0
		for range 5 {
			c.wait(poll)
		}
		c.Equal("looks in 15 seconds, halfway through", looks, 1)

		c.wait(window/2 - 6*poll - time.Second)
		c.Must(c.Pay(page))
		c.wait(poll)
		c.expect(b, "confirmed | success")
	})
}

func TestMoneyThatComesTooLateIsRefundedOnceAndTouchesNobodysSeat(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		c.listen()
		c.SetFaults(fakepay.Faults{DuplicateWebhook: 1})
		late := c.Hold("A1")
		c.Must(c.PayLate(c.checkout(late)))
		c.Clock.Advance(window + grace)
		next := c.Confirm(c.Hold("A1"))

		c.wait(0)
		c.wait(time.Hour)
		c.expect(late, "expired | success:hold-expired | paid 200")
		c.expect(next, "confirmed | success")
		c.heard(booking.EventRefundPaid, 1)
	})
}

func TestABanksApprovalDaysLaterIsRefunded(t *testing.T) {
	at(t, razorpay, "", func(c *cinema) {
		b := c.Hold("A1")
		page := c.checkout(b)
		c.wait(window)
		c.wait(3 * day)
		c.expect(b, "expired | failed")
		c.Must(c.PayLate(page))
		c.wait(7 * day)
		c.expect(b, "expired | success:hold-expired | paid 200")
	})
}

func TestMoneyForAReleasedHoldIsRefunded(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		b := c.Hold("A1")
		c.Must(c.Pay(c.checkout(b)))
		c.Cancel(b)
		c.wait(0)
		c.expect(b, "cancelled | success:booking-cancelled | paid 200")
	})
}

func TestASecondChargeIsRefundedAndTheTicketsStand(t *testing.T) {
	at(t, razorpay, "", func(c *cinema) {
		b := c.Hold("A1")
		c.Must(c.PayTwice(c.checkout(b)))
		c.wait(0)
		c.expect(b, "confirmed | success, success:already-paid | paid 200")

		c.Cancel(b)
		c.wait(0)
		c.expect(b, "cancelled | success, success:already-paid | paid 200, paid 200")
	})
}

func TestPayingAtBothProvidersIsRefundedOnce(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		b, other := c.Hold("A1"), c.by(razorpay)
		first := c.checkout(b)
		c.Must(c.Submit(first))
		c.Must(other.Pay(other.checkout(b)))
		c.wait(0)
		c.Must(c.Pay(first))
		c.wait(poll)
		c.expect(b, "confirmed | success:already-paid, success | paid 200")
	})
}

func TestTheWrongAmountBuysNothingAndGoesBack(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		b := c.Hold("A1")
		c.Must(c.PayAmount(c.checkout(b), 199_99))
		c.wait(0)
		c.expect(b, "pending | success:wrong-amount | paid 199.99")

		c.Must(c.Pay(c.checkout(b)))
		c.Change(b, booking.Request{Seats: []string{"B1"}})
		c.wait(0)
		c.expect(b, "pending | success:wrong-amount, success:wrong-amount | paid 199.99, paid 200")
	})
}

func TestTheWrongCurrencyBuysNothingAndGoesBack(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		c = c.through(meddler{checked: func(_ context.Context, state *payment.State) { state.Charges[0].Currency = "USD" }}.around)
		b := c.Hold("A1")
		c.Must(c.Pay(c.checkout(b)))
		c.wait(0)
		c.expect(b, "pending | success:wrong-amount | paid 200")
		c.Equal("the refund's currency", c.Reload(b).Refunds[0].Currency, "USD")
	})
}
