package shows_test

import (
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/testkit"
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

func TestABookingOfALargerOrderIsWorthItsOwnPart(t *testing.T) {
	c := open(t, testdb.SQLite(t))
	ctx, program := t.Context(), access.Program()
	c.Regal(`add_ons = [{ name = "Chai", price = "50" }]`)
	basket := func(r booking.OrderRequest, card string) {
		o := testkit.Get(c.Sales.Place(ctx, program, c.Cinema, &r))
		if card != "" {
			o.Order = testkit.Get(c.Payments.Start(ctx, program, access.Order(o.ID), booking.Checkout{GiftCard: card})).Order
		}
		testkit.Get(c.Sales.Take(ctx, program, access.Order(o.ID), sales.Tendered{Method: booking.Cash, Amount: o.BalanceDue, Balance: o.BalanceDue}))
	}
	chai := map[string]int64{"Chai": 1}
	card := testkit.Get(c.GiftCards.Issue(ctx, program, c.Show(c.Evening).Cinema, 3000))
	// The first keeps its matinee and its chai. The second has nothing else, so its chai goes back too.
	basket(booking.OrderRequest{Bookings: []booking.ID{c.HoldAt(c.Matinee, booking.Request{Count: 2}).ID, c.Hold("A1").ID}, AddOns: chai}, card.Code)
	basket(booking.OrderRequest{Bookings: []booking.ID{c.Hold("C1").ID}, AddOns: chai}, "")

	manager := c.Browser(c.Hire(staff.Manager))
	manager.Get(c.URL+c.show+"/move").Press("Preview", "screen", "2", "start", "2031-01-23T20:00").Says("Does not fit: ₹250.00 back")
	manager.Get(c.URL+c.show+"/cancel").
		Says("2 tickets, worth ₹450.00", "₹30.00 of it goes back to gift cards", "₹420.00 of it was not paid online").Press("Cancel the show")
	c.Work()
	c.Equal("the refunds", []int{c.Count("refunds"), c.Count("refunds WHERE amount IN (3000, 17000, 25000)")}, "[3 3]")
}
