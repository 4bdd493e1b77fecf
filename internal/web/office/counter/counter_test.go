package counter_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/demo/pretend"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
	"github.com/usher-cinema/usher/payment"
)

const terms = `
ticket_types = [{ name = "adult" }, { name = "child", percent = -50 }]
add_ons = [{ name = "popcorn", price = "150" }]
fee = { amount = "30" }
payments = ["counter"]`

// showDay is 13:00 in Pune on the day of both shows.
var showDay = time.Date(2031, time.January, 23, 7, 30, 0, 0, time.UTC)

type till struct {
	*testsite.Site
	member  staff.Member
	cashier testbrowser.Plain
	cinema  string
}

func open(t *testing.T, db string) till { return openWith(t, db, terms) }

func openWith(t *testing.T, db, settings string) till {
	c := till{Site: testsite.Setup{Settings: settings}.Open(t, db)}
	c.Clock.Set(showDay)
	c.member, c.cinema = c.Hire(staff.Cashier, c.Cinema), c.URL+"/office/cinemas/"+c.Cinema.String()
	c.cashier = c.Browser(c.member)
	return c
}

func atTill(t *testing.T, script func(till)) {
	testdb.Each(t, func(t *testing.T, db string) {
		c := open(t, db)
		script(c)
		c.Audit()
	})
}

func (c till) order(show catalog.ID, seats ...string) *testbrowser.Page {
	c.Helper()
	return c.cashier.Get(c.URL + "/office/shows/" + show.String() + "/sell?" + url.Values{"seat": seats}.Encode()).Press("Continue")
}

// reserve makes a booking as a buyer online does, to be paid at the counter.
func (c till) reserve(name, email, phone string, seats ...string) *booking.Booking {
	c.Helper()
	b, err := c.Sales.Hold(c.Context(), access.Program(), c.Evening, &booking.Request{Seats: seats, Name: &name, Email: &email, Phone: &phone})
	if err == nil {
		_, err = c.Payments.Start(c.Context(), access.Program(), access.OrderOf(b.ID), booking.Checkout{Provider: booking.Counter})
	}
	if err != nil {
		c.Fatal(err)
	}
	return b
}

func TestASaleIsMadePrintedAndCashedUpWithoutScripts(t *testing.T) {
	atTill(t, func(c till) {
		order := c.order(c.Evening, "A3", "A4", "A5").Says("₹600.00", "!Booking fee")
		changes := []string{"type:A4", "child", "type:A5", "complimentary", "add:popcorn", "2"}
		order = order.Press("Cash", "add:popcorn", "1").Says("The total is now ₹750.00", "keep no money")
		order = order.Press("Update the total", changes...).Says("₹600.00")
		sold := order.Press("Cash").Says("Sold A3, A4, A5 for ₹600.00 in cash")
		order.Press("Cash").Says("Sold A3, A4, A5")
		sold.Follow("Print tickets").Says("Child · ₹100.00", "Complimentary · ₹0.00", "2 × Popcorn")
		c.order(c.Evening, "B1").Press("Card")

		cashUp := c.cashier.Get(c.cinema+"/cash-up").Says("₹600.00", "₹350.00", "2 payments", "Not counted")
		cashUp.Press("Record the count", "float", "1000", "counted", "1590").Says("₹10.00 short")
		cashUp.Press("Record the count", "float", "1000", "counted", "1600").Says("Balances", "!has moved")
		cashUp.Press("Record the count", "counted", "lots").Says("lots")
		c.Browser(c.Hire(staff.Cashier)).Get(c.cinema + "/cash-up").Says("!₹600.00")
		c.Browser(c.Hire(staff.Manager)).Get(c.cinema+"/cash-up").Says("The cashier", "₹600.00")
		c.cashier.Get(c.cinema + "/cash-up?day=2031-01-22").Says("!₹600.00")
		forgotten := c.order(c.Evening, "B2").Get(c.cinema + "/counter").Says("You still have B2 on hold")
		forgotten.Follow("Finish that sale, or release them").Press("Cash").Get(c.cinema+"/cash-up").Says("Balances", "Cash has moved since")
	})
}

func TestASecondCashierIsToldThatABookingIsPaidAlready(t *testing.T) {
	atTill(t, func(c till) {
		address := c.URL + "/office/bookings/" + c.reserve("", "buyer@example.com", "", "A1").ID.String()
		first, second := c.cashier.Get(address).Says("Booking fee", "!Complimentary"), c.Browser(c.Hire(staff.Cashier)).Get(address)
		first.Press("Cash").Says("Sold A1 for ₹230.00")
		second.Press("Cash").Says("paid for already", "keep no money")
	})
}

func TestABookingIsFoundByNameAddressPhoneOrCode(t *testing.T) {
	atTill(t, func(c till) {
		wanted := c.reserve("Café Society", "first@example.com", "+919876543210", "A1")
		c.reserve("<b>Film 100% Society", "second@example.com", "", "A3")
		c.cashier.Get(c.URL + "/office/bookings/" + wanted.ID.String()).Press("Card")
		paid, err := c.ValidTickets(c.Context(), access.Program(), wanted.ID)
		if err != nil {
			c.Fatal(err)
		}
		search, ticket := c.cashier.Get(c.cinema+"/bookings"), paid.Tickets.Items[0]
		for _, text := range []string{"society CAFE", " FIRST@ ", "098765 43210", strings.ToUpper(wanted.ID.String()), ticket.Code, strings.ToLower(ticket.ShortCode)} {
			search.Press("Find", "q", text).Says("Café Society: A1")
		}
		search.Press("Find", "q", "society").Says("Café Society", "<b>Film 100% Society", "Not paid yet")
		search.Press("Find", "q", "c_f").Says("Nothing was found")
		search.Press("Find", "q", "society", "from", "2031-01-24").Says("Nothing was found")
		search.Press("Find", "q", "society", "from", "2027-01-24").Says("Café Society")
	})
}

func TestOnlyAManagerWithAReasonOverridesTheRefundPolicy(t *testing.T) {
	atTill(t, func(c till) {
		sold := c.order(c.Matinee, "A1", "A2").Press("Cash")
		refund := sold.Follow("Cancel and refund").Says("A manager can override the policy", "gets back ₹0.00")
		form := url.Values{"chosen": {"1"}, "ticket": {"A1"}, "percent": {"50"}, "amount": {"10000"}, "reason": {"Ill"}}
		c.cashier.Send("POST", refund.URL.String(), form).Says("Only a manager")

		quote := c.Browser(c.Hire(staff.Manager)).Get(refund.URL.String()).Press("Work out the refund", "percent", "50 %").Says("gets back ₹200.00")
		quote.Press("Cancel 2 tickets").Says("Give a reason")
		quote.Press("Cancel 2 tickets", "reason", "Projector fault").Says("overridden at 50%: Projector fault", "is owed ₹200.00")

		owed := c.cashier.Get(c.cinema+"/refunds").Says("Cancelled by a manager", "₹200.00")
		first, second := c.cashier.Get(sold.URL.String()), c.cashier.Get(sold.URL.String())
		for range 2 {
			first.Press("Paid back in cash").Says("Paid ₹200.00 back in cash", "!is owed")
		}
		second.Press("Paid back in cash").Says("paid back already")
		c.cashier.Get(owed.URL.String()).Says("Nobody is waiting")
		c.cashier.Get(c.cinema + "/cash-up").Says("after ₹200.00 paid out")
		c.order(c.Matinee, "A1", "A2").Says("Take payment")
	})
}

func TestTicketsAreExchangedForAnotherShow(t *testing.T) {
	atTill(t, func(c till) {
		sold := c.order(c.Matinee, "A1").Press("Cash")
		seats := sold.Follow("Exchange").Says("The same show").Get(sold.URL.String() + "/exchange?seat=B2&show=" + c.Evening.String())
		price := seats.Press("Continue with 1 seat").Says("pays ₹150.00 more", "!Paid by")
		rival := c.order(c.Evening, "B2")
		price.Press("Card").Says("Already taken: B2")
		c.cashier.Get(sold.URL.String()).Says("Valid")
		rival.Press("Back to the seats")
		price.Press("Card").Says("Exchanged A1", "for ₹150.00 by card").Follow("The tickets that these replace").Says("Exchanged")
		dearer := price.Press("Card").Says("Exchanged A1")
		cheaper := dearer.Get(dearer.URL.String() + "/exchange?quote=1&seat=A2&show=" + c.Evening.String()).Says("gets ₹150.00 back").Press("Exchange")
		cheaper.Says("is owed ₹150.00", "They paid in cash").Press("Paid back in cash").Says("Booking: A2", "!is owed")
	})
}

func TestNoTicketsArePrintedFromTheMomentThatAShowIsCancelled(t *testing.T) {
	atTill(t, func(c till) {
		sold := c.order(c.Evening, "A1").Press("Cash")
		if _, err := c.Sales.CancelShow(c.Context(), access.Program(), c.Evening); err != nil {
			c.Fatal(err)
		}
		sold.Follow("Print tickets").Says("show is cancelled, so the booking has no tickets")
		c.Work()
	})
}

func TestStaffAreNeverToldToPayWhatAProviderReturnsOrABankHasTaken(t *testing.T) {
	t.Parallel()
	must := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	o := testsite.Open(t, testdb.SQLite(t), app.Config{Providers: map[string]payment.Provider{"pretend": pretend.New("https://pay.example.com")}})
	evening, _ := o.Regal("")
	ctx, trusted := t.Context(), access.Program()
	first, err := o.Sales.Hold(ctx, trusted, evening, &booking.Request{Seats: []string{"B1"}})
	must(first, err)
	started, err := o.Payments.Start(ctx, trusted, access.OrderOf(first.ID), booking.Checkout{})
	must(started, err)
	report := func(disputed int64) {
		must(engine.Do(ctx, o.Engine, access.On(trusted, first.ID, func(show *rules.Show, b *booking.Booking) (*booking.Booking, error) {
			charge := payment.Charge{ID: "charge", Amount: b.Total, Currency: b.Currency, Disputed: disputed}
			return show.ApplyTo(b, func(o *rules.Order, _ *booking.Booking) error {
				return o.Reconcile(started.ID, payment.State{Status: payment.PageClosed, Charges: []payment.Charge{charge}})
			})
		})))
	}
	report(0)
	const byItself = "₹150.00 goes back by itself through Pretend"
	exchange := o.URL + "/office/bookings/" + first.ID.String() + "/exchange?quote=1&seat=A2&show=" + evening.String()
	page := o.Browser(o.Hire(staff.Cashier)).Get(exchange).Says(byItself).Press("Exchange").Says(byItself, "!is owed", "!pay out")
	report(first.Total)
	page.Get(page.URL.String()).Says("Do not pay back ₹150.00", "Withheld", "!is owed", "!Paid back in cash")
	page.Get(o.Tickets.Link(first.ID)).Says("₹150.00 is withheld", "!owes you")
}

func TestTheCounterSellsInChromium(t *testing.T) {
	c := open(t, t.TempDir()+"/usher.db")
	if err := c.Sales.Block(t.Context(), access.Program(), c.Evening, []string{"B1"}, true); err != nil {
		t.Fatal(err)
	}
	show, err := showstore.New(c.Store).Show(t.Context(), c.Evening)
	if err == nil {
		_, err = c.Moves.SetOutOfUse(t.Context(), access.Program(), show.Cinema.ID, booking.Breakage{Screen: show.Screen, OutOfUse: []string{"B2"}}, false)
	}
	if err != nil {
		t.Fatal(err)
	}
	tab := testbrowser.Start(t).Open(t, c.Link(c.member, strings.TrimPrefix(c.cinema, c.URL)+"/counter"))
	tab.Accessible()
	tab.Click(".tiles li:last-child a")
	tab.Has(".connection.live")
	tab.Click("[value=A1]")
	c.reserve("", "buyer@example.com", "", "A1")
	tab.Says("Somebody else has just taken A1")
	tab.Has("[value=B2][data-broken]:disabled")
	tab.Click("[value=B1][data-blocked]")
	tab.Accessible()
	tab.Click(".strip button")
	tab.Says("Blocked: B1")
	tab.Click("[value=child] + span")
	tab.Click(`[data-step="1"]`)
	tab.Says("₹325.00")
	tab.Type("#given", "2,000")
	tab.Says("Change: 1675.00")
	tab.Accessible()
	tab.Click("[value=cash]")
	tab.Says("Change: ₹1,675.00. Sold B1 for ₹325.00 in cash")
	tab.Accessible()

	tab.Do(chromedp.Navigate(c.cinema + "/counter"))
	tab.Until(`(() => { for (let n = 0; n < 3; n++) document.querySelector(".product").click(); return true })()`)
	tab.Says("3 × Popcorn")
	tab.Click(".less")
	tab.Says("2 × Popcorn")
	tab.Accessible()
	tab.Click("[value=card]")
	tab.Says("Sold 2 × Popcorn for ₹300.00 by card")
}
