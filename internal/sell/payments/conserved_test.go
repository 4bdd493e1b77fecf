package payments_test

import (
	"errors"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
)

func TestCorrectingASettledInvoiceMovesOnlyWhatWasPaid(t *testing.T) {
	atStripe(t, bar, func(c *cinema) {
		b := c.HoldAt(c.Evening, booking.Request{Count: 3, Class: "regular", Name: new("Hill School")})
		invoice := c.tender(b.ID, booking.Invoice, 600).Payments[0].ID
		c.Cancel(b, b.Seats[0])
		for _, tender := range []string{booking.Cash, booking.Card} {
			_, err := c.Sales.CorrectTender(c.Context(), cashier, invoice, tender)
			c.Must(err)
		}
		c.Equal("the tills", c.tills()[:2], []string{"card/7 400", "cash/7 0"})
	})
}

func TestARefundMadeAtTheProviderIsNotCarriedIntoAnExchange(t *testing.T) {
	atStripe(t, bar, func(c *cinema) {
		c.listen()
		b, page := c.buy("A1", "A2")
		swap := booking.Swap{Seats: []string{"A1"}, Show: c.Matinee, To: []string{"B1"}}
		exchange := func() {
			_, err := c.Sales.Exchange(c.Context(), staff, b.ID, swap)
			c.Must(err)
		}
		exchange()
		c.expectOrder(b.ID, "confirmed 550, 150 due | confirmed pending")

		c.Must(c.DashboardRefund(page, 100_00))
		c.wait(0)
		_, err := c.tryPay(b.ID, booking.Checkout{})
		c.Refused(err, fault.BookingCancelled, "exchange is off")
		exchange()
		c.tender(b.ID, booking.Cash, 200)
		c.expectOrder(b.ID, "confirmed 600 | confirmed confirmed | paid 100 stripe")
	})
}

func TestAnExchangeThatIsAskedForAgainKeepsItsSeatAndIsPaidOnce(t *testing.T) {
	atStripe(t, bar, func(c *cinema) {
		b, _ := c.buy("A1")
		var pages []string
		for range 2 {
			_, err := c.Sales.Exchange(c.Context(), staff, b.ID, booking.Swap{Show: c.Matinee, To: []string{"B1"}})
			c.Must(err)
			pages = append(pages, c.pageFor(b.ID))
		}
		c.Must(errors.Join(c.Pay(pages[0]), c.Pay(pages[1])))
		c.wait(poll)
		c.wait(poll)
		c.expectOrder(b.ID, "confirmed 350 | cancelled confirmed | paid 150 stripe")
		c.Equal("the matinee's booked seats", c.Seats(c.Matinee, booking.Booked), "B1")
	})
}
