package reports_test

import (
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/cinema/reports"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/payment"
)

func (c *chain) place(r booking.OrderRequest, shows ...int) *sales.Order {
	for _, show := range shows {
		r.Bookings = append(r.Bookings, c.hold(c.cashier, show, booking.Request{Count: 1, Class: "regular"}).ID)
	}
	return testkit.Get(c.Sales.Place(c.Context(), c.cashier, c.lux.ID, &r))
}

func (c *chain) take(id booking.ID, method string, amount, balance int64) *sales.Order {
	return testkit.Get(c.Sales.Take(c.Context(), c.cashier, access.Order(id), sales.Tendered{Method: method, Amount: amount, Balance: balance}))
}

func TestGiftCardsAndInvoicesCountOnce(t *testing.T) {
	onEach(t, func(c *chain) {
		ctx := c.Context()
		card := c.take(c.place(booking.OrderRequest{GiftCards: []int64{1500}}).ID, booking.Card, 1500, 1500).GiftCards[0]
		school := c.take(c.place(booking.OrderRequest{Name: new("School")}, monday).ID, booking.Invoice, 1000, 1000)

		c.at("03-28 12:00")
		basket := c.place(booking.OrderRequest{AddOns: map[string]int64{"Popcorn": 1}}, friday, sunday)
		testkit.Get(c.Payments.Start(ctx, c.cashier, access.Order(basket.ID), booking.Checkout{GiftCard: card.Code}))
		c.take(basket.ID, "Voucher", 400, 1000)
		paid := c.take(basket.ID, booking.Card, 600, 600)

		c.at("03-29 12:00")
		testkit.Get(c.Sales.CorrectTender(ctx, c.cashier, paid.Payments[2].ID, booking.Cash))
		testkit.Get(c.Sales.CorrectTender(ctx, c.cashier, school.Payments[0].ID, booking.Cash))
		c.Cancel(paid.Bookings[1]) // 7.50 goes back to the card

		takings := expect(c, c.Reports.Takings, c.days("03-27", "03-29"),
			"2031-03-27,card,EUR,1,15.00,0.00,0.00,15.00,15.00,0.00,0.00",
			"2031-03-27,invoice,EUR,0,0.00,0.00,0.00,0.00,0.00,0.00,10.00",
			"2031-03-28,Voucher,EUR,1,4.00,0.00,0.00,4.00,0.00,0.00,0.00",
			"2031-03-28,card,EUR,1,6.00,0.00,0.00,6.00,0.00,0.00,0.00",
			"2031-03-28,gift-card,EUR,0,0.00,0.00,0.00,0.00,0.00,15.00,0.00",
			"2031-03-29,card,EUR,-1,-6.00,0.00,0.00,-6.00,0.00,0.00,0.00",
			"2031-03-29,cash,EUR,2,16.00,0.00,0.00,16.00,0.00,0.00,0.00",
			"2031-03-29,gift-card,EUR,0,0.00,0.00,0.00,0.00,0.00,-7.50,0.00",
			"2031-03-29,invoice,EUR,0,0.00,0.00,0.00,0.00,0.00,0.00,-10.00")
		c.Equal("the totals", takings.Totals,
			[]reports.Takings{{Currency: "EUR", Payments: 4, Received: 3500, Total: 3500, GiftCardsSold: 1500, GiftCardsSpent: 750}})
		tax := expect(c, c.Reports.Tax, c.days("03-27", "03-29"),
			"2031-03-27,2031-03-29,ticket,7,EUR,21.04,1.46,22.50", "2031-03-27,2031-03-29,add-on,10,EUR,4.55,0.45,5.00")
		c.Equal("the gross", tax.Totals[0].Gross, takings.Totals[0].Gross())
		expect(c, c.Reports.Distributor, c.days("03-28", "03-28"), "Alpha,2031-03-28,1,adult,1,0,EUR,0.00,10.00,0.65,9.35")
		expect(c, c.Reports.Bookings, c.days("03-28", "03-30"),
			"Alpha,2031-03-28 20:00,1,"+paid.Bookings[0].ID.String()+",2031-03-28 12:00,,,,confirmed,1,"+paid.Bookings[0].Seats[0]+
				`,,"gift-card, Voucher, cash",EUR,10.00,10.00`,
			"Alpha,2031-03-30 20:00,2,"+paid.Bookings[1].ID.String()+`,2031-03-28 12:00,,,,cancelled,0,,,"gift-card, Voucher, cash",EUR,10.00,2.50`)
	})
}

func TestARefundWithoutAShowIsListed(t *testing.T) {
	onEach(t, func(c *chain) {
		o := c.take(c.place(booking.OrderRequest{GiftCards: []int64{2000}, Name: new("Giver")}).ID, "Voucher", 2000, 2000)
		o = testkit.Get(c.Sales.CancelOrder(c.Context(), c.cashier, o.ID, booking.OrderCancellation{}))
		refunds := expect(c, c.Reports.Refunds, c.days("03-27", "03-27"),
			"2031-03-27 12:00,"+o.ID.String()+",,,,Giver,,,cancelled-by-buyer,due,EUR,20.00,Voucher,,,")
		c.Equal("its id", refunds.Items[0].ID, o.Refunds[0].ID)
	})
}

func (c *chain) payByBank(o *sales.Order) *booking.Booking {
	started := testkit.Get(c.Payments.Start(c.Context(), anybody, access.OrderOf(o.ID), booking.Checkout{Provider: "bank"}))
	return c.atBank(started.Booking, func(*payment.Charge) {})
}

func TestARefundOfTheWholeOrderIsSharedAmongItsBookings(t *testing.T) {
	onEach(t, func(c *chain) {
		c.atBank(c.payByBank(c.place(booking.OrderRequest{}, friday, sunday)), func(charge *payment.Charge) {
			charge.Refunds = []payment.Refund{{ID: "by-the-owner", Amount: 400, Status: payment.RefundPaid}}
		})
		rows := testkit.Get(c.Reports.Bookings(c.Context(), anybody, c.days("03-28", "03-30"))).Items
		c.Equal("what is kept", []int64{rows[0].Kept, rows[1].Kept}, "[800 800]")

		o := testkit.Get(c.Sales.Order(c.Context(), anybody, access.Order(rows[0].Order)))
		foretold := rules.OwedWithout(o.Order, func(b *booking.Booking) bool { return b.Show == c.shows[sunday] })
		testkit.Get(c.Sales.CancelShow(c.Context(), anybody, c.shows[sunday]))
		c.Work()
		c.Equal("the refund for a show, as foretold and as made", []int64{foretold, c.Reload(o.Bookings[1]).RefundTotal}, "[800 800]")
	})
}

func TestAWithheldRefundOfExchangedTicketsReadsAsWithheld(t *testing.T) {
	onEach(t, func(c *chain) {
		b := c.sellByBank(friday, seats("A1"))
		moved := testkit.Get(c.Sales.Exchange(c.Context(), c.cashier, b.ID, booking.Swap{Show: c.shows[sunday], To: []string{"A1"}}))
		c.atBank(b, func(charge *payment.Charge) { charge.Disputed = charge.Amount })
		c.Cancel(moved)
		refunds := testkit.Get(c.Reports.Refunds(c.Context(), anybody, c.days("03-27", "03-27")))
		c.Equal("the refunds", refunds.Totals, "[{EUR withheld 1 863}]")
	})
}
