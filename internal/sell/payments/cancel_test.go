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
		b, stays := c.Confirm(c.Hold("A1")), c.Confirm(c.Hold("A2"))
		c.Clock.Set(showTime.Add(-2 * time.Hour))
		quote, err := c.Sales.Quote(c.Context(), staff, b.ID, booking.Cancellation{})
		c.Must(err)
		c.Equal("the quote", quote.Amount, 150_00)

		c.wait(time.Second)
		_, err = c.Sales.Cancel(c.Context(), staff, b.ID, booking.Cancellation{Refund: &quote.Amount})
		c.Refused(err, fault.AmountChanged)
		c.expect(c.Cancel(b), "cancelled | success | due 100")
		c.expect(c.Cancel(b), "cancelled | success | due 100")

		c.Clock.Set(showTime)
		_, err = c.Sales.Cancel(c.Context(), staff, stays.ID, booking.Cancellation{})
		c.Refused(err, fault.CancellationClosed)
	})
}

func TestASingleTicketGoesBackOnSaleAndTheExtrasGoWithTheLast(t *testing.T) {
	atStripe(t, `fee = { amount = "30" }`, func(c *cinema) {
		b := c.Confirm(c.Hold("A1", "B1"))
		c.Equal("the seats left", c.Cancel(b, "b1").Seats, []string{"A1"})
		c.Hold("B1")
		c.expect(c.Cancel(b, "B1"), "confirmed | success | due 350")
		_, err := c.Sales.Cancel(c.Context(), staff, b.ID, booking.Cancellation{Seats: []string{"A2"}})
		c.Refused(err, fault.UnknownSeat)
		c.expect(c.Cancel(b, "A1"), "cancelled | success | due 350, due 230")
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
			b := c.Confirm(c.holdFor("", booking.Request{
				Seats: seats, TicketTypes: map[string]string{"B1": "child"}, AddOns: map[string]int64{"tea": 3}, Coupon: new("ODD"),
			}))
			together, err := c.Sales.Quote(c.Context(), staff, b.ID, booking.Cancellation{})
			c.Must(err)
			for _, i := range random.Perm(len(seats)) {
				b = c.Cancel(b, seats[i])
			}
			c.Equal("refunded one by one", b.RefundTotal, together.Amount)
			c.Equal("all of it came back", b.RefundTotal == b.Total, percent == "100")
		}
	})
}

func (c *cinema) callOff() booking.ShowCancellation {
	c.Helper()
	progress, err := c.Sales.CancelShow(c.Context(), staff, c.Evening)
	c.Must(err)
	return progress
}

func TestCancellingAShowStopsSalesAndRefundsEverybodyInFull(t *testing.T) {
	atEach(t, tiers, func(c *cinema) {
		card, _ := c.buy("A1", "A2")
		c.Cancel(card, "A2")
		cash, paying := c.Confirm(c.Hold("A3")), c.Hold("A4")
		c.Must(c.PayLate(c.checkout(paying)))
		c.wait(0)

		c.SetFaults(fakepay.Faults{DelayRefund: 1})
		c.Equal("progress", c.callOff(), booking.ShowCancellation{Show: c.Evening, BookingsLeft: 2, Paid: 1})
		_, err := c.TryHold(staff.For(""), c.Evening, booking.Request{Count: 1})
		c.Refused(err, fault.ShowCancelled)
		c.wait(0)
		c.Equal("progress", c.callOff(), booking.ShowCancellation{Show: c.Evening, Sending: 2, ByHand: 1, Paid: 1})

		c.SettleRefunds()
		c.wait(poll)
		c.Equal("progress", c.callOff(), booking.ShowCancellation{Show: c.Evening, Done: true, ByHand: 1, Paid: 3})
		c.expect(card, "cancelled | success | paid 150, paid 250")
		c.expect(cash, "cancelled | success | due 200")
		c.expect(paying, "cancelled | success:show-cancelled | paid 200")
		c.heard(booking.EventShowCancelled, 1)
	})
}

func TestCancellingAShowResumesAfterACrash(t *testing.T) {
	const bookings = 230 // more than one commit takes
	atStripe(t, "", func(c *cinema) {
		c.Evening = c.Import(`
			[[cinema]]
			name = "Hall"
			city = "Pune"
			timezone = "Asia/Kolkata"
			currency = "INR"
			prices = { regular = "100" }
			screen = [{ name = "1", plan = "A `+strings.Repeat("r", bookings)+`" }]`,
			"city,cinema,screen,movie,start,minutes\nPune,Hall,1,Sholay,2031-01-23 19:00,120")[0]
		_, err := engine.Do(c.Context(), c.Engine, engine.Command[*booking.Booking]{Show: c.Evening, Decide: func(show *rules.Show) (_ *booking.Booking, err error) {
			for i := 0; i < bookings && err == nil; i++ {
				var b *booking.Booking
				b, err = show.Hold(rules.Holder{}, &booking.Request{Count: 1})
				if err == nil {
					_, err = show.ApplyTo(b, func(o *rules.Order, _ *booking.Booking) error {
						return o.Report(booking.Report{ID: b.ID.String(), Status: booking.PaymentSuccess, Amount: b.Total})
					})
				}
			}
			return nil, err
		}})
		c.Must(err)
		c.callOff()

		// A server takes the job, cancels a few bookings, and dies.
		_, err = jobstore.New(c.Store).ClaimJobs(c.Context(), rules.CancellationWorker, c.Now(), c.Now().Add(time.Minute), 1)
		c.Must(err)
		_, err = engine.Do(c.Context(), c.Engine, engine.Command[*booking.Booking]{Show: c.Evening, Decide: func(show *rules.Show) (*booking.Booking, error) {
			_, err := show.RefundSome(7)
			return nil, err
		}})
		c.Must(err)
		next := c.server()
		c.Equal("progress", next.callOff(), booking.ShowCancellation{Show: c.Evening, BookingsLeft: bookings - 7, ByHand: 7})

		next.wait(time.Minute)
		progress, err := next.Sales.ShowCancellation(c.Context(), staff, c.Evening)
		c.Must(err)
		c.Equal("progress", progress, booking.ShowCancellation{Show: c.Evening, Done: true, ByHand: bookings})
		c.heard(booking.EventCancelled, bookings)

		listed := 0
		for cursor, more := "", true; more; more = cursor != "" {
			page, err := c.Payments.Refunds(c.Context(), staff, "due", cursor)
			c.Must(err)
			listed, cursor = listed+len(page.Items), page.Next
		}
		c.Equal("refunds listed for staff", listed, bookings)
	})
}
