package audit_test

import (
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/store/allowancestore"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
)

const bar = `tenders = ["cash", "card", "UPI", "invoice"]
add_ons = [{ name = "Chai", price = "50", tax_class = "Food" }]
tax_classes = [{ name = "Food", parts = { CGST = 2.5, SGST = 2.5 } }]`

// tradeOrders makes larger orders in every state. Each has a buyer that is named for it.
func tradeOrders(a *testapp.App) {
	ctx, chai := a.Context(), map[string]int64{"Chai": 2}
	as := access.Program().For
	check := func(o *sales.Order, err error) *sales.Order {
		a.Helper()
		a.Must(err)
		return o
	}
	hold := func(buyer string, show catalog.ID, seat string) booking.ID {
		b, err := a.Sales.Hold(ctx, as(buyer), show, &booking.Request{Seats: []string{seat}})
		a.Must(err)
		return b.ID
	}
	place := func(buyer string, r booking.OrderRequest) *sales.Order {
		return check(a.Sales.Place(ctx, as(buyer), a.Cinema, &r))
	}
	take := func(o *sales.Order, method string, amount int64) *sales.Order {
		return check(a.Sales.Take(ctx, access.Program(), access.Order(o.ID), sales.Tendered{Method: method, Amount: amount, Balance: o.BalanceDue}))
	}

	card := take(place("giver", booking.OrderRequest{GiftCards: []int64{30000}}), "UPI", 30000).GiftCards[0]
	basket := place("basket", booking.OrderRequest{Bookings: []booking.ID{hold("basket", a.Evening, "B1"), hold("basket", a.Matinee, "A1")}, AddOns: chai})
	_, err := a.Payments.Start(ctx, access.Program(), access.Order(basket.ID), booking.Checkout{GiftCard: card.Code})
	a.Must(err)
	take(check(a.Sales.Order(ctx, access.Program(), access.Order(basket.ID))), booking.Cash, 35000)
	cheaper, err := a.Sales.Exchange(ctx, access.Program(), basket.ID, booking.Swap{To: []string{"A8"}})
	a.Must(err)
	take(check(a.Sales.ChangeOrder(ctx, access.Program(), access.Order(basket.ID), &booking.OrderRequest{AddOns: chai, AddTo: cheaper.ID})), booking.Card, 10000)

	refilled := take(place("returner", booking.OrderRequest{GiftCards: []int64{20000}}), booking.Cash, 20000).GiftCards[0]
	returned := place("returner", booking.OrderRequest{AddOns: chai})
	_, err = a.Payments.Start(ctx, access.Program(), access.Order(returned.ID), booking.Checkout{GiftCard: refilled.Code})
	a.Must(err)
	check(a.Sales.CancelOrder(ctx, access.Program(), returned.ID, booking.OrderCancellation{}))
	a.Must(allowancestore.New(a.Store).DeleteEmpty(ctx, []string{rules.CardKey(refilled.Code)})) // as pruning does

	take(place("half", booking.OrderRequest{Bookings: []booking.ID{hold("half", a.Evening, "A2")}, AddOns: chai}), booking.Cash, 700)
	take(place("school", booking.OrderRequest{AddOns: chai, Name: new("The school")}), booking.Invoice, 10000)

	club := take(place("club", booking.OrderRequest{AddOns: chai, Name: new("The club")}), booking.Invoice, 10000)
	check(a.Sales.CancelOrder(ctx, access.Program(), club.ID, booking.OrderCancellation{AddOns: map[string]int64{"Chai": 1}}))
	for _, method := range []string{booking.Cash, "UPI"} {
		check(a.Sales.CorrectTender(ctx, access.Program(), club.Payments[0].ID, method))
	}
}

const ofBuyer = "(stream_id, order_number) IN (SELECT stream_id, number FROM orders WHERE buyer = "

var orderDamages = []damage{
	{"a lost order", "DELETE FROM orders WHERE buyer = 'half'", "which is not stored"},
	{"a lost booking", "DELETE FROM bookings WHERE buyer = 'half'", "has booking"},
	{"a booking that went its own way", `UPDATE bookings SET details = replace(details, '"in_order"', '"x"')`, "which does not name it"},
	{"an order that forgot its bookings", `UPDATE orders SET details = replace(details, '"bookings"', '"x"')`, "which does not name it"},
	{"an order at no cinema", "UPDATE orders SET cinema_id = 777 WHERE buyer = 'school'", "has orders but is not in the catalog"},
	{"another channel's order", "UPDATE orders SET source = 'hub' WHERE buyer = 'basket'", "was made through hub, but its booking"},
	{"a wrong total", "UPDATE orders SET total = 1 WHERE buyer = 'school'", "has the total 1, but its parts add up to 10000"},
	{"a wrong status", "UPDATE orders SET status = 'cancelled' WHERE buyer = 'school'", "is cancelled, which its bookings and lines are not"},
	{"half a basket", `UPDATE bookings SET status = 'expired' WHERE buyer = 'basket' AND details LIKE '%"A1"%'`, "was confirmed only in part"},
	{"an order that never lapses", "DELETE FROM jobs", "nothing will let it lapse"},
	{"a part payment kept", "UPDATE orders SET status = 'expired' WHERE buyer = 'half'", "700 in part payments was not given back"},
	{"too large a part", "UPDATE payments SET amount = 30001 WHERE amount = 700", "has 30001 in part payments towards 30000"},
	{"too little paid", "UPDATE payments SET amount = 1 WHERE " + ofBuyer + "'giver')", "was paid 1 for what costs 30000"},
	{"lines that keep too little", `UPDATE orders SET details = replace(details, '"quantity"', '"returned":1,"quantity"') WHERE buyer = 'school'`,
		"keeps 10000 of its payments, but its lines keep 9999"},
	{"lines of another kind", `UPDATE orders SET details = replace(details, 'add-on', 'fee') WHERE buyer = 'school'`,
		"the ledger has 0 for the fee lines"},
	{"a tax under another name", "UPDATE orders SET details = replace(details, 'SGST', 'IGST') WHERE buyer = 'school'",
		"the ledger has 238 for the SGST 2.5% on the add-on lines"},
	{"parts that are not the tax", `UPDATE orders SET details = replace(details, '"tax":476', '"tax":477')`, "but its parts make 476 at 5%"},

	{"a tender changed in place", "UPDATE payments SET details = replace(details, 'UPI', 'cheque')", "the ledger has 30000 in UPI for payment"},
	{"an invoice off the list", "UPDATE payments SET invoiced = 0", "has 10000 on invoice, but is listed with 0"},
	{"a paid invoice on the list", "UPDATE payments SET invoiced = 5 WHERE " + ofBuyer + "'club')", "has 0 on invoice, but is listed with 5"},

	{"a card that paid too much", "UPDATE gift_cards SET amount = 100", "has paid 15000, but the card was for 100"},
	{"a card's spending miscounted", "UPDATE allowances SET spent = 0", "counts 0 as spent, but orders have spent 15000"},
	{"a payment by no card", "UPDATE payments SET card = ''", "has a payment by a gift card that does not count it"},
	{"a card that the journal lacks", "INSERT INTO gift_cards SELECT 'card/x', 'x', cinema_id, currency, 7, 0, 0, 0, 0, 0, 0, 0 FROM gift_cards LIMIT 1", "INR on gift cards, but they"},
	{"a lost card", "DELETE FROM gift_cards", "has bought a gift card in line 0, which is not stored"},
	{"a card for more than was paid", "UPDATE gift_cards SET amount = 50000", "has paid 30000 INR for a gift card of 50000 INR"},
	{"a card that outlives its money", `UPDATE orders SET details = replace(details, '"gift_card"', '"returned":1,"gift_card"')`, "can still be spent"},
	{"a card from no order", "DELETE FROM orders WHERE buyer = 'giver'", "has a gift card without the order that bought it"},
}

func TestEachKindOfDamageToOrdersIsReported(t *testing.T) {
	testapp.Setup{Settings: bar}.Each(t, func(a *testapp.App) {
		tradeOrders(a)
		t := a.TB.(*testing.T)
		if _, breaches := run(t, a.Store); breaches != nil {
			t.Fatalf("healthy books have the breaches %q", breaches)
		}
		plant(t, a.Store.DB(), orderDamages)
	})
}
