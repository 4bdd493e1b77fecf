// Package schedule is the office's pages for the programme: the week's timeline, adding, copying and editing shows, and imports.
package schedule

import (
	"embed"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

//go:embed pages
var templates embed.FS

var newPage = office.Pages(templates)

type pages struct{ *app.App }

// Routes lists the pages.
func Routes(a *app.App) []office.Route {
	const cinema, show = office.CinemasPath + "/{cinema}", "/office/shows/{show}"
	p := pages{a}
	return office.ForRole(staff.Manager, []office.Route{
		{Pattern: "GET " + cinema + "/programme", Menu: "Programme", Handle: web.Load(weekOf, p.week)},
		{Pattern: "GET " + cinema + "/programme/export", Handle: web.Load(weekOf, p.export)},
		{Pattern: "GET " + cinema + "/programme/add", Handle: web.Load(office.LoadDay, p.addForm)},
		{Pattern: "POST " + cinema + "/programme/add", Action: "Add shows", Handle: p.add},
		{Pattern: "GET " + cinema + "/programme/copy", Handle: web.Load(weekOf, p.copyWeek)},
		{Pattern: "POST " + cinema + "/programme/copy", Action: "Copy last week", Handle: web.Load(weekOf, p.copyWeek)},
		{Pattern: "GET " + show + "/edit", Handle: office.View(editPage, p.editView)},
		{Pattern: "POST " + show + "/edit", Action: "Edit a show", Handle: web.Load(p.editView, p.edit)},
		{Pattern: "GET " + show + "/delete", Handle: office.View(deletePage, p.storedShow)},
		{Pattern: "POST " + show + "/delete", Action: "Delete a show", Handle: p.delete},
		{Pattern: "GET " + cinema + "/import", Menu: "Import", Handle: p.importForm},
		{Pattern: "POST " + cinema + "/import", Unlogged: true, Handle: p.previewImport},
		{Pattern: "POST " + cinema + "/import/apply", Action: "Import files", Handle: p.applyImport},
		// These serve an installation that has no cinema yet.
		{Pattern: "GET /office/import", Handle: p.importForm},
		{Pattern: "POST /office/import", Unlogged: true, Handle: p.previewImport},
		{Pattern: "POST /office/import/apply", Action: "Import files", Handle: p.applyImport},
	})
}

func programmePath(c *catalog.Cinema) string { return office.CinemaPath(c.ID) + "/programme" }

// weekPath leads to the week of a business day.
func weekPath(c *catalog.Cinema, day catalog.Day) string {
	return programmePath(c) + "?week=" + day.Format(time.DateOnly)
}

// link is an entry in a list of places to go.
type link struct {
	Text, URL string
	Current   bool
}
