// Package setup is the pages on which cinemas, screens, prices, policies, snacks, films and coupons are set up.
package setup

import (
	"embed"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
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
		{Pattern: "GET " + screenPattern, Handle: web.Load(p.loadEditor, p.screen)},
		{Pattern: "POST " + screenPattern, Action: "Save a screen", Handle: web.Load(p.loadEditor, p.saveScreen)},
		{Pattern: "POST " + screenPattern + "/draw", Unlogged: true, Handle: web.Load(p.loadEditor, p.drawScreen)},
		{Pattern: "GET " + screenPattern + "/capacity", Handle: office.View(capacityPage, p.capacityView)},
		{Pattern: "POST " + screenPattern + "/capacity", Action: "Save a screen", Handle: web.Load(p.capacityView, p.saveCapacity)},
		{Pattern: "GET " + screenPattern + "/remove", Handle: p.askToRemoveScreen},
		{Pattern: "POST " + screenPattern + "/remove", Action: "Remove a screen", Handle: p.removeScreen},

		{Pattern: "GET " + office.CinemasPath + "/add", Handle: p.newCinema},
		{Pattern: "POST " + office.CinemasPath + "/add", Action: "Add a cinema", Handle: p.addCinema},

		{Pattern: "GET " + filmsPath, Menu: "Films", Handle: p.films},
		{Pattern: "GET " + filmsPath + "/add", Handle: p.newFilm},
		{Pattern: "POST " + filmsPath + "/add", Action: "Add a film", Handle: p.addFilm},
		{Pattern: "GET " + filmsPath + "/{film}", Handle: office.View(filmPage, p.filmView)},
		{Pattern: "POST " + filmsPath + "/{film}", Action: "Change a film", Handle: web.Load(p.filmView, p.saveFilm)},
		{Pattern: "GET " + filmsPath + "/{film}/merge", Handle: web.Load(p.filmView, p.askToMergeFilm)},
		{Pattern: "POST " + filmsPath + "/{film}/merge", Action: "Merge two films", Handle: web.Load(p.filmView, p.mergeFilm)},
		{Pattern: "GET " + filmsPath + "/{film}/delete", Handle: web.Load(p.filmView, p.askToDeleteFilm)},
		{Pattern: "POST " + filmsPath + "/{film}/delete", Action: "Delete a film", Handle: web.Load(p.filmView, p.deleteFilm)},

		{Pattern: "GET " + couponsPath, Menu: "Coupons", Handle: p.coupons},
		{Pattern: "GET " + couponsPath + "/add", Handle: p.newCoupon},
		{Pattern: "POST " + couponsPath + "/add", Action: "Add a coupon", Handle: p.addCoupon},
		{Pattern: "GET " + couponsPath + "/{code}", Handle: web.Load(p.couponView, p.coupon)},
		{Pattern: "POST " + couponsPath + "/{code}", Action: "Change a coupon", Handle: web.Load(p.couponView, p.saveCoupon)},
		{Pattern: "GET " + couponsPath + "/{code}/codes.csv", Action: "Download coupon codes", Handle: web.Load(p.couponView, p.downloadCodes)},
		{Pattern: "GET " + couponsPath + "/{code}/withdraw", Handle: web.Load(p.couponView, p.askToWithdraw)},
		{Pattern: "POST " + couponsPath + "/{code}/withdraw", Action: "Withdraw a coupon", Handle: p.withdraw},
	}
	routes = office.ForRole(staff.Manager, slices.Concat(
		routes, p.pictureRoutes(), p.tabRoutes(), p.priceListRoutes(), p.distributorRoutes(), p.seasonRoutes()))
	for i := range routes {
		_, path, _ := strings.Cut(routes[i].Pattern, " ")
		routes[i].Shared = strings.HasPrefix(path, filmsPath) || strings.HasPrefix(path, couponsPath) || strings.HasPrefix(path, priceListsPath)
	}
	list := office.Route{Pattern: "GET " + office.CinemasPath, Role: staff.Door, Filtered: true, Menu: "Cinemas", Handle: p.cinemas}
	return slices.Insert(routes, 0, list)
}

func setupPath(cinema catalog.ID) string { return office.CinemaPath(cinema) + "/setup" }

// done goes on to a page that says what was done, and whatever else the report notes.
func done(c *office.Call, to string, what i18n.Text, report catalog.Report) error {
	all := []i18n.Text{what}
	for _, note := range report.Wordings.Of(report.Notes) {
		all = append(all, func(l *i18n.Language) string { return display.Label(note.In(l)) })
	}
	return c.Done(to, "%s.", i18n.Join(all, ". "))
}

// sentences sets whole sentences one after another.
func sentences(all ...i18n.Text) i18n.Text { return i18n.Join(all, " ") }

var confirmPage = newPage("confirm")

// confirmation asks before something that cannot be undone.
type confirmation struct {
	Question, Effect, Button i18n.Text
	Back                     string
}
