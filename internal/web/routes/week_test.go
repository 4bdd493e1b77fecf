package routes_test

import (
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/demo/pretend"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
	"github.com/usher-cinema/usher/payment"
)

// The prices, in pence with 20% tax in them.
const adult, child, fee, popcorn = 1000, 500, 75, 400

func pounds(pence int64) string { return fmt.Sprintf("£%d.%02d", pence/100, pence%100) }

// returned is a line of the distributor's return from its admissions on. Tax is rounded for each ticket.
func returned(complimentary string, tickets ...int64) string {
	var gross, tax int64
	for _, price := range tickets {
		gross, tax = gross+price, tax+(price+3)/6
	}
	return fmt.Sprintf("%d %s – %s %s %s", len(tickets), complimentary, pounds(gross), pounds(tax), pounds(gross-tax))
}

func TestACinemaRunsItsWeekInTheBrowser(t *testing.T) {
	chromium := testbrowser.Start(t)
	testdb.Each(t, func(t *testing.T, db string) {
		bank := httptest.NewUnstartedServer(nil)
		payments := pretend.New("http://" + bank.Listener.Addr().String() + "/")
		bank.Config.Handler = payments
		bank.Start()
		defer bank.Close()
		o := testsite.Open(t, db, app.Config{Providers: map[string]payment.Provider{"pretend": payments}})
		owner := chromium.Open(t, got(o.Staff.FirstLink(t.Context())).URL)
		setUp(owner)

		// Both sales are made on Monday the 20th, in the week before their shows'.
		online := buyOnline(chromium.Open(t, o.URL, testbrowser.Phone))
		sellAtTheCounter(owner)

		owner.Press("Programme")
		owner.Press("The week after")
		owner.Press("19:30")
		owner.Press("Move")
		owner.Fill("Screen", "Screen 2")
		owner.Press("Preview")
		owner.Press("Move the show")
		owner.Says("Screen 2")

		o.Clock.Set(time.Date(2031, time.January, 24, 19, 20, 0, 0, time.UTC))
		owner.Press("Door")
		owner.Fill("Email", "owner@example.com")
		owner.Fill("Password", ownersPassword)
		owner.Press("Sign in")
		owner.Type("#code", online+"\r")
		owner.Says("Come in")
		if seat := owner.Read(".place")[0]; strings.HasPrefix(seat, "C") {
			t.Errorf("the ticket is for %s, and the new screen has no row C", seat)
		}

		owner.Press("Reports")
		owner.Fill("First day", "2031-01-20")
		owner.Fill("Last day", "2031-01-30")
		owner.Press("Show")
		var recorded int64
		got(sqldb.Get(t.Context(), o.Store.DB(), []any{&recorded}, "SELECT CAST(sum(amount) AS BIGINT) FROM ledger"))
		const taken = 2*adult + fee + popcorn + 2*adult + child - adult
		if takings := owner.Read(".figures dd")[0]; takings != pounds(recorded) || recorded != taken {
			t.Errorf("the takings are %s, the ledger has %d, and %d was taken", takings, recorded, taken)
		}

		owner.Press("Reports")
		owner.Press("Distributor’s return")
		rows := owner.Read(".return tbody tr")
		for _, want := range []string{
			"Fri 24 Jan 1 Adult " + returned("–", adult), // the show after midnight, less the ticket that was refunded
			"Child " + returned("–", child),
			"2 Adult " + returned("–", adult, adult),
			"Total " + returned("1", adult, child, adult, adult),
		} {
			if !slices.ContainsFunc(rows, func(row string) bool { return strings.HasSuffix(row, want) }) {
				t.Errorf("the return lacks %q:\n%s", want, strings.Join(rows, "\n"))
			}
		}
		o.Audit()
	})
}

const ownersPassword = "four quiet reels turning"

func setUp(owner testbrowser.Tab) {
	fill := func(pairs ...string) {
		for pair := range slices.Chunk(pairs, 2) {
			owner.Fill(pair[0], pair[1])
		}
	}
	fill("Your name", "The owner", "Email", "owner@example.com", "New password", ownersPassword, "The same again", ownersPassword)
	owner.Press("Save and sign in")
	owner.Press("Not now")
	fill("Name", "Bijou", "City", "Leeds", "Time zone", "Europe/London", "Currency", "GBP", "Price of a seat", "10")
	owner.Press("Add the cinema")
	fill("The plan as text", "A rrrrrr\nB rrrrrr\nC rrrrrr")
	owner.Press("Add the screen")

	owner.Press("Set-up")
	owner.Press("Screens")
	owner.Press("Add a screen")
	fill("The plan as text", "A rr.rrrr\nB rr.rrrr")
	owner.Press("Add the screen")
	owner.Press("Prices")
	owner.Type(`[name="ticket_types.2.name"]`, "child\t-50")
	owner.Type(`[name="tax"]`, "20")
	owner.Type(`[name="fee.amount"]`, "0.75")
	owner.Press("Save")
	owner.Press("Snacks")
	owner.Type(`[name="add_ons.1.name"]`, "popcorn\t4")
	owner.Press("Save")

	owner.Press("Programme")
	owner.Press("Add shows")
	fill("Film", "Harbour Lights", "Minutes", "100", "Day", "2031-01-24", "Times", "19:30, 00:15", "Repeat daily until", "2031-01-30")
	owner.Press("Add shows")
	owner.Says("14 shows")
}

// buyOnline buys two seats for Friday evening, and returns the code of one.
func buyOnline(buyer testbrowser.Tab) string {
	buyer.Click(".film h3")
	buyer.Click(".times li:first-child a")
	buyer.Click("[value=C3]")
	buyer.Click("[value=C4]")
	buyer.Press("Continue")
	buyer.Type("#email", "patron@example.com")
	buyer.Click(`[data-step="1"]`)
	buyer.Press("Pay " + pounds(2*adult+fee+popcorn))
	buyer.Click("[value=pay]")
	return strings.TrimPrefix(buyer.Read(".stub .code")[0], "Code ")
}

// sellAtTheCounter sells four seats for Friday's show after midnight, and refunds one.
func sellAtTheCounter(cashier testbrowser.Tab) {
	cashier.Press("Counter")
	cashier.Fill("Day", "2031-01-24")
	cashier.Press("Go")
	cashier.Press("00:15")
	cashier.Press("Best seats for 4")
	cashier.Click(".types:nth-of-type(3) [value=child] + span")
	cashier.Click(".types:nth-of-type(4) [value=complimentary] + span")
	cashier.Until(fmt.Sprintf(`document.querySelector("[name=total]").value == %d`, 2*adult+child))
	cashier.Press("Cash")
	cashier.Says("in cash")
	cashier.Press("Cancel and refund")
	for _, ticket := range []string{"2", "3", "4"} {
		cashier.Click(".check:nth-child(" + ticket + ") input")
		cashier.Has("#agreed")
	}
	cashier.Press("Cancel 1 ticket")
	cashier.Press("Paid back in cash")
}
