package shop_test

import (
	"net/url"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/cinema/reports"
	"github.com/usher-cinema/usher/internal/cinema/till"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

// What the day's things cost, in paise. A fifth of a ticket's price is tax.
const (
	regularSeat, premiumSeat = 200_00, 350_00
	popcorn, cola, beer      = 100_00, 50_00, 220_00
	cardWorth, splitInCash   = 500_00, 150_00
)

const barAndGiftTerms = `
tax = 25
add_ons = [{ name = "Popcorn", price = "100" }, { name = "Cola", price = "50" }, { name = "Beer", price = "220", counter_only = true }]
refunds = [{ before = "24h", percent = 100 }]
gift_cards = ["500", "1000"]
payments = ["pretend"]
`

func TestADayOfOrdersAddsUpInChromium(t *testing.T) {
	chromium := testbrowser.Start(t)
	testdb.Each(t, func(t *testing.T, database string) {
		f := emptyShop(t, database)
		f.Regal(barAndGiftTerms)
		phone := chromium.Open(t, f.PublicURL+"/gift-cards", testbrowser.Phone)
		code := f.buyAGiftCard(phone)
		f.buyTwoShows(phone, code)
		f.exchangeOneAndCancelTheOther(phone)
		cashier := f.Hire(staff.Cashier, f.Cinema)
		sellDrinks(chromium.Open(t, f.Link(cashier, "/office/cinemas/"+f.Cinema.String()+"/counter")))
		f.Work()

		const (
			basket     = 2*regularSeat + popcorn + premiumSeat
			difference = 2 * (premiumSeat - regularSeat)
			// A refund goes back to a gift card first.
			spent = cardWorth - premiumSeat
			cash  = cola + splitInCash
			card  = 2*beer - splitInCash
		)
		phone.Press("Gift cards")
		phone.Fill("Gift card code", code)
		phone.Press("Check")
		phone.Says("This card has " + f.Show(f.Evening).Cinema.FormatMoney(cardWorth-spent) + " left")
		phone.Accessible()

		cinema := f.Show(f.Evening).Cinema
		takings := testkit.Get(f.Reports.Takings(f.Context(), access.Program(), reports.Query{}))
		byTender := map[string]int64{}
		for _, row := range takings.Items {
			if row.IsMoney() {
				byTender[row.Method] += row.Total
			}
		}
		f.Equal("the takings", byTender, map[string]int64{"pretend": cardWorth + (basket - cardWorth) + difference, "cash": cash, "card": card})
		total := takings.Totals[0]
		f.Equal("gift cards sold and spent", [2]int64{total.GiftCardsSold, total.GiftCardsSpent}, [2]int64{cardWorth, spent})
		f.Equal("the sales", total.Gross(), int64(2*premiumSeat+popcorn+cola+2*beer))

		drawers := testkit.Get(f.Till.CashUp(f.Context(), cinema, cinema.BusinessDay(f.Now())))
		if len(drawers) != 1 || drawers[0].Staff != cashier.ID {
			t.Fatalf("got the drawers %+v", drawers)
		}
		f.Equal("the cash-up", drawers[0].Flows, []till.Flow{{Tender: "cash", Taken: cash}, {Tender: "card", Taken: card}})

		showDay := testkit.Get(reports.ParseQuery(url.Values{"from": {"2031-01-23"}}))
		film := testkit.Get(f.Reports.Distributor(f.Context(), access.Program(), showDay)).Totals[0]
		f.Equal("the distributor's admissions, gross and tax",
			[3]int64{film.Admissions, film.Gross, film.Tax}, [3]int64{2, 2 * premiumSeat, 2 * premiumSeat / 5})
		f.Audit()
	})
}

// payOnline presses a button that leads to the provider, and pays there.
func (f *fixture) payOnline(tab testbrowser.Tab, button string) {
	f.Clock.Advance(time.Second) // the provider is asked about an order once a second
	tab.Press(button)
	tab.Click("[value=pay]")
}

func (f *fixture) buyAGiftCard(tab testbrowser.Tab) (code string) {
	tab.Press("Buy one")
	tab.Fill("Message", "For a rainy day")
	tab.Accessible()
	tab.Press("Continue")
	tab.Fill("Email", "patron@example.com")
	f.payOnline(tab, "Pay ₹500.00")
	return tab.Read(".card-code")[0]
}

func (f *fixture) buyTwoShows(tab testbrowser.Tab, code string) {
	tab.Do(chromedp.Navigate(f.seatsURL() + "?seat=A3&seat=A4"))
	tab.Press("Continue")
	tab.Click(`[aria-label="More: Popcorn"]`)
	tab.Says("Pay ₹500.00")
	tab.Press("Add another show")
	tab.Do(chromedp.Navigate(f.PublicURL + "/shows/" + f.Matinee.String() + "?seat=B3"))
	tab.Press("Continue")
	tab.Press("Go to the basket")
	tab.Fill("Email", "patron@example.com")
	tab.Click(".gift summary")
	tab.Type("#gift-card", code+kb.Enter)
	tab.Says("Left to pay")
	tab.Accessible()
	f.payOnline(tab, "Pay ₹350.00")
	tab.Says("Your order is confirmed")
	tab.Accessible()
}

func (f *fixture) exchangeOneAndCancelTheOther(tab testbrowser.Tab) {
	tab.Click(`section[aria-label$="A3, A4"] [href$="/exchange"]`)
	tab.Says("Or another show")
	tab.Accessible()
	tab.Press("Other seats at this show")
	tab.Click(seat("B5"))
	tab.Click(seat("B6"))
	tab.Says("2 seats")
	tab.Accessible()
	tab.Press("Continue")
	tab.Says("You pay ₹300.00 more")
	tab.Accessible()
	tab.Press("Continue to payment")
	f.payOnline(tab, "Pay ₹300.00")
	tab.Says("You’re booked")
	tab.Press("See the whole order")
	tab.Press("Cancel the show of Thu 23 Jan, 2:00")
	tab.Press("Cancel 1 ticket")
	tab.Says("₹350.00 has gone back onto the gift card")
}

func sellDrinks(tab testbrowser.Tab) {
	tab.Click("[value=Cola]")
	tab.Says("To pay")
	tab.Press("Cash")
	tab.Says("Sold 1 × Cola")
	tab.Click("[name=more][value=Beer]")
	tab.Says("1 × Beer")
	tab.Click("[name=more][value=Beer]")
	tab.Says("2 × Beer")
	tab.Type("#given", "150")
	tab.Press("Cash")
	tab.Says("₹290.00")
	tab.Accessible()
	tab.Press("Card")
	tab.Says("Sold")
}
