package unreserved_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/sell/messages"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testmail"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/email"
	"github.com/usher-cinema/usher/notify/webhook"
)

var (
	// placeName matches a place of the Studio or the Hall, and a ticket that is passed off as a seat.
	placeName = regexp.MustCompile(`(?i)PLACE(:|%3A)W?\d|ROW[AB]\d|seats?\W{1,3}ticket.\d|"seat":[^"]|"seat":"[^"]`)
	// ticketID is for forms and programs, and not for people to read.
	ticketID = regexp.MustCompile(`ticket-\d`)
	markup   = regexp.MustCompile(`(?s)<[^>]*>`)
	// fieldOfTicket is a form's field or a link's parameter, which has the one name for seats and tickets.
	fieldOfTicket = regexp.MustCompile(`seat=ticket-`)
)

// witness is given all that comes out of the site.
type witness struct {
	testing.TB
	sync.Mutex
	seen map[string]int
}

func (w *witness) check(kind, where, content string, forPeople bool) {
	w.Helper()
	w.Lock()
	defer w.Unlock()
	w.seen[kind]++
	found := placeName.FindString(fieldOfTicket.ReplaceAllString(content, ""))
	if found == "" && forPeople {
		found = ticketID.FindString(markup.ReplaceAllString(content, " "))
	}
	if found != "" {
		at := max(0, strings.Index(content, found))
		w.Errorf("%s %s has %q: %s", kind, where, found, content[max(0, at-80):min(len(content), at+80)])
	}
}

// RoundTrip checks each answer to a browser.
func (w *witness) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	response.Body = io.NopCloser(bytes.NewReader(body))
	kind, _, _ := strings.Cut(response.Header.Get("Content-Type"), ";")
	switch {
	case response.StatusCode >= http.StatusInternalServerError:
		w.Errorf("%s fails", r.URL)
	case kind == "application/pdf":
		read := exec.CommandContext(r.Context(), "pdftotext", "-", "-")
		read.Stdin = bytes.NewReader(body)
		w.check(kind, r.URL.String(), string(testkit.Get(read.Output())), true)
	case strings.HasPrefix(kind, "text/"), strings.HasSuffix(kind, "json"):
		w.check(kind, r.URL.String(), string(body), !strings.HasSuffix(kind, "json") && response.StatusCode != http.StatusSeeOther)
	}
	return response, err
}

// crawl follows every link from a page that the pattern matches, and its links in turn.
func crawl(page *testbrowser.Page, within *regexp.Regexp, visited map[string]bool) {
	for _, link := range page.Elements("a") {
		href, _ := testbrowser.Attribute(link, "href")
		address, _, _ := strings.Cut(page.Resolve(href), "#")
		path, _, _ := strings.Cut(address, "?")
		if within.MatchString(path) && !visited[path] {
			visited[path] = true
			crawl(page.Get(address), within, visited)
		}
	}
}

func TestNobodyIsShownASeat(t *testing.T) {
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("pdftotext is not installed: run make test")
	}
	w, inbox := &witness{TB: t, seen: map[string]int{}}, testmail.Start(t)
	endpoint := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		w.check("webhook", "", string(testkit.Get(io.ReadAll(r.Body))), false)
	}))
	t.Cleanup(endpoint.Close)
	hook := webhook.Config{URL: endpoint.URL, Secret: "whsec_" + base64.StdEncoding.EncodeToString(make([]byte, 24)), AllowPrivate: true}
	hook.Types = slices.Concat(webhook.Types())
	s := testsite.Setup{NoCinema: true, Online: true, Config: app.Config{Observers: map[string]notify.Observer{
		"email":   testkit.Get(email.New(email.Config{URL: inbox.URL, From: "tickets@example.com"})),
		"webhook": testkit.Get(webhook.New(hook)),
		"texts": notify.ObserverFunc(func(_ context.Context, n notify.Notice) error {
			if m := messages.ForSMS(n); m != nil {
				w.check("text", string(n.Event.Type), fmt.Sprint(m.Short, messages.Variables(n, m.Language)), true)
			}
			return nil
		}),
	}}}.One(t)
	l := setUp(s.App, `payments = ["pretend", "counter"]`)
	l.Must(l.Programme.DeleteShow(l.Context(), l.seated))
	buyer, manager := testbrowser.NewPlainVia(t, w), testbrowser.NewPlainVia(t, w)
	manager.Get(s.Link(s.Hire(staff.Owner), ""))

	// A buyer changes the number, pays, cancels one ticket and exchanges another.
	show := buyer.Get(s.URL+"/shows/"+l.open.String()).Says("Places left: 9", "₹100.00", "!Pick your seats")
	show.Press("Continue").Says("Choose at least one ticket")
	show.Press("Continue", "quantity:adult", "10").Says("no more than 9 places", "Join the waitlist")
	checkout := show.Press("Continue", "quantity:adult", "1").Follow("Change the number").Says("Places left: 9").
		Press("Continue", "quantity:child", "2", "wheelchairs", "1").Says("Ticket 3", "₹400.00")
	bought := checkout.Press("Pay", "email", "patron@example.com").Press("Pay").Says("You’re booked", "Unreserved", "Wheelchair space")
	l.Work()
	bought.Follow("Cancel this ticket only").Press("Cancel 1 ticket")
	l.Work()
	buyer.Get(bought.URL.String()+"/exchange/"+l.studio.String()).Press("Continue", "give", "ticket-3").Press("Exchange 1 ticket")
	l.Equal("left", []any{l.left(l.open), l.left(l.studio)}, []any{[2]int{9, 0}, [2]int{8, 1}})
	l.Work()

	// A cashier changes the number, sells, and lets one in. A manager blocks the rest, and a party waits for it.
	studio := s.URL + "/office/shows/" + l.studio.String()
	sold := manager.Get(studio+"/sell").Press("Continue", "quantity:child", "1").Press("Change the number").
		Press("Continue", "quantity:adult", "2").Says("₹500.00").Press("Cash").Follow("Print tickets").Says("Unreserved seating")
	code := regexp.MustCompile(`class="code">([^<]+)`).FindStringSubmatch(sold.Source)[1]
	manager.Get(s.URL+"/office/cinemas/"+l.Cinema.String()+"/door?show="+l.studio.String()).
		Press("Check", "code", code).Says("Ticket 1").Press("Undo the admission")
	sold.Follow("The booking").Follow("Exchange").Press("2:00 pm").Says("nothing to pay")
	manager.Get(studio).Press("Set", "places", "5").Says("0 of 9 places free")
	testbrowser.NewPlainVia(t, w).Get(s.URL+"/shows/"+l.studio.String()).Says("sold out, but for wheelchair spaces").
		Follow("Join the waitlist").Press("Join the waitlist", "email", "waiter@example.com").Says("!seat")
	manager.Get(studio).Says("!1 seat", "!2 seats").Press("Set", "places", "1")
	l.Work()
	manager.Get(studio+"/move").Press("Preview", "screen", "Hall", "seating", "unreserved").Says("places taken").Press("Move the show")
	l.Work()

	visited := map[string]bool{}
	crawl(bought, regexp.MustCompile(`/(tickets|shows|orders|films?)\b`), visited)
	pages := regexp.MustCompile(`/office/(shows|bookings|orders|reports)|/(today|door|scans|counter|find|activity)`)
	crawl(manager.Get(studio), pages, visited)
	crawl(manager.Get(s.URL+"/office/shows/"+l.open.String()), pages, visited)

	key := "Bearer " + testkit.Get(l.Keys.Create(l.Context(), "app", keys.Scope{}))
	get := func(path string) *testbrowser.Page {
		page := buyer.Send(http.MethodGet, s.URL+"/v1"+path, nil, "Authorization", key)
		l.Equal("the status of "+path, page.Status, http.StatusOK)
		return page
	}
	b := l.sell(l.open, 2)
	for _, path := range []string{"/tickets", "/tickets.pdf", "/show.ics", "/tickets/ticket-2/qr.png", "/refund-quote?tickets=ticket-1"} {
		get("/bookings/" + b.ID.String() + path)
	}
	for _, path := range []string{
		"/bookings?show=" + l.studio.String(), "/orders/" + b.ID.String(), "/shows/" + l.open.String() + "/seats", "/refunds",
		"/reports/bookings?from=2031-01-01&to=2031-01-31", "/reports/bookings.csv?from=2031-01-01&to=2031-01-31",
	} {
		get(path)
	}
	if answer := get("/bookings/" + b.ID.String()).Source; !strings.Contains(answer, `"seats":[],"tickets":["ticket-1","ticket-2"]`) {
		t.Error(answer)
	}

	for range 5 {
		mail := inbox.Next(t)
		w.check("mail", mail.Subject, mail.Subject+mail.Text+mail.HTML, true)
	}
	for _, kind := range []string{"text/html", "text/csv", "text/calendar", "application/pdf", "application/json", "webhook", "text"} {
		if w.seen[kind] == 0 {
			t.Errorf("no %s was seen, only %v", kind, w.seen)
		}
	}
	l.Audit()
}

func TestABuyerTakesUpALapsedHoldAndChangesAReservation(t *testing.T) {
	s := testsite.Setup{NoCinema: true}.One(t)
	l := setUp(s.App, `payments = ["counter"]`)
	show := s.Visit("/shows/" + l.studio.String())
	checkout := show.Press("Continue", "quantity:adult", "1", "quantity:child", "1")
	l.Wait(time.Hour)
	checkout.Press("Reserve", "email", "patron@example.com").Says("2 tickets went back on sale").
		Press("Hold the same tickets again").Says("₹300.00").
		Press("Reserve", "email", "patron@example.com").Says("We are keeping 2 tickets")
	show.Press("Continue", "quantity:adult", "3").Says("You have reserved 2 tickets", "You would have 3 tickets").
		Press("Change my tickets").Says("We are keeping 3 tickets", "₹600.00")
	l.Equal("left", l.left(l.studio), [2]int{6, 1})
}

func TestAManagerGivesAScreenACapacity(t *testing.T) {
	s := testsite.Setup{}.One(t)
	screens := s.Browser(s.Hire(staff.Manager)).Get(s.URL + "/office/cinemas/" + s.Cinema.String() + "/setup/screens")
	form := screens.Follow("Add an unreserved screen")
	form.Press("Add the screen", "capacity", "4o").Says("whole number")
	form.Press("Add the screen", "capacity", "30000").Says("at most 20000")
	studio := form.Press("Add the screen", "name", "Studio", "capacity", "40", "wheelchair_spaces", "2").
		Says("with 40 unreserved places").Follow("Studio")
	show := s.Import("", "city,cinema,screen,movie,start\nPune,Regal,Studio,Monsoon Café,2031-01-23 19:00\n")[0]
	s.Sell(show, &booking.Request{Count: 2})
	studio.Press("Save the screen", "capacity", "50").Says("is saved")
	s.Equal("left", lantern{App: s.App}.left(show), [2]int{48, 2})
	studio.Press("Save the screen", "wheelchair_spaces", "0").Says("Still on an old plan")
	studio.Follow("Give it a seat plan instead").Press("Save the screen").Says("is saved", "Make it unreserved")
}

func TestQuantitiesStepAndPlacesCountDownInChromium(t *testing.T) {
	s := testsite.Setup{NoCinema: true, Online: true}.One(t)
	l := setUp(s.App, `payments = ["pretend"]`)
	tab := testbrowser.Start(t).Open(t, s.URL+"/shows/"+l.studio.String())
	tab.Accessible()
	l.sell(l.studio, 2)
	tab.Says("Places left: 7")
	tab.Click(`[aria-label="More: Child"]`)
	tab.Click(`[aria-label="More: Child"]`)
	tab.Click("main form .primary")
	tab.Says("Pay ₹200.00")
}
