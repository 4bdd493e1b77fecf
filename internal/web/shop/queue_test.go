package shop_test

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
	"github.com/usher-cinema/usher/internal/web/routes"
)

// The clock starts half an hour before noon.
const (
	atNoon    = "on_sale = \"2031-01-20 12:00\"\n"
	withRoom  = "waiting_room = true\n"
	untilNoon = 30 * time.Minute
)

func (f *fixture) release(keys string) { f.Import("[[movie]]\ntitle = \"Monsoon Café\"\n"+keys, "") }

func (f *fixture) tick(after time.Duration) {
	f.Helper()
	f.Clock.Advance(after)
	if err := f.WaitingRoom.Tick(f.Context()); err != nil {
		f.Fatal(err)
	}
}

// holdEverything leaves the queue nothing but a hold that may lapse.
func (f *fixture) holdEverything() {
	for _, row := range []string{"A", "B", "C"} {
		var seats []string
		for number := range 8 {
			seats = append(seats, row+strconv.Itoa(number+1))
		}
		f.take(f.Evening, seats...)
	}
}

func (f *fixture) payForEverything() {
	f.Helper()
	for _, b := range f.bookings(3) {
		f.Confirm(b)
	}
}

func (f *fixture) openRoom() {
	f.Helper()
	if _, err := f.WaitingRoom.Switch(f.Context(), access.Program(), f.Evening, catalog.RoomOn); err != nil {
		f.Fatal(err)
	}
}

// refreshed goes where the page sends a browser without scripts, and fails the test unless that is after so many seconds.
func refreshed(t *testing.T, p *testbrowser.Page, seconds string) *testbrowser.Page {
	t.Helper()
	_, rest, _ := strings.Cut(p.Source, `<noscript><meta http-equiv="refresh" content="`+seconds+"; url=")
	target, _, found := strings.Cut(rest, `"`)
	if !found {
		t.Fatalf("%s does not refresh after %s seconds:\n%s", p.URL, seconds, p.Source)
	}
	return p.Get(p.Resolve(target))
}

func TestTheCountdownGivesWayToTheSeats(t *testing.T) {
	f := newRegal(t)
	f.release(atNoon)
	f.Visit("/").Follow("Monsoon Café").Says("On sale 20 Jan")
	countdown := f.seatPage().Says("Monday 20 January 2031 at 12:00 pm", "00 hours 30 minutes 00 seconds", "!Join the queue")
	countdown.Send(http.MethodPost, f.seatsURL(), url.Values{"party": {"2"}}).Says("Tickets go on sale")
	f.bookings(0)
	f.Clock.Advance(untilNoon)
	refreshed(t, countdown, "61").Press("Continue", pick("A3")...).Says("Your order")
}

func TestAPlaceOutlastsReloadsAndARestartWithoutScripts(t *testing.T) {
	testdb.Each(t, func(t *testing.T, database string) {
		f := regal(t, database)
		f.holdEverything()
		f.release(withRoom)
		f.seatPage().Press("Join the queue").Says("queue 1", "paying for the last 22 seats")
		door := f.seatPage().Says("There is a queue")
		door.Press("Join the queue").Says("queue 2")
		door.Press("Join the queue").Says("queue 2")
		f.start()
		page := refreshed(t, door.Get(f.seatsURL()).Says("queue 2"), "3").Says("queue 2")
		f.tick(5 * time.Minute)
		seats := refreshed(t, page, "3").Says("It is your turn, until 11:45 am")
		seats.Press("Continue", pick("A3")...).Press("Pay", "email", "patron@example.com").Press("Pay").Says("You’re booked")
		f.tick(10 * time.Minute)
		seats.Get(f.seatsURL()).Says("There is a queue for more seats").Press("Join the queue").Says("Choose your seats")
	})
}

func TestNoRouteOfTheShopGetsRoundTheRoom(t *testing.T) {
	f := newRegal(t)
	lapsed := f.checkout("C5").Get(f.PublicURL + f.Tickets.Path(f.bookings(1)[0].ID))
	f.Clock.Advance(5 * time.Minute)
	lapsed = lapsed.Get(lapsed.URL.String())
	picking, best, holder := f.seatPage(), f.seatPage(), f.checkout("A1", "A2")
	waitlist := f.Visit("/shows/" + f.Evening.String() + "/waitlist")
	f.openRoom()
	for i := range 15 {
		if _, err := f.WaitingRoom.Join(t.Context(), access.Program().For(strconv.Itoa(i)), f.Evening); err != nil {
			t.Fatal(err)
		}
	}

	// Those who were choosing as the room opened are put in the queue, where 10 have been admitted.
	picking.Press("Continue", pick("B3")...).Says("Your place in the queue 6")
	best.Press("Best seats for 2").Says("Your place in the queue 7")
	lapsed.Send(http.MethodPost, lapsed.URL.String()+"/again", nil).Says("Your place in the queue 8")
	waitlist.Press("Join the waitlist", "party", "4", "email", "patron@example.com").Says("There is a queue")
	picking.Get(f.seatsURL() + "?seat=B3").Says("Your place in the queue 6")
	holder.Get(f.seatsURL()).Press("Continue", pick("A1", "A2", "A3")...).Says("but no more")
	holder.Press("Pay", "email", "stranger@example.com").Press("Pay").Says("You’re booked")
	f.bookings(2)
}

func TestThoseWaitingAreOfferedTheWaitlistWhenTheShowSellsOut(t *testing.T) {
	f := newRegal(t)
	f.holdEverything()
	f.release(withRoom)
	page := f.seatPage().Press("Join the queue")
	f.payForEverything()
	f.tick(0)
	refreshed(t, page, "3").Says("has sold out").Follow("Join the waitlist").
		Press("Join the waitlist", "email", "patron@example.com").Says("You are number 1 on the waitlist")
}

func TestTheQueuesPagesTouchNoDatabase(t *testing.T) {
	f := newRegal(t)
	f.holdEverything()
	f.release(withRoom)
	tapped, db := testapp.OpenTapped(t, f.Location, f.Clock, f.Config)
	f.Mux.Store(routes.All(tapped.App))
	page := f.seatPage().Press("Join the queue")
	db.Tap(func(call testengine.Call, proceed func() error) error {
		t.Errorf("the database got a %s", call.Kind)
		return proceed()
	})
	defer db.Tap(nil)
	refreshed(t, page, "3").Says("Your place in the queue 1")
	if state := page.Get(page.URL.String() + "/state").Source; !strings.Contains(state, `"position":"1"`) {
		t.Errorf("the state is %s", state)
	}
}

func queueForAPremiere(t *testing.T, chromium testbrowser.Chromium) {
	f := regal(t, testdb.SQLite(t))
	f.release(atNoon + withRoom)
	f.Clock.Advance(untilNoon - time.Second)
	tab := chromium.Open(t, f.seatsURL(), testbrowser.Phone)
	tab.Says("Tickets go on sale")
	tab.Click("#join")
	tab.Says("You are in the draw")
	tab.Accessible()
	f.release("on_sale = \"2031-01-20 12:10\"\n" + withRoom)
	f.tick(0)
	tab.SkipWaits()
	tab.Says("at 12:10 pm")

	f.Clock.Advance(10*time.Minute + time.Second)
	f.holdEverything()
	f.tick(0)
	tab.SkipWaits()
	tab.Says("Your place in the queue")
	tab.Accessible()
	tab.Do(chromedp.Reload())
	tab.Says("paying for the last 22 seats")

	f.start()
	f.Clock.Advance(5 * time.Minute)
	f.tick(0)
	tab.SkipWaits()
	tab.Says("It is your turn")
	tab.Click(seat("B3"))
	tab.Click(continueButton)
	tab.Type("#email", "patron@example.com")
	tab.Click("#pay")
	tab.Click("[value=pay]")
	tab.Says("You’re booked")
	f.bookings(4)
}

func waitForASaleToOpen(t *testing.T, chromium testbrowser.Chromium) {
	f := regal(t, testdb.SQLite(t))
	f.release(atNoon)
	tab := chromium.Open(t, f.seatsURL())
	tab.Until(`document.querySelectorAll(".dials b")[2].textContent === "29"`)
	tab.Accessible()
	f.release(`on_sale = "2031-01-20 11:45"`)
	tab.SkipWaits()
	tab.Says("at 11:45 am")
	f.Clock.Advance(15*time.Minute - time.Second)
	tab.Do(chromedp.Reload())
	f.Clock.Advance(time.Second)
	tab.Has(seat("B3"))
}
