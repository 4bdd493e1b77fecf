package api_test

import (
	"crypto/rand"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/cinema/till"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

const bar = `
add_ons = [{ name = "Popcorn", price = "100" }]
tenders = ["cash", "card", "UPI", "invoice"]
gift_cards = ["100", "1000"]`

// place makes an order at Regal from the rest of a body.
func (c client) place(members string) answer {
	return c.post("/v1/orders", fmt.Sprintf(`{"cinema": %q, %s}`, c.site.Cinema, members))
}

// basket is the member of a body that names bookings, which are given by their paths.
func basket(bookings ...string) string {
	var ids []string
	for _, b := range bookings {
		ids = append(ids, strconv.Quote(path.Base(b)))
	}
	return `"bookings": [` + strings.Join(ids, ", ") + `]`
}

func (a answer) order() string { return "/v1/orders/" + a.at("id") }

func tendered(method string, amount int) string {
	return fmt.Sprintf(`{"payment": {"id": %q, "status": "success", "amount": %d, "method": %q}}`, rand.Text(), amount, method)
}

func TestABasketIsPaidInPartsAndRefundedToItsTenders(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, bar, app.Config{})
		patron, code := s.staff.buyer("patron"), s.issue(15000)
		lone := patron.hold(s.matinee, "C3")
		s.Clock.Advance(time.Second)
		evening, matinee := patron.hold(s.evening, "A1"), patron.hold(s.matinee, "B1")
		var order string
		for range 2 {
			order = patron.keyed("basket").place(basket(evening, matinee)+`, "add_ons": {"Popcorn": 2}`).is(201).
				has("id", path.Base(evening)).has("status", "pending").has("total", "75000").has("buyer", "patron").order()
		}
		patron.keyed("basket").place(basket(evening)).refused(422, "idempotency-mismatch")
		patron.get(matinee).has("order", path.Base(order))
		patron.get("/v1/orders").has("items.*.id", path.Base(order)+" "+path.Base(lone))

		part := patron.post(order+"/payments", `{"gift_card": "`+code+`"}`).is(201).has("order.balance_due", "60000")
		patron.post("/v1/payments/"+part.at("id")+"/return", "").is(200).has("balance_due", "75000")
		for range 2 {
			patron.keyed("card").post(order+"/payments", `{"gift_card": "`+code+`"}`).is(201).has("order.balance_due", "60000")
		}
		cash := s.staff.post(order+"/confirm", tendered("cash", 10000)).is(200).has("status", "pending").has("balance_due", "50000")
		patron.post("/v1/payments/"+cash.at("payments.2.id")+"/return", "").refused(403, "forbidden")
		s.staff.post(order+"/confirm", tendered("upi", 50000)).is(200).has("bookings.*.status", "confirmed confirmed")
		patron.post(order+"/payments/check", "").is(200).has("status", "confirmed")
		patron.check(code).has("balance", "0")

		patron.get(order+"/refund-quote?add_on=1:Popcorn&bookings="+path.Base(matinee)).is(200).has("amount", "45000")
		patron.post(order+"/cancel", "{"+basket(matinee)+`, "add_ons": {"Popcorn": 1}, "refund": 45000}`).is(200).
			has("status", "confirmed").has("bookings.*.status", "confirmed cancelled").has("refund_due", "30000")
		patron.post(order+"/cancel", "").is(200).has("status", "cancelled").has("refund_due", "60000")
		patron.check(code).has("balance", "15000")
		back := map[string]int{}
		for id := range strings.FieldsSeq(s.staff.get("/v1/refunds").at("items.*.id")) {
			paid := s.staff.post("/v1/refunds/"+id+"/paid", "").is(200)
			amount, _ := strconv.Atoi(paid.at("amount"))
			back[paid.at("method")] += amount
		}
		s.Equal("paid back", back, map[string]int{"cash": 10000, "UPI": 50000})
		s.Audit()
	})
}

func TestABadOrderIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), bar, app.Config{})
	patron, stranger := s.staff.buyer("patron"), s.staff.buyer("stranger")
	mine, theirs := patron.hold(s.evening, "A1"), stranger.hold(s.matinee, "A1")
	abroad := s.Import(`[[cinema]]
name = "Plaza"
city = "Leeds"
timezone = "Europe/London"
currency = "GBP"
prices = { regular = "8" }
screen = [{ name = "1", plan = "A rr" }]`, "city,cinema,screen,movie,start,minutes\nLeeds,Plaza,1,Late,2031-01-23 19:00,90")[0]
	elsewhere := patron.hold("/v1/shows/"+abroad.String(), "A1")
	pounds := s.staff.post("/v1/cinemas/"+s.Show(abroad).Cinema.ID.String()+"/gift-cards", `{"amount": 500}`).is(201).at("code")

	patron.post("/v1/orders", "{"+basket(mine)+"}").refused(400, "invalid-request").saying("cinema")
	patron.post("/v1/orders", `{"cinema": "1", "gift_cards": [10000]}`).refused(404, "not-found").saying("no cinema")
	patron.place(`"bookings": []`).refused(400, "invalid-request").saying("empty")
	patron.place(`"add_ons": {"Caviar": 1}`).refused(400, "invalid-request").saying("Caviar")
	patron.place(basket(mine, mine)).refused(400, "invalid-request").saying("twice")
	patron.place(basket(mine, theirs)).refused(404, "not-found").saying("this buyer has no booking")
	s.staff.place(basket(mine, theirs)).refused(400, "invalid-request").saying("another buyer's")
	patron.place(basket(mine, elsewhere)).refused(400, "invalid-request").saying("another cinema")
	patron.place(basket(elsewhere)).refused(400, "invalid-request").saying("another cinema")
	s.guest().place(`"gift_cards": [200000]`).refused(400, "invalid-request").saying("up to")

	order := patron.place(basket(mine) + `, "add_ons": {"Popcorn": 1}`).is(201).order()
	patron.place(basket(patron.hold(s.matinee, "A2"), mine)).refused(409, "in-another-order")
	patron.post(order+"/payments", `{"gift_card": "`+pounds+`"}`).refused(409, "gift-card-refused").saying("GBP")
	s.staff.post(order+"/confirm", tendered("cowries", 30000)).refused(400, "invalid-request").saying("UPI")
	s.staff.post(order+"/confirm", tendered("cash", 30001)).refused(409, "wrong-amount")
	s.staff.post(mine+"/confirm", tendered("cash", 20000)).refused(409, "wrong-amount")
	refund := patron.get(order).has("status", "pending").has("balance_due", "30000").has("refund_due", "50001").at("refunds.0.id")
	s.staff.post("/v1/refunds/"+refund+"/paid", `{"method": "cowries"}`).refused(400, "invalid-request")
	s.staff.post("/v1/refunds/"+refund+"/paid", `{"method": "card"}`).is(200).has("method", "card")
	patron.get(order+"/refund-quote?add_on=Popcorn").refused(400, "invalid-request").saying("2:Popcorn")
	s.Audit()
}

func TestAnInvoiceIsListedUntilItIsSettledAndSnacksAreCollectedOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), bar, app.Config{})
	s.public.get("/v1/cinemas").has("items.0.tenders.*", "cash card UPI invoice").has("items.0.gift_cards.*", "10000 100000")
	order := s.staff.place(basket(s.staff.hold(s.evening, "A1 A2"))).is(201).order()
	s.staff.post(order+"/confirm", tendered("invoice", 40000)).refused(400, "invalid-request").saying("needs the name")
	s.staff.do("PATCH", order, `{"name": "Hill School"}`).is(200)
	payment := s.staff.post(order+"/confirm", tendered("invoice", 40000)).is(200).has("status", "confirmed").at("payments.0.id")
	invoices := "/v1/cinemas/" + s.Cinema.String() + "/unpaid-invoices"
	s.staff.get(invoices).is(200).has("items.*.owed", "40000").has("items.*.order.name", "Hill School")
	s.staff.post("/v1/payments/"+payment+"/tender", `{"method": "upi"}`).is(200).has("payments.*.method", "UPI")
	s.staff.get(invoices).has("items", "[]")

	s.staff.do("PATCH", order, `{"add_ons": {"Popcorn": 3}}`).is(200).has("status", "confirmed").has("balance_due", "30000")
	s.staff.post(order+"/collect", "").refused(409, "not-paid")
	s.staff.post(order+"/confirm", tendered("cash", 30000)).is(200).has("balance_due", "0")
	for range 2 {
		s.staff.keyed("tap").post(order+"/collect", "").is(204)
	}
	s.staff.post(order+"/collect", "").refused(409, "already-collected")
	s.staff.post(order+"/collect", `{"undo": true}`).is(204)
	s.staff.post("/v1/bookings/"+path.Base(order)+"/collect", "").is(204)
	s.Audit()
}

func TestAnOrdersOwnSnacksGoBackInFullWithItsLastTickets(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), bar+"\nrefunds = [{ before = \"1m\", percent = 50 }]", app.Config{})
	for seat, route := range map[string]string{"A1": "/v1/orders/", "A2": "/v1/bookings/"} {
		order := s.staff.place(basket(s.staff.hold(s.evening, seat)) + `, "add_ons": {"Popcorn": 1}`).is(201).order()
		s.staff.post(order+"/confirm", tendered("cash", 30000)).is(200)
		s.staff.get(route+path.Base(order)+"/refund-quote").is(200).has("amount", "20000")
		s.staff.post(route+path.Base(order)+"/cancel", "").is(200)
		s.staff.get(order).has("status", "cancelled").has("refund_due", "20000")
	}
	s.Audit()
}

func TestReportedMoneyIsCashedUpInEveryTender(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, bar, app.Config{})
		order := s.staff.place(`"add_ons": {"Popcorn": 1}`).is(201).order()
		s.staff.post(order+"/confirm", tendered("cash", 4000)).is(200)
		s.staff.post(order+"/confirm", tendered("upi", 6000)).is(200)
		cinema := s.Show(s.Evening).Cinema
		drawers := testkit.Get(s.Till.CashUp(t.Context(), cinema, cinema.BusinessDay(s.Clock.Now())))
		s.Equal("the tenders", drawers[0].Flows, []till.Flow{{Tender: "cash", Taken: 4000}, {Tender: "UPI", Taken: 6000}})
	})
}

func TestABuyerExchangesTicketsAndPaysOrGetsBackTheDifference(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), "", app.Config{})
	buyer := s.guest()
	old := buyer.hold(s.evening, "A1")
	s.pay(old)
	buyer.get(old+"/exchange-quote?to=B1&show="+s.Matinee.String()).is(200).has("credit", "20000").has("balance", "15000")
	swap := `{"show": "` + s.Matinee.String() + `", "to": ["B1"], "balance": `
	buyer.post(old+"/exchange", swap+"100}").refused(409, "amount-changed")
	buyer.post(old+"/exchange", swap+`15000, "method": "cash"}`).refused(403, "forbidden")
	held := buyer.keyed("swap").post(old+"/exchange", swap+"15000}").is(201).has("status", "pending")
	buyer.keyed("swap").post(old+"/exchange", swap+"15000}").is(201).has("id", held.at("id"))
	buyer.get(old).has("status", "confirmed")
	order := "/v1/orders/" + held.at("order")
	s.staff.post(order+"/confirm", tendered("card", 15000)).is(200).has("bookings.*.status", "cancelled confirmed")
	buyer.post("/v1/bookings/"+held.at("id")+"/exchange", `{"to": ["A1"]}`).is(201).has("status", "confirmed")
	buyer.get(order).has("refund_due", "15000").has("refunds.*.reason", "cheaper-seats")
	s.Audit()
}

func TestOrdersOfBothKindsAreListedOnceAcrossPages(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, bar, app.Config{})
		patron := s.staff.buyer("patron")
		want := []string{path.Base(patron.hold(s.evening, "A1"))}
		for range catalog.DefaultPageSize {
			s.Clock.Advance(time.Millisecond)
			want = append(want, patron.place(`"add_ons": {"Popcorn": 1}`).at("id"))
		}
		for _, caller := range []client{patron, s.staff} {
			first := caller.get("/v1/orders?cinema=" + s.Cinema.String()).is(200)
			rest := caller.get("/v1/orders?cursor="+first.at("next")).has("next", "")
			got := strings.Fields(first.at("items.*.id") + " " + rest.at("items.*.id"))
			s.Equal("the orders", slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
		}
	})
}
