package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

// mostListed bounds each list on the page.
const mostListed = 1000

var (
	importPage, previewPage = newPage("import"), newPage("preview")

	optionNames = importer.Names{
		Encoding: "“Text encoding”", DateOrder: "“Order of dates”", Replace: "“Replace”", Add: "“Add”",
		Keep: "“Keep”", Overwrite: "“Overwrite”", Chosen: true,
	}
	dateOrders = []choice{
		{Text: "As the file shows it"}, {Value: "dmy", Text: "Day first: 24/12/31"},
		{Value: "mdy", Text: "Month first: 12/24/31"}, {Value: "ymd", Text: "Year first: 31/12/24"},
	}
)

type importView struct {
	importer.Options
	catalog.Report
	// Path is the address of the import, and Programme that of the page to go on to.
	Path, Programme string
	DateOrders      []choice
	Encodings       []office.Encoding
	Kept            []office.CarriedFile
	Problems        catalog.Problems
	files           []importer.File
}

type tally struct {
	Kind string
	catalog.Tally
}

// Tallies has the kinds of thing that the files mention.
func (v importView) Tallies() (mentioned []tally) {
	for _, t := range []tally{
		{"cinema", v.Cinemas}, {"screen", v.Screens}, {"film", v.Movies}, {"show", v.Shows}, {"coupon", v.Coupons}, {"price list", v.PriceLists},
		{"distributor", v.Distributors}, {"season", v.Seasons},
	} {
		if t.Tally != (catalog.Tally{}) {
			mentioned = append(mentioned, t)
		}
	}
	return mentioned
}

// Outcome sums the tallies up, and is empty if nothing changes.
func (v importView) Outcome() string {
	var parts []string
	for _, t := range v.Tallies() {
		if t.Added > 0 {
			parts = append(parts, web.Count(t.Added, t.Kind)+" added")
		}
		if t.Updated > 0 {
			parts = append(parts, web.Count(t.Updated, t.Kind)+" changed")
		}
	}
	return web.List(parts).String()
}

// AsksAboutTimes reports whether the page offers the answers to a changed time.
func (v importView) AsksAboutTimes() bool {
	return v.ChangedTimes != "" || v.hasProblem(catalog.ChangedTimeField)
}

// AsksAboutConflicts does the same for a conflict.
func (v importView) AsksAboutConflicts() bool {
	return v.OnConflict != "" || v.hasProblem(catalog.ConflictField)
}

func (v importView) hasProblem(field string) bool {
	return slices.ContainsFunc(v.Problems, func(p catalog.Problem) bool { return p.Field == field })
}

func (v importView) FileNames() string {
	var names []string
	for _, file := range v.files {
		names = append(names, file.Name)
	}
	return strings.Join(names, ", ")
}

func newImportView(c *office.Call) importView {
	v := importView{Path: "/office/import", Programme: office.CinemasPath, DateOrders: dateOrders, Encodings: office.Encodings}
	v.Options = importer.Options{Cinema: c.Cinema, Names: optionNames}
	if c.Cinema != nil {
		v.Path, v.Programme = office.CinemaPath(c.Cinema.ID)+"/import", programmePath(c.Cinema)
	}
	return v
}

func readImport(c *office.Call) (v importView, err error) {
	v = newImportView(c)
	v.files, err = c.Uploaded()
	v.DateOrder, v.Encoding = c.PostForm.Get("date_order"), c.PostForm.Get("encoding")
	v.ChangedTimes = catalog.ChangedTimes(c.PostForm.Get("changed_times"))
	v.OnConflict = catalog.OnConflict(c.PostForm.Get("on_conflict"))
	return v, err
}

// importCatalog is the catalog, limited to what the member may import.
func (p pages) importCatalog(c *office.Call) *programme.Service {
	return p.Programme.Within(c.Member.Access()).Sharing(c.WorksAtAll())
}

func (p pages) importForm(c *office.Call) error { return c.Page(importPage, newImportView(c)) }

func (p pages) previewImport(c *office.Call) error {
	v, err := readImport(c)
	if err != nil {
		return c.Refuse(err, importPage, v)
	}
	return p.showPreview(c, v, nil)
}

// showPreview says what the files would do, or what is wrong with them. Again is why it is shown a second time, if it is.
func (p pages) showPreview(c *office.Call, v importView, again error) (err error) {
	v.Kept = office.Carry(v.files)
	v.Report, err = importer.Upload(c.Context(), p.importCatalog(c), v.Options, true, v.files)
	if problems, ok := errors.AsType[catalog.Problems](err); ok {
		v.Problems = problems[:min(len(problems), mostListed)]
		err = fault.New(fault.Invalid, "nothing was imported: %s", problemCount(len(problems)))
	}
	if err != nil {
		return c.Refuse(err, importPage, v)
	}
	view := struct {
		importView
		Digest string
	}{v, programme.Digest(v.Report)}
	view.Changes, view.Notes = shortened(v.Changes), shortened(v.Notes)
	return c.Answer(again, previewPage, view)
}

func problemCount(problems int) string {
	if problems > mostListed {
		return fmt.Sprintf("there are %d problems, of which the first %d are listed below", problems, mostListed)
	}
	return "see the " + web.Count(problems, "problem") + " below"
}

func shortened(lines []string) []string {
	if len(lines) <= mostListed {
		return lines
	}
	return append(lines[:mostListed:mostListed], fmt.Sprintf("and %d more", len(lines)-mostListed))
}

func (p pages) applyImport(c *office.Call) error {
	v, err := readImport(c)
	if err != nil {
		return c.Refuse(err, importPage, v)
	}
	previewed := p.importCatalog(c).AsPreviewed(cmp.Or(c.PostForm.Get("digest"), "none"))
	v.Report, err = importer.Upload(c.Context(), previewed, v.Options, false, v.files)
	if web.Refused(err) {
		return p.showPreview(c, v, err)
	}
	if err != nil {
		return err
	}
	if c.Cinema != nil && len(v.ShowIDs) > 0 {
		if first, err := p.Search.Listing(c.Context(), v.ShowIDs[0]); err == nil && first.CinemaID == c.Cinema.ID {
			v.Programme = weekPath(c.Cinema, c.Cinema.BusinessDay(first.StartsAt))
		}
	}
	return c.Done(v.Programme, "Imported %.150s: %s.", v.FileNames(), cmp.Or(v.Outcome(), "nothing changed"))
}
