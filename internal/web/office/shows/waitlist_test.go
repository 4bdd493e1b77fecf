package shows_test

import (
	"strings"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestAManagerSeesWhenAShowGoesOnSale(t *testing.T) {
	t.Parallel()
	c := open(t, testdb.SQLite(t))
	c.Import("[[movie]]\ntitle = \"Monsoon Café\"\non_sale = \"2031-01-21 18:00\"", "")
	manager := c.Browser(c.Hire(staff.Manager))
	for _, path := range []string{c.show, c.today + "?day=2031-01-23"} {
		manager.Get(c.URL + path).Says("On sale from Tue 21 Jan, 6:00 pm")
	}
}

func TestAManagerSeesWhoIsOnTheWaitlist(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		c := open(t, db)
		c.Must(c.Sales.Block(t.Context(), access.Program(), c.Evening, strings.Fields("B1 B2 B3 B4 B5 B6 B7 B8 C1"), true))
		for _, wish := range []booking.Wish{
			{Count: 2, Class: "premium", Contact: booking.Contact{Name: "<b>Patron</b>", Email: "patron@example.com", Phone: "+919876543210"}},
			{Count: 1, Wheelchairs: 1, Contact: booking.Contact{Email: "stranger@example.com"}},
		} {
			_, err := c.Sales.Join(t.Context(), access.Program(), c.Evening, wish)
			c.Must(err)
		}
		page := c.Browser(c.Hire(staff.Manager)).Get(c.URL+c.show).
			Says("1 <b>Patron</b> patron@example.com +919876543210 2 seats Premium", "2 stranger@example.com 1 seat Wheelchair")
		page.Press("Unblock", "seat", "C1").Says("stranger@example.com Offered from the waitlist", "!2 stranger@example.com")
	})
}

func TestWithoutMailOrTextsTheOfficeDoesNotSayThatBuyersAreTold(t *testing.T) {
	t.Parallel()
	c := open(t, testdb.SQLite(t))
	c.Sell(c.Evening, &booking.Request{Count: 2, Email: new("patron@example.com")})
	page := c.Browser(c.Hire(staff.Manager)).Get(c.URL + c.show)
	page.Follow("Cancel show").Says("cannot tell the buyers of 1 booking", "!are told")
	page.Follow("Move").Press("Preview", "start", "2031-01-23T20:00").Says("cannot tell the buyers of 1 booking", "Cannot be told", "!are told")
}
