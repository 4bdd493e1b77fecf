package cinemas_test

import (
	"fmt"
	"net/url"
	"path"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

// The arthouse's prices, in cents.
const (
	adult, concession, friendsTicket = 11_00, 8_50, 7_70
	friends, fiveFilms, hire         = 40_00, 35_00, 300_00
)

const schoolsFilm = "Owls of the North"

type arthouse struct{ *cinema }

func TestAnArthouseSellsToMembersStrangersAndASchool(t *testing.T) {
	t.Parallel()
	a := arthouse{install(t, testdb.EmptyPostgres(t), "EUR")}
	a.setUp()
	a.goLive()
	hiddenShow, schoolsTicket := a.hireToTheSchool()
	a.sellToAFriend()
	a.findTheFriendAtTheCounter()
	a.useUpAPass()
	stranger := a.visit()
	a.lookForTheSchoolsShow(stranger, hiddenShow)
	concessionTicket := a.sellToAStranger(stranger)

	const online = friends + friendsTicket + fiveFilms + adult + concession
	a.Equal("what Stripe has", a.provider.Totals().Received, online)
	a.Equal("the takings while the school owes", a.takings(), a.money(online))

	a.openTheDoor(time.Date(2031, time.January, 23, 9, 50, 0, 0, time.UTC))
	a.scan(schoolsTicket, "Come in", "1 guest in so far")
	a.fill("Further guests", "44")
	a.owner.Press("Let the party in")
	a.owner.Says("45 guests in so far")
	a.Clock.Advance(7 * time.Hour)
	a.scan(concessionTicket, "Come in", "Ask for proof: Concession")

	a.owner.Press("Invoices")
	a.owner.Press("Hill School")
	a.owner.Press("Now paid")
	a.Equal("the takings", a.takings(), a.money(online+hire))
	a.Audit()
}

func (a arthouse) setUp() {
	a.fill("Name", "Lantern", "City", "Galway", "Time zone", "Europe/Dublin", "Currency", "EUR", "Price of a seat", "11")
	a.owner.Press("Add the cinema")
	a.owner.Press("No seat numbers?")
	a.fill("Name", "Studio", "Capacity", "60", "Wheelchair spaces", "2")
	a.owner.Press("Add the screen")
	a.owner.Says("with 60 unreserved places")

	a.owner.Press("Memberships")
	a.fillRow("memberships.1", "name", "Friends", "price", "40", "days", "365")
	a.fillRow("memberships.2", "name", "Five films", "price", "35", "days", "90", "tickets", "5")
	a.save()

	a.owner.Press("Prices")
	a.fillRow("ticket_types.2", "name", "concession", "price", "8.50")
	a.owner.Click(`[name="ticket_types.2.proof"]`)
	a.fillRow("ticket_types.3", "name", "friend", "percent", "-30", "requires", "Friends")
	a.fillRow("ticket_types.4", "name", "pass", "price", "0", "requires", "Five films")
	a.fill("Tax included in tickets", "9")
	a.save()

	a.addShows(film, "17:00, 20:00")
}

func (a arthouse) goLive() {
	a.owner.Press("Going live")
	a.owner.Click(`details:has([action$="/stripe"]) summary`)
	a.fill("Secret key", fakepay.StripeKey)
	a.owner.Press("Try and save Stripe")
	a.confirm()
	a.owner.Says("Stripe works, and is saved")

	server := testkit.Get(url.Parse(a.inbox.URL))
	a.fill("SMTP server", server.Hostname(), "Port", server.Port(), "Sender’s address", "tickets@example.com", "Send a trial", ownersEmail)
	a.owner.Press("Send a trial and save")
	a.owner.Says("The mail server took a trial message")
}

// hireToTheSchool returns the show's id, and the code of a ticket that the school is mailed.
func (a arthouse) hireToTheSchool() (show, code string) {
	const teacher = "teacher@example.com"
	a.addShows(schoolsFilm, "10:00", "Who can buy", "Only at the counter")
	a.owner.Press("10:00")
	show = path.Base(testbrowser.Run(a.owner, chromedp.Evaluate[string]("location.pathname")))
	a.owner.Press("Hire out")
	a.fill("Agreed price", "300", "Name", "Hill School", "Email", teacher)
	a.owner.Press("Hold the room")
	a.owner.Says("A hire of the whole room: 62 tickets")
	a.owner.Press("Invoice")
	a.owner.Says("€300.00 is on invoice")
	return show, ticketCodes(a.chromium.Open(a.TB, a.mailed(teacher, `http://\S+/tickets/\S+`)))[0]
}

// signIn starts at the form that asks for an address.
func (a arthouse) signIn(buyer testbrowser.Tab, address string) {
	buyer.Says("Sign in to go on")
	buyer.Fill("Email", address)
	buyer.Press("Email me")
	buyer.Fill("Code", a.mailed(address, `(?m)^[\d ]{8,9}$`))
	buyer.Press("Sign in")
}

// join has a new visitor sign in and buy a membership.
func (a arthouse) join(address, membership string, price int64) testbrowser.Tab {
	buyer := a.visit()
	buyer.Press("Memberships and passes")
	buyer.Press("Sign in to buy " + membership)
	a.signIn(buyer, address)
	buyer.Press("Buy " + membership)
	a.pay(buyer, price)
	buyer.Says("Your order is confirmed")
	return buyer
}

// wantOffers checks the ticket types on a show's page.
func (a arthouse) wantOffers(buyer testbrowser.Tab, more ...string) {
	a.Helper()
	want := append([]string{"Adult €11.00", "Concession €8.50, with proof"}, more...)
	a.Equal("the tickets on offer", buyer.Read(`label[for^=quantity]`), want)
}

func (a arthouse) sellToAFriend() {
	const address = "friend@example.com"
	a.join(address, "Friends", friends)

	a.Clock.Advance(time.Minute) // an address gets one code a minute
	phone := a.visit(testbrowser.Phone)
	a.chooseShow(phone, "17:00")
	phone.Press("Sign in for your prices")
	a.signIn(phone, address)
	a.wantOffers(phone, "Friend €7.70")
	phone.Click(`[aria-label="More: Friend"]`)
	phone.Press("Continue")
	a.pay(phone, friendsTicket)
	a.Equal("the friend's ticket", phone.Read(".stub dd"), "[Unreserved Friend]")
}

// findTheFriendAtTheCounter checks that their price appears without a reload, and sells nothing.
func (a arthouse) findTheFriendAtTheCounter() {
	a.owner.Press("Programme")
	a.owner.Press("20:00")
	a.owner.Press("Sell")
	a.owner.Click(`[aria-label="Tickets for 1"]`)
	a.owner.Type("#card", "friend@example.com\r")
	a.owner.Says("Friend €7.70")
	a.owner.Press("Change the number")
}

func (a arthouse) useUpAPass() {
	holder := a.join("holder@example.com", "Five films", fiveFilms)
	ask := func(tickets int) {
		holder.Fill("Pass", strconv.Itoa(tickets))
		holder.Press("Continue")
	}
	take := func(tickets int) {
		ask(tickets)
		holder.Press("Get my tickets")
		a.Equal("the tickets on the pass", len(holder.Read(".stub")), tickets)
	}
	a.chooseShow(holder, "17:00")
	a.wantOffers(holder, "Pass €0.00")
	take(3)

	a.chooseShow(holder, "20:00")
	ask(3)
	holder.Says("Five films has only 2 tickets left")
	take(2)

	a.chooseShow(holder, "20:00")
	ask(1)
	holder.Says("Five films has no tickets left")
	holder.Says("Places left: 58")
}

func (a arthouse) lookForTheSchoolsShow(stranger testbrowser.Tab, show string) {
	a.Equal("the films on the front page", stranger.Read(".film h3"), []string{film})
	stranger.Fill("Film title", schoolsFilm)
	stranger.Press("Search")
	stranger.Says("No film on sale has that in its title")
	stranger.Do(chromedp.Navigate(a.URL + "/shows/" + show))
	stranger.Says("Nothing showing here")
	sitemap := a.Visit("/sitemap.xml").Source
	a.Equal("the films in the sitemap", strings.Count(sitemap, "/films/"), 1)
	a.Equal("the show is in the sitemap", strings.Contains(sitemap, show), false)
}

// sellToAStranger returns the code of a concession.
func (a arthouse) sellToAStranger(stranger testbrowser.Tab) string {
	a.chooseShow(stranger, "17:00")
	stranger.Says("Places left: 56")
	a.wantOffers(stranger)
	// A member who has signed out may still have a page with these fields.
	for kind, membership := range map[string]string{"friend": "Friends", "pass": "Five films"} {
		stranger.Until(fmt.Sprintf(`Object.assign(document.querySelector("#quantity0"), {name: "quantity:%s", value: 1})`, kind))
		stranger.Press("Continue")
		stranger.Says("need the membership " + membership)
	}

	stranger.Fill("Adult", "1")
	stranger.Fill("Concession", "1")
	stranger.Press("Continue")
	stranger.Fill("Email", "stranger@example.com")
	a.pay(stranger, adult+concession)
	a.Equal("the stranger's tickets", stranger.Read(".stub dd"), "[Unreserved Adult Unreserved Concession]")
	return ticketCodes(stranger)[1]
}
