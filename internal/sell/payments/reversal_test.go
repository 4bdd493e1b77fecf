package payments_test

import (
	"net/url"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/cinema/reports"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
)

func TestRefundsAtTheProviderCancelTheTicketsOnceNothingIsLeft(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		c.listen()
		b, page := c.buy("A1", "A2")
		c.Must(c.DashboardRefund(page, 399_00))
		c.wait(0)
		c.expect(b, "confirmed | success | paid 399")

		c.Must(c.DashboardRefund(page, 1_00))
		c.wait(0)
		c.expect(b, "cancelled | success | paid 399, paid 1")
		c.heard(booking.EventCancelled, 1)
		c.Hold("A1", "A2")
	})
}

func TestALostDisputeCancelsTheUnusedTickets(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		c.listen()
		b, page := c.buy("A1", "A2", "A3")
		c.Cancel(b, "A3")
		c.wait(0)
		_, err := engine.Do(c.Context(), c.Engine, access.On(staff, b.ID, func(show *rules.Show, b *booking.Booking) (*booking.Booking, error) {
			b, _ = show.Admit(b, 0, show.ID)
			return b, nil
		}))
		c.Must(err)
		c.Must(c.Dispute(page))
		c.wait(0)
		c.Equal("the seats while the dispute is open", c.Reload(b).Seats, []string{"A1", "A2"})

		c.Must(c.LoseDispute(page))
		c.wait(0)
		c.wait(day)
		c.Equal("the seats once it is lost", c.Reload(b).Seats, []string{"A1"})
		c.expect(b, "confirmed | success | paid 200")
		c.heard(booking.EventCancelled, 2)
	})
}

func TestAFreeTicketOutlastsTheRefundOfThePaidOne(t *testing.T) {
	atStripe(t, `ticket_types = [{ name = "adult" }, { name = "infant", percent = -100 }]`, func(c *cinema) {
		b := c.holdFor("", booking.Request{Seats: []string{"A1", "A2"}, TicketTypes: map[string]string{"A2": "infant"}})
		c.Must(c.Pay(c.checkout(b)))
		c.wait(0)
		c.Cancel(b, "A1")
		c.wait(0)
		c.wait(day)
		c.expect(b, "confirmed | success | paid 200")
	})
}

func TestAPaymentThatIsRefundedBeforeItIsSeenLeavesNoTax(t *testing.T) {
	atStripe(t, "tax = 25", func(c *cinema) {
		b := c.Hold("A1")
		page := c.checkout(b)
		c.Must(c.Pay(page))
		c.Must(c.DashboardRefund(page, 200_00))
		c.wait(0)
		c.expect(b, "cancelled | success | paid 200")

		week, err := reports.ParseQuery(url.Values{"from": {"2031-01-20"}, "to": {"2031-01-26"}})
		c.Must(err)
		tax, err := c.Reports.Tax(c.Context(), staff, week)
		c.Must(err)
		c.Equal("the tax report", tax.Items, "[]")
	})
}
