package shows_test

import (
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
)

// cinema is the Regal with a small second screen, and a show after midnight.
type cinema struct {
	*testsite.Site
	show, today string
}

func open(t *testing.T, db string) cinema {
	c := cinema{Site: testsite.Setup{Settings: "[[cinema.screen]]\nname = \"2\"\nplan = \"X rrr.rr\""}.Open(t, db)}
	c.Import("", "city,cinema,screen,movie,start,minutes\nPune,Regal,2,Night Owls,2031-01-24 00:30,90")
	c.show, c.today = "/office/shows/"+c.Evening.String(), "/office/cinemas/"+c.Cinema.String()+"/today"
	return c
}

func (c cinema) buy(name, seats string) booking.ID {
	c.Helper()
	return c.Sell(c.Evening, &booking.Request{Seats: strings.Fields(seats), Name: &name}).ID
}

func TestACashierSeesTheBusinessDayAndBlocksSeats(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		c := open(t, db)
		c.buy("<b>Patron</b>", "A1 A2")
		cashier := c.Browser(c.Hire(staff.Cashier))
		cashier.Get(c.URL+c.today).Says("Today, Monday 20 January", "no show on this day", "!Add some")
		day := cashier.Get(c.URL+c.today+"?day=2031-01-23").Says("2 of 24 sold", "Night Owls")
		day.Follow("The day after").Says("Friday 24 January 2031", "!Night Owls")

		page := cashier.Get(c.URL+c.show).Says("<b>Patron</b>", "A1, A2", "0 blocked", "!Cancel show", "!Take out of use", "!Always on")
		page.Press("Block").Says("Pick some seats")
		page.Press("Block", "seat", "A2", "seat", "A3").Says("Held or sold, and so not blocked: A2").
			Press("Block", "seat", "A3", "seat", "A4").Says("Blocked A3, A4", "2 blocked").
			Press("Unblock", "seat", "A3").Says("1 blocked")
		for _, path := range []string{"/move", "/cancel", "/out-of-use", "/back-in-use", "/waiting-room"} {
			if status := cashier.Send(http.MethodPost, c.URL+c.show+path, url.Values{}).Status; status != http.StatusForbidden {
				t.Errorf("a cashier gets %d from %s", status, path)
			}
		}
	})
}

func TestAManagerMovesAShowOnlyAsItWasPreviewed(t *testing.T) {
	c := open(t, filepath.Join(t.TempDir(), "usher.db"))
	moved, unseated := c.buy("Premium patron", "B1 B2"), c.buy("Wheelchair patron", "C1")
	form := c.Browser(c.Hire(staff.Manager)).Get(c.URL + c.show).Follow("Move")
	form.Press("Preview").Says("would change nothing")
	form.Press("Preview", "start", "2031-01-23T15:00").Says("overlaps", "!Move the show")
	preview := form.Press("Preview", "screen", "2", "start", "2031-01-23T20:00").
		Says("Lower class", "Does not fit: ₹200.00 back", "Cannot be told", "The time changes")
	preview.Press("Move the show").Says("Not everybody fits")
	c.buy("Late patron", "A3 A4 A5 A6")
	preview.Press("Move the show", "cancel_unseated", "on").Says("no longer do what the preview showed", "Late patron", "refund ₹1,000.00").
		Press("Move the show", "cancel_unseated", "on").Says("to Screen 2, Thu 23 Jan, 8:00 pm. 1 booking moved. 2 bookings did not fit")

	buyer := testbrowser.NewPlain(t)
	buyer.Get(c.Tickets.Link(moved)).Says("had to move this booking", "Screen 2", "Cancel before Thu 23 Jan, 8:00 pm for a full refund")
	buyer.Get(c.Tickets.Link(unseated)).Says("can no longer seat you", "₹200.00")
	c.Audit()
}

func TestAManagerDealsWithBrokenSeatsTheQueueAndACancellation(t *testing.T) {
	c := open(t, filepath.Join(t.TempDir(), "usher.db"))
	c.buy("Patron", "A3 A4")
	manager := c.Browser(c.Hire(staff.Manager))
	manager.Get(c.URL+c.show+"/out-of-use?seat=Z9").Says("no seat", "!Nothing has changed yet")
	page := manager.Get(c.URL+c.show+"/out-of-use?seat=A3").Follow("At every coming show").Says("At 1 other show nobody has these seats").
		Press("Take out of use").Says("1 booking moved", "A3: blocked at every coming show", "1 blocked").
		Press("Put back A3").Says("0 blocked", "No seat is").
		Press("Always on").Says("The public must queue")
	progress := page.Follow("Cancel show").Says("1 paid booking with 2 tickets, worth ₹400.00").Press("Cancel the show").Says("is cancelling and refunding")
	c.Work()
	progress.Follow("Look again").Says("Every booking is cancelled", "See the refunds due").Follow("Back to the show").Says("This show is cancelled", "!Unblock")
	c.Audit()
}

func TestTheMapIsLiveAndLeadsToThePreviewInChromium(t *testing.T) {
	c := open(t, filepath.Join(t.TempDir(), "usher.db"))
	c.Clock.Advance(72 * time.Hour)
	tab := testbrowser.Start(t).Open(t, c.Link(c.Hire(staff.Manager), c.today), testbrowser.Dark)
	tab.Accessible()
	tab.Click(`.film[href="` + c.show + `"]`)
	tab.Has(".connection.live")
	c.buy("Patron", "A3 A4")
	tab.Click(`[value=A3][data-status=booked]`)
	tab.Accessible()
	tab.Click("[formmethod=get]")
	tab.Click("figure:first-child .moves")
	tab.Has("figure:last-child .moves.lit")
	tab.Accessible()
	tab.Click("#apply button")
	tab.Has(`[value=A3][data-blocked]`)
}
