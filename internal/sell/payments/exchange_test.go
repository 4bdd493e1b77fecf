package payments_test

import (
	"errors"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/testkit"
)

// exchange quotes a swap, checks the balance in rupees, and makes it.
func (c *cinema) exchange(b *booking.Booking, swap booking.Swap, balance int64) *booking.Booking {
	c.Helper()
	swap.Method = booking.Cash
	_, quoted, err := c.Sales.QuoteExchange(c.Context(), cashier, b.ID, swap)
	c.Must(err)
	c.Equal("the balance", quoted, balance*100)
	swap.Balance = &quoted
	made, err := c.Sales.Exchange(c.Context(), cashier, b.ID, swap)
	c.Must(err)
	c.wait(0)
	c.Audit()
	return made
}

func TestAnExchangeMovesOnlyTheDifference(t *testing.T) {
	atEach(t, `fee = { amount = "30" }`, func(c *cinema) {
		b, _ := c.buy("A1", "B1")
		even := c.exchange(b, booking.Swap{Seats: []string{"A1"}, Show: c.Matinee, To: []string{"A5"}}, 0)
		c.Equal("what the buyer is owed", c.Reload(b).RefundTotal, 0)
		c.Equal("the old seat", c.status(c.Evening, "A1"), booking.Available)
		c.Equal("the new booking", []any{even.Status, even.Seats, even.Email}, "[confirmed [A5] buyer@example.com]")

		cheaper := c.exchange(b, booking.Swap{Show: c.Evening, To: []string{"A1"}}, -150)
		c.expect(b, "cancelled | success | paid 150")
		c.Equal("the total, with the fee carried over", cheaper.Total, 23000)

		dearer := c.exchange(even, booking.Swap{Show: c.Matinee, To: []string{"B5"}}, 150)
		c.Equal("the tills", c.tills(), []string{"cash/7 150", "exchange/7 0", c.account + "/0 430"})
		c.Cancel(dearer)
		c.wait(0)
		c.expect(dearer, "cancelled | success, success | paid 350")
		c.Equal("what is due by hand, while the provider has enough", len(c.listed("due")), 0)
		c.Cancel(cheaper)
		c.wait(0)
		c.Equal("what is due by hand", c.listed("due"), []int64{15000})
		c.Equal("what the provider has sent back", c.Totals().Refunded, 58000)
	})
}

func TestAnExchangeMayKeepSomeOfTheSameSeats(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		b := c.sell(c.Evening, booking.Request{Seats: []string{"A3", "A4", "A6"}, TicketTypes: map[string]string{"A3": booking.Complimentary}})
		_, _, err := c.Sales.QuoteExchange(c.Context(), cashier, b.ID, booking.Swap{Seats: []string{"A3"}, Show: c.Evening, To: []string{"A6"}})
		c.Refused(err, fault.SeatsTaken)
		moved := c.exchange(b, booking.Swap{Seats: []string{"A3", "A4"}, Show: c.Evening, To: []string{"A4", "A5"}}, 0)
		c.Equal("the types", []string{moved.Lines[0].Name, moved.Lines[1].Name}, []string{booking.Complimentary, "adult"})
		c.Equal("the seats", [][]string{c.Reload(b).Seats, moved.Seats}, "[[A6] [A4 A5]]")
	})
}

func TestAnExchangeCarriesDiscountsAndPoints(t *testing.T) {
	atStripe(t, "loyalty = 10", func(c *cinema) {
		_, err := c.Programme.Apply(c.Context(), catalog.Changes{Coupons: []catalog.Coupon{{Code: "HALF", Percent: 50, Uses: 1}}}, false)
		c.Must(err)
		c.Confirm(c.holdFor("patron", booking.Request{Seats: []string{"B1"}}))
		c.wait(0)
		b := c.Confirm(c.holdFor("patron", booking.Request{Seats: []string{"A1"}, Coupon: new("HALF"), Points: new(int64(3500))}))
		moved := c.exchange(b, booking.Swap{Show: c.Matinee, To: []string{"A1"}}, 0)
		c.Equal("the total and the points", []int64{moved.Total, moved.Points}, []int64{6500, 3500})
		points, err := c.Payments.Points(c.Context(), "patron", "INR")
		c.Must(err)
		c.Equal("the points left", points, 650)
	})
}

func TestARefusedExchangeKeepsTheOldTickets(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		b := c.sell(c.Matinee, booking.Request{Seats: []string{"A1"}})
		c.Hold("A2")
		refuse := func(want fault.Code, swap booking.Swap) {
			c.Helper()
			_, err := c.Sales.Exchange(c.Context(), cashier, b.ID, swap)
			c.Refused(err, want)
			c.expect(b, "confirmed | success")
			c.Equal("the seats", []any{c.status(c.Matinee, "A1"), c.status(c.Evening, "B1")}, "[booked available]")
		}
		refuse(fault.SeatsTaken, booking.Swap{Show: c.Evening, To: []string{"A2"}})
		refuse(fault.Invalid, booking.Swap{Show: c.Evening, To: []string{"B1", "B2"}})
		refuse(fault.AmountChanged, booking.Swap{Show: c.Evening, To: []string{"B1"}, Method: booking.Cash, Balance: new(int64(0))})
		refuse(fault.Invalid, booking.Swap{Show: c.Evening, To: []string{"B1"}, Balance: new(int64(15000)), Method: "cheque"})
		refuse(fault.NotFound, booking.Swap{Show: 1, To: []string{"B1"}})
		c.Clock.Set(showTime)
		refuse(fault.CancellationClosed, booking.Swap{Show: c.Evening, To: []string{"A3"}})
		c.exchange(b, booking.Swap{Show: c.Evening, To: []string{"A3"}, Late: true}, 0)
	})
}

func TestAnExchangeRacesItsRetryAndABuyerOnAnotherServer(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		other := c.server()
		for _, seat := range []string{"A1", "A2", "A3", "A4", "A5", "A6"} {
			b, keyed := c.sell(c.Matinee, booking.Request{Seats: []string{seat}}), cashier
			keyed.Key = seat
			swap := booking.Swap{Show: c.Evening, To: []string{seat}}
			var made [2]*booking.Booking
			var failed [3]error
			testkit.Race(
				func() { made[0], failed[0] = c.Sales.Exchange(c.Context(), keyed, b.ID, swap) },
				func() { made[1], failed[1] = other.Sales.Exchange(c.Context(), keyed, b.ID, swap) },
				func() { _, failed[2] = other.TryHold(staff.For(""), c.Evening, booking.Request{Seats: swap.To}) },
			)
			if failed[2] == nil {
				c.Refused(failed[0], fault.SeatsTaken)
				c.Refused(failed[1], fault.SeatsTaken)
				c.expect(b, "confirmed | success")
				continue
			}
			c.Refused(failed[2], fault.SeatsTaken)
			c.Must(errors.Join(failed[:2]...))
			c.Equal("the retry's booking", made[1].ID, made[0].ID)
			c.expect(b, "cancelled | success")
		}
	})
}

func TestAnExchangeForALaterShowDoesNotReopenTheRefund(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		b := c.sell(c.Matinee, booking.Request{Seats: []string{"A1"}})
		c.Clock.Set(showTime.Add(-6 * time.Hour)) // an hour before the matinee
		later := c.exchange(b, booking.Swap{Show: c.Evening, To: []string{"A1"}}, 0)
		c.Equal("the refund", c.Cancel(later).RefundTotal, 0)
		_, err := c.Sales.Cancel(c.Context(), cashier, later.ID, booking.Cancellation{Refund: new(int64(0))})
		c.Refused(err, fault.BookingCancelled)
	})
}

func TestMoneyThatWasDisputedAfterAnExchangeIsNotAlsoPaidByHand(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		c.listen()
		b, page := c.buy("A1")
		for _, seat := range []string{"A2", "A3"} {
			b = c.exchange(b, booking.Swap{Show: c.Evening, To: []string{seat}}, 0)
		}
		c.Must(c.Dispute(page))
		c.wait(0)
		refund := c.Cancel(b).Refunds[0]
		c.Cancel(c.exchange(c.Confirm(c.Hold("B1")), booking.Swap{Show: c.Matinee, To: []string{"B1"}}, 0))
		c.Equal("what is due and withheld", [][]int64{c.listed("due"), c.listed("withheld")}, "[[35000] [20000]]")
		c.Equal("the refund in the booking", refund.Status, booking.RefundWithheld)
		_, err := c.Payments.MarkPaid(c.Context(), cashier, refund.ID, booking.Cash)
		c.Refused(err, fault.RefundUnderWay)

		c.Must(c.WinDispute(page))
		c.wait(0)
		c.Equal("what is due and withheld once the cinema has won", [][]int64{c.listed("due"), c.listed("withheld")}, "[[35000] []]")
		c.expect(b, "cancelled | success | paid 200")
	})
}

func TestWithheldRefundsAreListedOldestFirstWhetherOrNotTheyWereExchanged(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		c.listen()
		for _, sale := range []struct{ seat, swappedFor string }{{"A1", "A2"}, {"B1", ""}, {"A3", "A4"}} {
			b, page := c.buy(sale.seat)
			if sale.swappedFor != "" {
				b = c.exchange(b, booking.Swap{Show: c.Evening, To: []string{sale.swappedFor}}, 0)
			}
			c.Must(c.Dispute(page))
			c.wait(time.Second)
			c.Cancel(b)
		}
		c.Equal("what is due and withheld", [][]int64{c.listed("due"), c.listed("withheld")}, "[[] [20000 35000 20000]]")
	})
}

func TestAnExchangedBookingThatIsRefundedInTheDashboardLosesItsTicketsAndIsNotPaidAgain(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		c.listen()
		b, page := c.buy("A1")
		moved := c.exchange(b, booking.Swap{Show: c.Matinee, To: []string{"A1"}}, 0)
		c.Must(c.DashboardRefund(page, 20000))
		c.wait(0)
		c.expect(moved, "cancelled | success | paid 200")
		c.Equal("what is due by hand", len(c.listed("due")), 0)
	})
}

func TestAPercentageStaysOneInAnExchange(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		coupons := []catalog.Coupon{
			{Code: "HALF", Percent: 50}, {Code: "FIFTY", Amount: 5000, Currency: "INR"}, {Code: "GONE", Percent: 50},
		}
		_, err := c.Programme.Apply(c.Context(), catalog.Changes{Coupons: coupons}, false)
		c.Must(err)
		with := func(code, seat string) *booking.Booking {
			return c.Sell(c.Evening, &booking.Request{Seats: []string{seat}, Coupon: &code})
		}
		cheaper := c.exchange(with("HALF", "B1"), booking.Swap{Show: c.Matinee, To: []string{"A1"}}, -75)
		c.exchange(cheaper, booking.Swap{Show: c.Matinee, To: []string{"B1"}}, 75)
		c.exchange(with("FIFTY", "B2"), booking.Swap{Show: c.Matinee, To: []string{"A2"}}, -150)
		withdrawn := with("GONE", "A3")
		c.Must(c.Programme.DeleteCoupon(c.Context(), "GONE"))
		c.exchange(withdrawn, booking.Swap{Show: c.Matinee, To: []string{"B3"}}, 150)
	})
}

func TestABuyerKeepsTheOldTicketsUntilTheDifferenceIsPaid(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		b, _ := c.buy("A1", "A2")
		dearer := func() *booking.Booking {
			hold, err := c.Sales.Exchange(c.Context(), staff, b.ID, booking.Swap{Show: c.Matinee, To: []string{"B1", "B2"}})
			c.Must(err)
			c.expectOrder(b.ID, "confirmed 700, 300 due | confirmed pending")
			return hold
		}
		late := c.checkout(dearer())
		c.wait(time.Hour)
		c.expectOrder(b.ID, "confirmed 400 | confirmed")
		c.Equal("the seats", []any{c.status(c.Evening, "A1"), c.status(c.Matinee, "B1")}, "[booked available]")
		c.Equal("whether the page still takes money", c.Pay(late) == nil, false)

		hold := dearer()
		c.Must(c.Pay(c.checkout(hold)))
		c.wait(poll)
		c.expectOrder(b.ID, "confirmed 700 | cancelled confirmed")
		c.Equal("the seats", []any{c.status(c.Evening, "A1"), c.status(c.Matinee, "B1")}, "[available booked]")
		c.Cancel(hold)
		c.wait(0)
		c.expect(hold, "cancelled | success, failed, success | paid 400, paid 300")
	})
}

func TestAnExchangeIsOffOnceTheOldTicketsAreUsed(t *testing.T) {
	atStripe(t, `refunds = [{ before = "0s", percent = 50 }]`, func(c *cinema) {
		b, _ := c.buy("A1")
		hold, err := c.Sales.Exchange(c.Context(), staff, b.ID, booking.Swap{Show: c.Evening, To: []string{"A2"}})
		c.Must(err)
		c.Equal("a buyer's credit, which is the refund", hold.Credit, 10000)
		page := c.checkout(hold)
		_, err = engine.Do(c.Context(), c.Engine, access.On(staff, b.ID, func(show *rules.Show, b *booking.Booking) (*booking.Booking, error) {
			admitted, _ := show.Admit(b, 0, show.ID)
			return admitted, nil
		}))
		c.Must(err)
		c.Must(c.Pay(page))
		c.wait(poll)
		c.expect(b, "confirmed | success, success:booking-cancelled | paid 100")
		c.Equal("the new seat", c.status(c.Evening, "A2"), booking.Available)
	})
}
