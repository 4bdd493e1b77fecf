// Package setup is the pages on which cinemas, screens, prices, policies, snacks, films and coupons are set up.
package setup

import (
	"embed"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/web/office"
)

//go:embed pages
var templates embed.FS

var newPage = office.Pages(templates)

type pages struct{ *app.App }

const (
	setupPattern  = office.CinemasPath + "/{cinema}/setup"
	screenPattern = setupPattern + "/screens/{screen}"
	filmsPath     = "/office/films"
	couponsPath   = "/office/coupons"
)

// Routes lists the pages.
func Routes(a *app.App) []office.Route {
	p := pages{a}
	routes := []office.Route{
		{Pattern: "GET " + setupPattern + "/screens", Handle: p.screens},
		{Pattern: "GET " + screenPattern, Handle: p.screen},
		{Pattern: "POST " + screenPattern, Action: "Save a screen", Handle: p.saveScreen},
		{Pattern: "POST " + screenPattern + "/draw", Unlogged: true, Handle: p.drawScreen},
		{Pattern: "GET " + screenPattern + "/remove", Handle: p.askToRemoveScreen},
		{Pattern: "POST " + screenPattern + "/remove", Action: "Remove a screen", Handle: p.removeScreen},

		{Pattern: "GET " + office.CinemasPath + "/add", Handle: p.newCinema},
		{Pattern: "POST " + office.CinemasPath + "/add", Action: "Add a cinema", Handle: p.addCinema},

		{Pattern: "GET " + filmsPath, Menu: "Films", Handle: p.films},
		{Pattern: "GET " + filmsPath + "/add", Handle: p.newFilm},
		{Pattern: "POST " + filmsPath + "/add", Action: "Add a film", Handle: p.addFilm},
		{Pattern: "GET " + filmsPath + "/{film}", Handle: p.film},
		{Pattern: "POST " + filmsPath + "/{film}", Action: "Change a film", Handle: p.saveFilm},
		{Pattern: "GET " + filmsPath + "/{film}/merge", Handle: p.askToMergeFilm},
		{Pattern: "POST " + filmsPath + "/{film}/merge", Action: "Merge two films", Handle: p.mergeFilm},
		{Pattern: "GET " + filmsPath + "/{film}/delete", Handle: p.askToDeleteFilm},
		{Pattern: "POST " + filmsPath + "/{film}/delete", Action: "Delete a film", Handle: p.deleteFilm},
		{Pattern: "POST " + filmsPath + "/{film}/poster", Action: "Upload a poster", Handle: p.uploadPoster},
		{Pattern: "GET " + filmsPath + "/{film}/poster/remove", Handle: p.askToRemovePoster},
		{Pattern: "POST " + filmsPath + "/{film}/poster/remove", Action: "Remove a poster", Handle: p.removePoster},

		{Pattern: "GET " + couponsPath, Menu: "Coupons", Handle: p.coupons},
		{Pattern: "GET " + couponsPath + "/add", Handle: p.newCoupon},
		{Pattern: "POST " + couponsPath + "/add", Action: "Add a coupon", Handle: p.addCoupon},
		{Pattern: "GET " + couponsPath + "/{code}", Handle: p.coupon},
		{Pattern: "POST " + couponsPath + "/{code}", Action: "Change a coupon", Handle: p.saveCoupon},
		{Pattern: "GET " + couponsPath + "/{code}/withdraw", Handle: p.askToWithdraw},
		{Pattern: "POST " + couponsPath + "/{code}/withdraw", Action: "Withdraw a coupon", Handle: p.withdraw},
	}
	routes = append(routes, p.tabRoutes()...)
	for i := range routes {
		routes[i].Role = staff.Manager
		routes[i].Shared = strings.Contains(routes[i].Pattern, filmsPath) || strings.Contains(routes[i].Pattern, couponsPath)
	}
	return append([]office.Route{{Pattern: "GET " + office.CinemasPath, Role: staff.Door, Filtered: true, Menu: "Cinemas", Handle: p.cinemas}}, routes...)
}

func setupPath(cinema catalog.ID) string { return office.CinemaPath(cinema) + "/setup" }

// done goes on to a page that says what was done, and whatever else the report notes.
func done(c *office.Call, to, what string, report catalog.Report) error {
	sentences := []string{what}
	for _, note := range report.Notes {
		sentences = append(sentences, display.Label(note))
	}
	return c.Done(to, "%s.", strings.Join(sentences, ". "))
}

var confirmPage = newPage("confirm")

// confirmation asks before something that cannot be undone.
type confirmation struct{ Question, Effect, Button, Back string }
