// Package reports is the office's reports, each for one cinema or for all of a member's, as a page and as a file.
package reports

import (
	"context"
	"embed"
	"fmt"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/cinema/reports"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/sheet"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

const (
	localPath = "/office/cinemas/{cinema}/reports"
	chainPath = "/office/reports"
)

//go:embed pages
var templates embed.FS

// tab is one report.
type tab struct {
	Name string
	// ByFilm is set if it can be narrowed to one.
	ByFilm bool
}

var (
	takingsTab     = tab{"takings", false}
	occupancyTab   = tab{"occupancy", true}
	distributorTab = tab{"distributor", true}
	taxTab         = tab{"tax", false}
	refundsTab     = tab{"refunds", false}
	bookingsTab    = tab{"bookings", true}

	tabs = []tab{takingsTab, occupancyTab, distributorTab, taxTab, documentsTab, refundsTab, bookingsTab, channelsTab, productsTab, dayTab, journalTab}
)

var titles = map[tab]i18n.Text{
	takingsTab: i18n.Message("Takings"), occupancyTab: i18n.Message("Occupancy"), distributorTab: i18n.Message("Distributor’s return"),
	taxTab: i18n.Message("Tax"), documentsTab: i18n.Message("Documents"), refundsTab: i18n.Message("Refunds"),
	bookingsTab: i18n.Message("Bookings"), productsTab: i18n.Message("Products"), dayTab: i18n.Message("Day’s sheet"),
	journalTab: i18n.Message("Journal"), channelsTab: i18n.Message("Channels"),
}

// Title heads the report.
func (t tab) Title() i18n.Text { return titles[t] }

// path is the tab's address beneath that of the reports, which is the first's.
func (t tab) path() string {
	if t == takingsTab {
		return ""
	}
	return "/" + t.Name
}

// Routes lists the pages.
func Routes(a *app.App) []office.Route {
	routes := slices.Concat(
		serve(a, takingsTab, a.Reports.Takings, presentTakings),
		serve(a, occupancyTab, a.Reports.Occupancy, presentOccupancy),
		serve(a, distributorTab, a.Reports.Distributor, presentReturns),
		serve(a, taxTab, a.Reports.Tax, func(_ *view, r reports.TaxReport) any { return r }),
		serve(a, documentsTab, a.Reports.Documents, presentDocuments),
		serve(a, refundsTab, a.Reports.Refunds, func(v *view, r reports.RefundsReport) any {
			r.Items = truncate(v, r.Items)
			return r
		}),
		serve(a, bookingsTab, a.Reports.Bookings, func(v *view, r reports.BookingsReport) any { return truncate(v, r.Items) }),
		bookRoutes(a), channelRoutes(a),
		mailing{a}.routes(),
	)
	routes[0].Menu = "Reports"
	return routes
}

type operation[R any] func(context.Context, access.Caller, reports.Query) (R, error)

// serve gives a report its page and its download, for one cinema and for all.
func serve[R reports.Report](a *app.App, t tab, run operation[R], present func(*view, R) any) (routes []office.Route) {
	page := office.NewPage(templates, "pages/frame.html", "pages/"+t.Name+".html")
	for _, base := range []string{localPath, chainPath} {
		routes = append(routes, office.Route{
			Pattern: "GET " + base + t.path(), Role: staff.Manager, Filtered: base == chainPath,
			Handle: func(c *office.Call) error { return show(a, c, t, page, run, present) },
		}, office.Route{
			Pattern: "GET " + base + "/" + t.Name + "/download", Role: staff.Manager, Filtered: base == chainPath, Action: "Download a report",
			Handle: func(c *office.Call) error { return download(a, c, t, run) },
		})
	}
	return routes
}

// query keeps to the address's cinema, whatever the parameters say.
func query(c *office.Call) (reports.Query, error) {
	q, err := reports.ParseQuery(c.URL.Query())
	q.Cinemas = nil
	if c.Cinema != nil {
		q.Cinemas = []catalog.ID{c.Cinema.ID}
	}
	return q, err
}

func show[R any](a *app.App, c *office.Call, t tab, page *web.Page, run operation[R], present func(*view, R) any) error {
	v := newView(c, t)
	q, err := query(c)
	if err == nil {
		q, err = v.resolve(a, c, q)
	}
	var report R
	q.StopAfter = maxShown
	if err == nil {
		report, err = run(c.Context(), c.Member.Caller(), q)
	}
	if err != nil {
		return c.Refuse(err, page, v)
	}
	v.Made, v.Report = true, present(v, report)
	return c.Page(page, v)
}

func download[R reports.Report](a *app.App, c *office.Call, t tab, run operation[R]) error {
	format, err := sheet.ParseFormat(c.FormValue("format"))
	if err != nil {
		return err
	}
	q, err := query(c)
	if err != nil {
		return err
	}
	report, err := run(c.Context(), c.Member.Caller(), q)
	if err != nil {
		return err
	}
	name := report.Filename(t.Name)
	if t == distributorTab && q.Distributor != "" {
		name = report.Filename(fmt.Sprintf("%s_%.80s", t.Name, names.Slug(q.Distributor)))
	}
	// Several films' returns end up in one folder, and each must go to its own distributor.
	if t.ByFilm && q.Movie != 0 {
		movie, err := a.Search.Movie(c.Context(), q.Movie)
		if err != nil {
			return err
		}
		name = report.Filename(t.Name + "_" + movie.Title)
	}
	c.SetOutcome("%s", name+"."+string(format))
	format.Attach(c.W.Header(), name)
	_ = report.Export(c.Stream(), format) // it fails only when the reader has gone
	return nil
}
