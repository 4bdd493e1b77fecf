// Package shows is the office's pages for a day's shows and for each of them: its seats, moving it and cancelling it.
package shows

import (
	"embed"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

//go:embed pages
var templates embed.FS

var newPage = office.Pages(templates)

type pages struct{ *app.App }

// Routes lists the pages.
func Routes(a *app.App) []office.Route {
	p := pages{a}
	return []office.Route{
		{Pattern: "GET /office/cinemas/{cinema}/today", Role: staff.Cashier, Menu: "Today", Handle: web.Load(office.LoadDay, p.today)},
		{Pattern: "GET /office/shows/{show}", Role: staff.Cashier, Handle: office.View(showPage, p.showView)},
		{Pattern: "GET /office/shows/{show}/prices", Role: staff.Cashier, Handle: office.View(pricesPage, p.pricesView)},
		{Pattern: "POST /office/shows/{show}/blocked-places", Role: staff.Cashier, Action: "Block or unblock places", Handle: p.blockPlaces},
		{Pattern: "POST /office/shows/{show}/blocks", Role: staff.Cashier, Action: "Block or unblock seats", Handle: p.block},
		{Pattern: "POST /office/shows/{show}/waiting-room", Role: staff.Manager, Action: "Switch a waiting room", Handle: p.switchWaitingRoom},
		{Pattern: "POST /office/shows/{show}/replace-link", Role: staff.Manager, Action: "Replace a show's link", Handle: p.replaceLink},
		{Pattern: "GET /office/shows/{show}/hire", Role: staff.Manager, Handle: office.View(hirePage, p.hireView)},
		{Pattern: "POST /office/shows/{show}/hire", Role: staff.Manager, Action: "Hire out a room", Handle: web.Load(p.hireView, p.hire)},
		{Pattern: "GET /office/shows/{show}/move", Role: staff.Manager, Handle: office.Fresh(p.renderMove)},
		{Pattern: "POST /office/shows/{show}/move", Role: staff.Manager, Action: "Move a show", Handle: p.move},
		{Pattern: "GET /office/shows/{show}/out-of-use", Role: staff.Manager, Handle: office.Fresh(p.renderOutOfUse)},
		{Pattern: "POST /office/shows/{show}/out-of-use", Role: staff.Manager, Action: "Take seats out of use", Handle: p.takeOutOfUse},
		{Pattern: "POST /office/shows/{show}/back-in-use", Role: staff.Manager, Action: "Put seats back in use", Handle: p.putBack},
		{Pattern: "GET /office/shows/{show}/cancel", Role: staff.Manager, Handle: p.askToCancel},
		{Pattern: "POST /office/shows/{show}/cancel", Role: staff.Manager, Action: "Cancel a show", Handle: p.cancel},
	}
}

// showHeader is what every page of one show knows.
type showHeader struct {
	Show *catalog.Show
	// Path is the show's page, and CinemaPath what its cinema's pages begin with.
	Path, CinemaPath string
	Manager          bool
}

func headerOf(c *office.Call) showHeader {
	return showHeader{c.Show, office.ShowPath(c.Show.ID), office.CinemaPath(c.Cinema.ID), c.Member.Is(staff.Manager)}
}

// Day is the business day that the show counts for.
func (a showHeader) Day() catalog.Day { return a.Show.Cinema.BusinessDay(a.Show.Start) }

// showName is what notices and the log call a show.
func showName(show *catalog.Show) i18n.Text {
	return i18n.Message("%s (%s)", show.Movie.Title, display.ShortWhen(show.Cinema, show.Start))
}

var todayPage = newPage("today")

type dayView struct {
	office.Days
	Cinema  *catalog.Cinema
	Path    string
	Manager bool
	Shows   []dayRow
	// Total leaves out the shows that are cancelled, and Playing counts the others.
	Total   occupancy
	Playing int
}

type occupancy struct {
	sales.Turnout
	Capacity int
}

// Percent never rounds a house with a seat left up to a full one.
func (o occupancy) Percent() int { return 100 * o.Sold / max(o.Capacity, 1) }

type dayRow struct {
	catalog.Listing
	occupancy
	Path                      string
	Running, Over, BeforeSale bool
}

func (p pages) today(c *office.Call, day catalog.Day) error {
	listings, err := p.Search.Day(c.Context(), c.Cinema, day)
	if err != nil {
		return err
	}
	turnouts, err := p.Sales.Turnouts(c.Context(), listings)
	if err != nil {
		return err
	}
	now := p.Now()
	view := dayView{
		Cinema: c.Cinema, Path: office.CinemaPath(c.Cinema.ID), Days: c.Days(day), Manager: c.Member.Is(staff.Manager),
	}
	for _, l := range listings {
		row := dayRow{Listing: l, occupancy: occupancy{turnouts[l.ID], l.Seats}, Path: office.ShowPath(l.ID)}
		row.Running, row.Over = progress(c.Cinema, l.StartsAt, l.Minutes, now)
		row.BeforeSale = now.Before(l.SalesStartAt)
		view.Shows = append(view.Shows, row)
		if !l.Cancelled {
			view.Playing++
			view.Total.Sold += row.Sold
			view.Total.Admitted += row.Admitted
			view.Total.Capacity += row.Capacity
		}
	}
	return c.Page(todayPage, view)
}

func progress(cinema *catalog.Cinema, start time.Time, minutes int, now time.Time) (running, over bool) {
	over = !cinema.Over(start, minutes).After(now)
	return !over && !start.After(now), over
}
