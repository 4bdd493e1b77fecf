package counter_test

import (
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

const barTerms = `
ticket_types = [{ name = "adult" }, { name = "child", percent = -50 }]
add_ons = [
  { name = "popcorn", price = "150" },
  { name = "cola", price = "50", group = "Drinks" },
  { name = "beer", price = "200", tax = 20, group = "drinks", counter_only = true },
]
tenders = ["cash", "card", "UPI", "invoice"]
gift_cards = ["500"]
payments = ["counter"]`

func openBar(t *testing.T, db string) till { return openWith(t, db, barTerms) }

// atBar runs a script on SQLite, and then the audit.
func atBar(t *testing.T, script func(till, *testbrowser.Page)) {
	t.Parallel()
	c := openBar(t, testdb.SQLite(t))
	script(c, c.cashier.Get(c.cinema+"/counter"))
	c.Audit()
}

// pick goes on from a page of seats, as if some were ticked.
func pick(seats *testbrowser.Page, seat string) *testbrowser.Page {
	return seats.Press("Continue", "seat", seat)
}

func (c till) orderAt(page *testbrowser.Page) *sales.Order {
	c.Helper()
	id := testkit.Get(booking.ParseID(strings.Split(page.URL.Path, "/")[3]))
	return testkit.Get(c.Sales.Order(c.Context(), access.Program(), access.Order(id)))
}

func TestADayAtTheTill(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		c := openBar(t, db)
		home := c.cashier.Get(c.cinema+"/counter").Says("Drinks Cola ₹50.00 Beer ₹200.00", "Snacks Popcorn")
		cola := home.Press("Cola")
		for range 2 {
			cola.Press("Cash", "given", "200").Says("Change: ₹150.00. Sold 1 × Cola for ₹50.00 in cash", "Press a product")
		}
		cola.Press("Card").Says("only the first time counts", noMoney)

		round := home.Press("Beer").Press("Beer").Press("Beer").Press("One beer fewer").Says("To pay ₹400.00")
		round.Press("UPI", "given", "500").Says("no more than the ₹400.00", noMoney, "2 × Beer")
		split := round.Press("Cash", "given", "100").Says("Took ₹100.00 in cash", "To pay ₹300.00")
		split = split.Press("Card", "given", "50").Press("Give back ₹50.00").Says("Gave back the ₹50.00", "To pay ₹300.00", "!is owed")
		sold := split.Press("UPI", "name", "Ann Patron").Says("Sold 2 × Beer for ₹100.00 in cash and ₹300.00 by UPI").Follow("Last sale")
		sold.Follow("Print the receipt").Says("Paid by cash ₹100.00", "Paid by UPI ₹300.00", "!Paid by card")
		sold.Press("It was by card").Says("it was paid by card, and not in cash")
		sold.Press("It was by UPI").Says("changed meanwhile")

		school := c.order(c.Evening, "A1", "A2").Press("Update the total", "add:popcorn", "1").Press("Invoice").Says("needs the name", noMoney)
		school.Press("Invoice", "name", "Hill School").Says("Sold A1, A2 for ₹550.00 on invoice", "Valid")
		invoice := c.cashier.Get(c.cinema+"/invoices").Says("Hill School", "In all ₹550.00").Follow("Hill School")
		invoice.Press("Now paid by UPI").Says("Took ₹550.00 by UPI").Get(c.cinema + "/invoices").Says("No invoice")
		invoice.Press("Now paid in cash").Says("changed meanwhile", noMoney)

		bar := c.cashier.Get(c.cinema+"/bar").Says("Hill School", "To collect: 1 × Popcorn", "!Beer")
		bar.Press("Find", "q", "patron").Says("Collected: 2 × Beer").Press("Not collected after all").Says("To collect: 2 × Beer")
		c.cashier.Get(c.cinema+"/bookings").Press("Find", "q", "ann").Says("Order for Ann Patron")
		c.cashier.Get(c.cinema+"/cash-up").Says("Cash ₹50.00", "Card, after ₹50.00 paid out ₹100.00", "UPI ₹850.00", "Invoice ₹0.00")
		c.Audit()
	})
}

func TestOneSaleHasTwoShowsADrinkAndAGiftCard(t *testing.T) {
	atBar(t, func(c till, home *testbrowser.Page) {
		sale := pick(home.Press("Cola").Press("Screen"), "A1").Says("With the rest of the sale ₹250.00").Press("Add another show", "type:A1", "child")
		sale = sale.Says("To pay ₹150.00").Press("A gift card for ₹500.00").Press("Add a gift card", "worth", "lots").Says("lots")
		sale = sale.Press("Add a gift card", "worth", "75").Press("Remove the gift card for ₹500.00").Says("To pay ₹225.00")
		second := pick(sale.Get(c.URL+"/office/shows/"+c.Evening.String()+"/sell?order="+c.orderAt(sale).ID.String()), "A2").Says("To pay ₹425.00")
		second = pick(second.Press("Back to the seats").Says("Back to the sale"), "B1").Says("To pay ₹575.00")
		sale.Press("Cash").Says("The total is now ₹575.00", noMoney)
		sold := second.Press("Cash", "given", "75").Press("Card").Says("Sold A1, B1, 1 × Cola, Gift card for ₹75.00 in cash and ₹500.00 by card")
		sold.Follow("Print tickets").Says("Child · ₹100.00", "Adult · ₹350.00", "Total ₹575.00")
		if pdf := sold.Follow("Print gift cards"); !strings.HasPrefix(pdf.Source, "%PDF") {
			t.Errorf("the gift cards are %.40q", pdf.Source)
		}

		code := c.orderAt(sold).GiftCards[0].Code
		beer := home.Press("Beer").Press("Use the gift card", "code", "WRONG").Says("no gift card with this code", noMoney)
		beer = beer.Press("Use the gift card", "code", strings.ToLower(code)).Says("Took ₹75.00 by gift card", "To pay ₹125.00")
		refund := beer.Press("Cash").Follow("Last sale").Follow("Cancel and refund").Says("only a manager can refund it")
		quote := c.Browser(c.Hire(staff.Manager)).Get(refund.URL.String()).Press("Work out the refund", "percent", "100")
		quote.Says("₹75.00 goes back by itself onto the gift card", "₹125.00 is yours to pay out in cash").Press("Cancel these", "reason", "Flat")
		owed := c.cashier.Get(c.cinema+"/refunds").Says("1 × Beer", "₹125.00").Follow(c.orderAt(beer).ID.String())
		owed.Press("Paid back in cash").Says("Paid ₹125.00 back in cash", "!is owed")

		part := sold.Follow("Cancel and refund").Press("Work out the refund", "booking", c.orderAt(sold).Bookings[1].ID.String(), "line", "", "add:cola", "0")
		part.Says("For B1, the buyer gets back ₹350.00").Press("Cancel these").Says("is owed", "A1 Paid", "B1 Cancelled")
		part.Press("Cancel these").Says("Cancelled B1")
	})
}

func TestACashierPrintsOnlyTheGiftCardsThatTheCounterSoldToday(t *testing.T) {
	atBar(t, func(c till, home *testbrowser.Page) {
		sold := home.Press("A gift card for ₹500.00").Press("Cash").Says("Print gift cards")
		card := &booking.OrderRequest{GiftCards: []int64{50000}}
		online := testkit.Get(c.Sales.Place(t.Context(), access.Program(), c.orderAt(sold).Cinema, card))
		paid := booking.Report{ID: "online", Status: booking.PaymentSuccess, Amount: 50000}
		testkit.Get(c.Sales.Report(t.Context(), access.Program(), access.Order(online.ID), paid))
		onlyForManagers := func(id booking.ID) {
			t.Helper()
			page := c.URL + "/office/orders/" + id.String()
			c.Browser(c.member).Get(page).Says("!Print gift cards").Get(page + "/gift-cards.pdf").Says("only a manager can print them")
			if pdf := c.Browser(c.Hire(staff.Manager)).Get(page).Follow("Print gift cards"); !strings.HasPrefix(pdf.Source, "%PDF") {
				t.Errorf("a manager gets %.40q", pdf.Source)
			}
		}
		onlyForManagers(online.ID)
		c.Clock.Advance(24 * time.Hour)
		onlyForManagers(c.orderAt(sold).ID)
	})
}

func TestASaleThatIsClearedAsksForItsPartBack(t *testing.T) {
	atBar(t, func(c till, home *testbrowser.Page) {
		part := home.Press("Beer").Press("Cash", "given", "20")
		home.Get(home.URL.String()).Says("You still have 1 × Beer on hold")
		part.Press("One beer fewer").Says("is owed ₹20.00").Press("Paid back in cash").Get(c.cinema + "/cash-up").Says("after ₹20.00 paid out ₹0.00")
		part.Press("Cash").Says(noMoney)
	})
}

func TestSnacksAreAddedToPaidTicketsAndCollectedOnce(t *testing.T) {
	atBar(t, func(c till, _ *testbrowser.Page) {
		sold := c.order(c.Evening, "A1").Press("Cash", "name", "Ann")
		more := sold.Follow("Add snacks").Press("Popcorn").Press("Beer").Says("To pay ₹350.00")
		c.cashier.Get(c.cinema + "/bar").Says("Nothing is waiting")
		more.Press("UPI").Says("Sold 1 × Popcorn, 1 × Beer for ₹350.00 by UPI", "To collect")

		code := c.Tickets.Tickets(c.orderAt(sold).Bookings[0])[0].ShortCode
		first, second := c.cashier.Get(c.cinema+"/bar").Press("Find", "q", code), c.cashier.Get(c.cinema+"/bar")
		handed := first.Says("Ann", "To collect: 1 × Popcorn, 1 × Beer").Press("Mark collected").Says("Nothing is waiting")
		second.Press("Mark collected").Says("collected already")
		handed.Press("Not collected after all").Says("To collect: 1 × Popcorn")
	})
}

func TestAnOrdersOwnSnacksAreListedAtTheBarOnce(t *testing.T) {
	atBar(t, func(c till, _ *testbrowser.Page) {
		r := &booking.OrderRequest{AddOns: map[string]int64{"beer": 1}}
		for _, show := range []catalog.ID{c.Matinee, c.Evening} {
			r.Bookings = append(r.Bookings, testkit.Get(c.Sales.Hold(c.Context(), access.Program(), show, &booking.Request{Count: 1})).ID)
		}
		if _, err := c.Sales.Place(c.Context(), access.Program(), c.Cinema, r); err == nil || !strings.Contains(err.Error(), "only at the counter") {
			t.Fatalf("beer from anybody but staff gives %v", err)
		}
		r.AddOns = map[string]int64{"cola": 2}
		o := testkit.Get(c.Sales.Place(c.Context(), access.Program(), c.Cinema, r))
		testkit.Get(c.Sales.Take(c.Context(), access.Program(), access.Order(o.ID), sales.Tendered{Method: "card", Amount: o.Total, Balance: o.Total}))
		if n := strings.Count(c.cashier.Get(c.cinema+"/bar").Source, "2 × Cola"); n != 1 {
			t.Errorf("the cola is listed %d times", n)
		}
	})
}

func TestAnExchangeIsPaidInPartsAndWarnsOfABlockedSeat(t *testing.T) {
	atBar(t, func(c till, _ *testbrowser.Page) {
		if err := c.Sales.Block(c.Context(), access.Program(), c.Evening, []string{"B1"}, true); err != nil {
			t.Fatal(err)
		}
		screen := testkit.Get(c.Programme.Show(c.Context(), c.Evening)).Screen
		testkit.Get(c.Moves.SetOutOfUse(c.Context(), access.Program(), c.Cinema, booking.Breakage{Screen: screen, OutOfUse: []string{"B2"}}, false))
		sold := c.order(c.Matinee, "A1").Press("Cash")
		sold.Get(sold.URL.String()+"/exchange?quote=1&seat=B2&show="+c.Evening.String()).Says("Out of use", "!pays")
		price := sold.Get(sold.URL.String()+"/exchange?quote=1&seat=B1&show="+c.Evening.String()).Says("Blocked: B1", "UPI")
		done := price.Press("Split it").Says("To pay ₹150.00").Press("Cash", "given", "50").Press("UPI").Says("A1 Exchanged", "B1 Paid")
		done.Follow("Print tickets").Says("Paid by cash ₹200.00", "Paid by cash ₹50.00", "Paid by UPI ₹100.00", "Total ₹350.00")
	})
}

func TestAnOrderWithoutAShowIsItsOwnCinemasOnly(t *testing.T) {
	atBar(t, func(c till, home *testbrowser.Page) {
		sold := home.Press("Cola").Press("Cash").Follow("Last sale")
		other, _, err := c.Programme.AddCinema(c.Context(), catalog.Venue{
			Name: "Plaza", City: "Pune", Timezone: "Asia/Kolkata", Currency: "INR", Policies: catalog.Policies{Prices: map[string]int64{"regular": 100}},
		})
		if err != nil {
			t.Fatal(err)
		}
		sold.Plain = c.Browser(c.Hire(staff.Manager, other))
		sold.Get(sold.URL.String()).Says("You do not work at this cinema", "!Cola")
		sold.Press("It was by card").Says("You do not work at this cinema")
		c.Browser(c.Hire(staff.Manager)).Get(c.URL+"/office/activity").Says("Take a payment", "Sold 1 × Cola")
	})
}
