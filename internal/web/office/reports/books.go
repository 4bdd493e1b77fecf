package reports

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/cinema/reports"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
)

var (
	dayTab      = tab{Name: "day"}
	productsTab = tab{Name: "products"}
	journalTab  = tab{Name: "journal"}
)

// bookRoutes are those of the reports for the cinema's own books.
func bookRoutes(a *app.App) []office.Route {
	// The address may have kept another report's grouping.
	journal := func(ctx context.Context, c access.Caller, q reports.Query) (reports.JournalReport, error) {
		q.By = reports.ByDay
		return a.Reports.Journal(ctx, c, q)
	}
	routes := slices.Concat(
		serve(a, dayTab, a.Reports.Day, presentDay),
		serve(a, productsTab, a.Reports.Products, presentProducts),
		serve(a, journalTab, journal, presentJournal),
	)
	for _, base := range []string{localPath, chainPath} {
		routes = append(routes, office.Route{
			Pattern: "GET " + base + "/journal/entries/download", Role: staff.Manager, Filtered: base == chainPath, Action: "Download a report",
			Handle: func(c *office.Call) error { return downloadJournal(a, c) },
		})
	}
	return routes
}

// downloadJournal takes a grouping, and one format more than other reports.
func downloadJournal(a *app.App, c *office.Call) error {
	if c.FormValue("format") != reports.LedgerFormat {
		return download(a, c, journalTab, a.Reports.Journal)
	}
	q, err := query(c)
	if err != nil {
		return err
	}
	report, err := a.Reports.Journal(c.Context(), c.Member.Caller(), q)
	if err != nil {
		return err
	}
	c.SetOutcome("%s", report.Filename(journalTab.Name)+"."+reports.LedgerFormat)
	report.AttachLedger(c.W.Header())
	_ = report.WriteLedger(c.Stream()) // it fails only when the reader has gone
	return nil
}

// daySheet is a sheet with its totals, of which there is one for each currency.
type daySheet struct {
	reports.DaySheet
	Tenders, Totals []reports.Takings
	TaxTotals       []reports.Tax
}

func presentDay(_ *view, r reports.DayReport) any {
	var sheets []daySheet
	for _, d := range r.Items {
		sheets = append(sheets, daySheet{
			DaySheet: d, Tenders: filter(d.Takings, reports.Takings.IsMoney),
			Totals:    reports.Sum(d.Takings, func(t reports.Takings) reports.Takings { return reports.Takings{Currency: t.Currency} }),
			TaxTotals: reports.Sum(d.Tax, func(t reports.Tax) reports.Tax { return reports.Tax{Currency: t.Currency} }),
		})
	}
	return sheets
}

// presentProducts adds up a chain's products by name.
func presentProducts(v *view, r reports.ProductsReport) any {
	r.Items = truncate(v, reports.Sum(r.Items, func(p reports.Product) reports.Product {
		return reports.Product{Name: p.Name, Currency: p.Currency}
	}))
	return r
}

// presentJournal shows a month of one cinema's entries at most. The totals say more on a page, and files have the rest.
func presentJournal(v *view, r reports.JournalReport) any {
	const maxEntries = 31
	if len(r.Cinemas) > 1 || len(r.Items) > maxEntries {
		r.Items = nil
	}
	r.Totals = truncate(v, filter(r.Totals, func(t reports.AccountTotal) bool { return t.Amount != 0 }))
	return r
}

// OneDay reports whether the report is for a single day.
func (t tab) OneDay() bool { return t == dayTab }

// lastDayBegun is the scope's last day that has begun, or else its first.
func (v *view) lastDayBegun() reports.DayNumber {
	day := v.Scope.To
	for day > v.Scope.From && day.Date().After(v.Cinema().BusinessDay(v.Now)) {
		day--
	}
	return day
}

// AccountsPath leads to the account codes of the page's cinema.
func (v *view) AccountsPath() string {
	return office.CinemasPath + "/" + v.Cinema().ID.String() + "/setup/accounts"
}

// CinemaNames lists the cinemas that the report covers.
func (v *view) CinemaNames() i18n.Text {
	var all []string
	for _, cinema := range v.Scope.Cinemas {
		all = append(all, cinema.Name)
	}
	return i18n.Commas(all)
}
