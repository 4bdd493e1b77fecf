package shows_test

import (
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestCancelShowNamesAllThatIsOwedAndWhoPaysIt(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		c := open(t, db)
		id := c.buy("Patron", "A3 A4")
		_, err := c.Sales.Cancel(t.Context(), access.Program(), id, booking.Cancellation{Seats: []string{"A4"}, Override: new(catalog.Percent(25))})
		c.Must(err)
		manager := c.Browser(c.Hire(staff.Manager))
		manager.Get(c.URL+c.show+"/cancel").Says("1 ticket, worth ₹350.00", "₹350.00 of it was not paid online").Press("Cancel the show")
		c.Work()
		b, _, err := c.Sales.Booking(t.Context(), access.Program(), id)
		if c.Must(err); b.Refunds[1].Amount != 35000 {
			t.Errorf("the refunds are %+v", b.Refunds)
		}
	})
}

func TestMoneyThatUsherCannotSendIsNotSaidToBeOnItsWay(t *testing.T) {
	c := open(t, testdb.SQLite(t))
	c.buy("Wheelchair patron", "C1")
	c.Browser(c.Hire(staff.Manager)).Get(c.URL+c.show+"/move").Press("Preview", "screen", "2", "start", "2031-01-23T20:00").
		Press("Move the show", "cancel_unseated", "on").Says("1 booking did not fit", "back by hand, under Refunds due", "!being refunded")
}
