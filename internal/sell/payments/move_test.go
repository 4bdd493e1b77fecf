package payments_test

import (
	"strings"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/testkit/testmail"
)

func TestAMoveKeepsOpenPaymentsRefundsTheUnseatedAndMailsNewTickets(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		inbox := testmail.Start(c.TB)
		c = c.mailingTo(inbox)
		moved, _ := c.buy("B1", "B2")
		c.mailed(inbox, "Your tickets")
		c.move(booking.Move{Start: "2031-01-23 20:00", OutOfUse: []string{"B1"}})
		m := c.mailed(inbox, "Your show has a new time")[0]
		c.says(m, "in place of B1, B2")
		c.says(m, "for a full refund")
		c.Equal("the QR codes and attachments", []int{len(m.Inline), len(m.Attachments)}, []int{2, 2})
		calendar := string(m.Attachments[1].Content)
		if !strings.Contains(calendar, "SEQUENCE:1") || !strings.Contains(calendar, "DTSTART:20310123T143000Z") {
			c.Errorf("the calendar entry does not replace the first:\n%s", calendar)
		}

		paying := c.Hold("A1")
		page := c.checkout(paying)
		wheelchair, _ := c.buy("C1")
		c.move(booking.Move{OutOfUse: []string{"A1", "C1"}})
		c.Must(c.Pay(page))
		c.Cancel(moved)
		c.wait(poll)
		c.expect(paying, "confirmed | success")
		c.Equal("the seat paid for", c.Reload(paying).Seats, []string{"A2"})
		c.expect(wheelchair, "cancelled | success | paid 200")
		c.expect(moved, "cancelled | success | paid 700")
	})
}
