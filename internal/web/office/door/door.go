// Package door is the page on which staff admit people, and the log of its scans.
package door

import (
	"embed"
	"net/url"
	"strconv"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	doors "github.com/usher-cinema/usher/internal/cinema/door"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
)

const scansToAPage = 100

//go:embed pages
var templates embed.FS

var doorPage, scansPage = office.NewPage(templates, "pages/door.html"), office.NewPage(templates, "pages/scans.html")

var verdicts = map[booking.Verdict]i18n.Text{
	booking.Admitted:        i18n.Message("Come in"),
	booking.AlreadyIn:       i18n.Message("Already in"),
	booking.WrongShow:       i18n.Message("Wrong show"),
	booking.TicketCancelled: i18n.Message("Cancelled"),
	booking.NoTicket:        i18n.Message("Not a ticket"),
	booking.AdmissionUndone: i18n.Message("Undone"),
	booking.TooEarly:        i18n.Message("Too early"),
	booking.ShowEnded:       i18n.Message("Too late"),
	booking.TestTicket:      i18n.Message("Test ticket"),
}

type door struct{ *app.App }

// Routes lists the door's pages.
func Routes(a *app.App) []office.Route {
	s := door{a}
	return []office.Route{
		{Pattern: "GET /office/cinemas/{cinema}/door", Role: staff.Door, Menu: "Door", Handle: s.open},
		{Pattern: "POST /office/cinemas/{cinema}/door", Role: staff.Door, Unlogged: true, Handle: s.scan},
		{Pattern: "GET /office/cinemas/{cinema}/door/scans", Role: staff.Door, Handle: s.scans},
		{Pattern: "POST /office/bookings/{booking}/undo-admission", Role: staff.Door, Action: "Undo an admission", Handle: s.undo},
	}
}

func doorPath(cinema *catalog.Cinema) string { return office.CinemaPath(cinema.ID) + "/door" }

type doorView struct {
	Cinema *catalog.Cinema
	Path   string
	Shows  []catalog.Listing
	// Show is zero while the door leads to all screens.
	Show  catalog.ID
	Entry *booking.Entry
	// Code is the one that was just scanned.
	Code string
}

func (v doorView) Verdict() i18n.Text { return verdicts[v.Entry.ExactVerdict()] }

func (s door) open(c *office.Call) error { return s.render(c, nil) }

func (s door) render(c *office.Call, entry *booking.Entry) (err error) {
	view := doorView{Cinema: c.Cinema, Path: doorPath(c.Cinema), Show: chosenShow(c), Entry: entry, Code: c.PostFormValue("code")}
	view.Shows, err = s.Search.Day(c.Context(), c.Cinema, c.Cinema.BusinessDay(s.Now()))
	if err != nil {
		return err
	}
	// A link may name a show of another day.
	if show, err := s.Search.Listing(c.Context(), view.Show); err == nil && show.CinemaID == c.Cinema.ID &&
		!c.Cinema.BusinessDay(show.StartsAt).Equal(c.Cinema.BusinessDay(s.Now())) {
		view.Shows = append(view.Shows, show)
	}
	c.AllowBlobWorkers()
	return c.Page(doorPage, view)
}

func chosenShow(c *office.Call) catalog.ID {
	id, _ := catalog.ParseID(c.FormValue("show")) // zero where none is chosen
	return id
}

func (s door) scan(c *office.Call) error {
	scan := booking.Scan{Code: c.PostFormValue("code"), Show: chosenShow(c)}
	scan.Guests, _ = strconv.Atoi(c.PostFormValue("guests")) // zero for an ordinary scan
	entry, err := s.Door.In(c.Language).Scan(c.Context(), c.Caller(), c.Cinema.ID, scan)
	if err != nil {
		return err
	}
	return s.render(c, &entry)
}

func (s door) undo(c *office.Call) error {
	seat := c.PostFormValue("seat")
	if _, err := s.Door.Undo(c.Context(), c.Caller(), c.Booking, seat); err != nil {
		return err
	}
	back := office.BookingPath(c.Booking)
	if c.PostForm.Has("show") || !c.Member.Is(staff.Cashier) {
		back = doorPath(c.Cinema) + "?" + url.Values{"show": {c.PostFormValue("show")}}.Encode()
	}
	if display.Unreserved(seat) {
		return c.Done(back, "%s of booking %s is unused again|Ticket 1", display.SeatName(seat), c.Booking)
	}
	return c.Done(back, "The ticket for %s of booking %s is unused again", seat, c.Booking)
}

func (s door) scans(c *office.Call) (err error) {
	view := struct {
		Cinema   *catalog.Cinema
		Scans    []doors.ScanRecord
		Names    map[catalog.ID]string
		Verdicts map[booking.Verdict]i18n.Text
		// Earlier is where the next page begins, if there may be one.
		Earlier int64
	}{Cinema: c.Cinema, Verdicts: verdicts}
	before := s.Now().Add(time.Hour)
	if micros, err := strconv.ParseInt(c.FormValue("before"), 10, 64); err == nil {
		before = time.UnixMicro(micros)
	}
	view.Scans, err = s.Door.Scans(c.Context(), c.Cinema.ID, before, scansToAPage)
	if err != nil {
		return err
	}
	if len(view.Scans) == scansToAPage {
		view.Earlier = view.Scans[scansToAPage-1].At.UnixMicro()
	}
	view.Names, err = s.Staff.Names(c.Context())
	if err != nil {
		return err
	}
	return c.Page(scansPage, view)
}
