// Package shows is the office's pages for a day's shows and for each of them: its seats, moving it and cancelling it.
package shows

import (
	"embed"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/web/office"
)

//go:embed pages
var files embed.FS

var page = office.Pages(files)

type pages struct{ *app.App }

// Routes lists the pages.
func Routes(a *app.App) []office.Route {
	p := pages{a}
	return []office.Route{
		{Pattern: "GET /office/cinemas/{cinema}/today", Role: staff.Cashier, Menu: "Today", Handle: p.today},
		{Pattern: "GET /office/shows/{show}", Role: staff.Cashier, Handle: p.show},
		{Pattern: "POST /office/shows/{show}/blocks", Role: staff.Cashier, Action: "Block or unblock seats", Handle: p.block},
		{Pattern: "POST /office/shows/{show}/waiting-room", Role: staff.Manager, Action: "Switch a waiting room", Handle: p.switchRoom},
		{Pattern: "GET /office/shows/{show}/move", Role: staff.Manager, Handle: p.previewMove},
		{Pattern: "POST /office/shows/{show}/move", Role: staff.Manager, Action: "Move a show", Handle: p.move},
		{Pattern: "GET /office/shows/{show}/out-of-use", Role: staff.Manager, Handle: p.previewOutOfUse},
		{Pattern: "POST /office/shows/{show}/out-of-use", Role: staff.Manager, Action: "Take seats out of use", Handle: p.takeOutOfUse},
		{Pattern: "POST /office/shows/{show}/back-in-use", Role: staff.Manager, Action: "Put seats back in use", Handle: p.putBack},
		{Pattern: "GET /office/shows/{show}/cancel", Role: staff.Manager, Handle: p.askToCancel},
		{Pattern: "POST /office/shows/{show}/cancel", Role: staff.Manager, Action: "Cancel a show", Handle: p.cancel},
	}
}

// about is what every page of one show knows.
type about struct {
	Show *catalog.Show
	// Path is the show's page, and CinemaPath what its cinema's pages begin with.
	Path, CinemaPath string
	Manager          bool
}

func aboutShow(c *office.Call) about {
	return about{c.Show, office.ShowPath(c.Show.ID), office.CinemaPath(c.Cinema.ID), c.Member.Is(staff.Manager)}
}

// Screen names a screen as buyers read it.
func (about) Screen(name string) string { return display.Screen(name) }

// Day is the business day that the show counts for.
func (a about) Day() catalog.Day { return a.Show.Cinema.BusinessDay(a.Show.Start) }

// name is what notices and the log call a show.
func name(show *catalog.Show) string {
	return show.Movie.Title + " (" + display.ShortWhen(show.Cinema, show.Start) + ")"
}
