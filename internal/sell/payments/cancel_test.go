package payments_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
)

const tiers = `refunds = [{ before = "20m", percent = 50 }, { before = "2h", percent = 75 }]`

func TestTheBuyerGetsTheRefundThatWasQuoted(t *testing.T) {
	atStripe(t, tiers, func(c *cinema) {
		b, stays := c.cash(c.hold("A1")), c.cash(c.hold("A2"))
		c.clock.Set(showTime.Add(-2 * time.Hour))
		quote, err := c.Sales.Quote(c.Context(), staff, b.ID, booking.Cancellation{})
		c.must(err)
		c.equal("the quote", quote.Amount, 150_00)

		c.wait(time.Second)
		_, err = c.Sales.Cancel(c.Context(), staff, b.ID, booking.Cancellation{Refund: &quote.Amount})
		c.refused(err, fault.AmountChanged)
		c.expect(c.cancel(b), "cancelled | success | due 100")
		c.expect(c.cancel(b), "cancelled | success | due 100")

		c.clock.Set(showTime)
		_, err = c.Sales.Cancel(c.Context(), staff, stays.ID, booking.Cancellation{})
		c.refused(err, fault.CancellationClosed)
	})
}

func TestASingleTicketGoesBackOnSaleAndTheExtrasGoWithTheLast(t *testing.T) {
	atStripe(t, `fee = { amount = "30" }`, func(c *cinema) {
		b := c.cash(c.hold("A1", "B1"))
		c.equal("the seats left", c.cancel(b, "b1").Seats, []string{"A1"})
		c.hold("B1")
		c.expect(c.cancel(b, "B1"), "confirmed | success | due 350")
		_, err := c.Sales.Cancel(c.Context(), staff, b.ID, booking.Cancellation{Seats: []string{"A2"}})
		c.refused(err, fault.UnknownSeat)
		c.expect(c.cancel(b, "A1"), "cancelled | success | due 350, due 230")
	})
}

func TestTicketsRefundedOneByOneReturnWhatTheyWouldTogether(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		random := rand.New(rand.NewPCG(1, 1))
		odd := func(limit int) string { return fmt.Sprintf("%d.%02d", random.IntN(limit), 1+random.IntN(99)) }
		for round := range 12 {
			percent := []string{"100", odd(99)}[round%2]
			c.Regal(fmt.Sprintf(`
				surcharges = [{ percent = %s }]
				ticket_types = [{ name = "adult" }, { name = "child", percent = -%s }]
				fee = { amount = "%s" }
				add_ons = [{ name = "tea", price = "%s" }]
				refunds = [{ before = "2h", percent = %s }]`, odd(50), odd(90), odd(40), odd(90), percent))
			c.Import(fmt.Sprintf("[[coupon]]\ncode = 'ODD'\namount = '%s'\ncurrency = 'INR'", odd(300)), "")
			seats := []string{"A1", "B1", "A2", "B2", "A3", "B3", "A4"}[:2+random.IntN(6)]
			b := c.cash(c.holdFor("", booking.Request{
				Seats: seats, TicketTypes: map[string]string{"B1": "child"}, AddOns: map[string]int64{"tea": 3}, Coupon: new("ODD"),
			}))
			together, err := c.Sales.Quote(c.Context(), staff, b.ID, booking.Cancellation{})
			c.must(err)
			for _, i := range random.Perm(len(seats)) {
				b = c.cancel(b, seats[i])
			}
			c.equal("refunded one by one", b.RefundTotal, together.Amount)
			c.equal("all of it came back", b.RefundTotal == b.Total, percent == "100")
		}
	})
}

func (c *cinema) callOff() booking.ShowCancellation {
	c.Helper()
	progress, err := c.Sales.CancelShow(c.Context(), staff, c.evening)
	c.must(err)
	return progress
}

func TestCancellingAShowStopsSalesAndRefundsEverybodyInFull(t *testing.T) {
	atEach(t, tiers, func(c *cinema) {
		card, _ := c.buy("A1", "A2")
		c.cancel(card, "A2")
		cash, paying := c.cash(c.hold("A3")), c.hold("A4")
		c.must(c.PayLate(c.checkout(paying)))
		c.wait(0)

		c.SetFaults(fakepay.Faults{DelayRefund: 1})
		c.equal("progress", c.callOff(), booking.ShowCancellation{Show: c.evening, BookingsLeft: 2, Paid: 1})
		_, err := c.tryHold(c.evening, "", booking.Request{Count: 1})
		c.refused(err, fault.ShowCancelled)
		c.wait(0)
		c.equal("progress", c.callOff(), booking.ShowCancellation{Show: c.evening, Sending: 2, ByHand: 1, Paid: 1})

		c.SettleRefunds()
		c.wait(poll)
		c.equal("progress", c.callOff(), booking.ShowCancellation{Show: c.evening, Done: true, ByHand: 1, Paid: 3})
		c.expect(card, "cancelled | success | paid 150, paid 250")
		c.expect(cash, "cancelled | success | due 200")
		c.expect(paying, "cancelled | success:show-cancelled | paid 200")
		c.heard(booking.EventShowCancelled, 1)
	})
}

func TestCancellingAShowResumesAfterACrash(t *testing.T) {
	const bookings = 230 // more than one commit takes
	atStripe(t, "", func(c *cinema) {
		c.evening = c.Import(`
			[[cinema]]
			name = "Hall"
			city = "Pune"
			timezone = "Asia/Kolkata"
			currency = "INR"
			prices = { regular = "100" }
			screen = [{ name = "1", plan = "A `+strings.Repeat("r", bookings)+`" }]`,
			"city,cinema,screen,movie,start,minutes\nPune,Hall,1,Sholay,2031-01-23 19:00,120")[0]
		_, err := engine.Do(c.Context(), c.Engine, engine.Command[*booking.Booking]{Show: c.evening, Decide: func(show *rules.Show) (_ *booking.Booking, err error) {
			for i := 0; i < bookings && err == nil; i++ {
				var b *booking.Booking
				if b, err = show.Hold(rules.Holder{}, &booking.Request{Count: 1}); err == nil {
					_, err = show.Report(b, booking.Report{ID: b.ID.String(), Status: booking.PaymentSuccess, Amount: b.Total})
				}
			}
			return nil, err
		}})
		c.must(err)
		c.callOff()

		// A server takes the job, cancels a few bookings, and dies.
		_, err = jobstore.New(c.Store).ClaimJobs(c.Context(), rules.CancellationWorker, c.Now(), c.Now().Add(time.Minute), 1)
		c.must(err)
		_, err = engine.Do(c.Context(), c.Engine, engine.Command[*booking.Booking]{Show: c.evening, Decide: func(show *rules.Show) (*booking.Booking, error) {
			_, err := show.RefundSome(7)
			return nil, err
		}})
		c.must(err)
		next := c.server()
		c.equal("progress", next.callOff(), booking.ShowCancellation{Show: c.evening, BookingsLeft: bookings - 7, ByHand: 7})

		next.wait(time.Minute)
		progress, err := next.Sales.ShowCancellation(c.Context(), staff, c.evening)
		c.must(err)
		c.equal("progress", progress, booking.ShowCancellation{Show: c.evening, Done: true, ByHand: bookings})
		c.heard(booking.EventCancelled, bookings)

		listed := 0
		for cursor, more := "", true; more; more = cursor != "" {
			page, err := c.Payments.Refunds(c.Context(), staff, "due", cursor)
			c.must(err)
			listed, cursor = listed+len(page.Items), page.Next
		}
		c.equal("refunds listed for staff", listed, bookings)
	})
}
