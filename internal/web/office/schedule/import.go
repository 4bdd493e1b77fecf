package schedule

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

// mostListed bounds each list on the page.
const mostListed = 1000

var importPage, previewPage = newPage("import"), newPage("preview")

// optionNames are the form's labels, by which a problem names the option that mends it.
func optionNames(c *office.Call) importer.Names {
	return importer.Names{
		Encoding: c.Quoted(i18n.Message("Text encoding")), DateOrder: c.Quoted(i18n.Message("Order of dates")),
		Replace: c.Quoted(i18n.Message("Replace")), Add: c.Quoted(i18n.Message("Add")),
		Keep: c.Quoted(i18n.Message("Keep")), Overwrite: c.Quoted(i18n.Message("Overwrite")), Chosen: true,
	}
}

type importView struct {
	importer.Options
	catalog.Report
	office.Upload
	// Path is the address of the import, and Programme that of the page to go on to.
	Path, Programme string

	Problems catalog.Problems
}

type tally struct {
	Kind i18n.Text
	// added and changed count its items.
	added, changed i18n.Text
	catalog.Tally
}

// Tallies has the kinds of thing that the files mention.
func (v importView) Tallies() (mentioned []tally) {
	add := func(kind i18n.Text, t catalog.Tally, added, changed i18n.Text) {
		if t != (catalog.Tally{}) {
			mentioned = append(mentioned, tally{kind, added, changed, t})
		}
	}
	add(i18n.Message("Cinemas"), v.Cinemas,
		i18n.Plural(v.Cinemas.Added, "%d cinema added", "%d cinemas added", v.Cinemas.Added),
		i18n.Plural(v.Cinemas.Updated, "%d cinema changed", "%d cinemas changed", v.Cinemas.Updated))
	add(i18n.Message("Screens"), v.Screens,
		i18n.Plural(v.Screens.Added, "%d screen added", "%d screens added", v.Screens.Added),
		i18n.Plural(v.Screens.Updated, "%d screen changed", "%d screens changed", v.Screens.Updated))
	add(i18n.Message("Films"), v.Movies,
		i18n.Plural(v.Movies.Added, "%d film added", "%d films added", v.Movies.Added),
		i18n.Plural(v.Movies.Updated, "%d film changed", "%d films changed", v.Movies.Updated))
	add(i18n.Message("Shows"), v.Shows,
		i18n.Plural(v.Shows.Added, "%d show added", "%d shows added", v.Shows.Added),
		i18n.Plural(v.Shows.Updated, "%d show changed", "%d shows changed", v.Shows.Updated))
	add(i18n.Message("Coupons"), v.Coupons,
		i18n.Plural(v.Coupons.Added, "%d coupon added", "%d coupons added", v.Coupons.Added),
		i18n.Plural(v.Coupons.Updated, "%d coupon changed", "%d coupons changed", v.Coupons.Updated))
	add(i18n.Message("Price lists"), v.PriceLists,
		i18n.Plural(v.PriceLists.Added, "%d price list added", "%d price lists added", v.PriceLists.Added),
		i18n.Plural(v.PriceLists.Updated, "%d price list changed", "%d price lists changed", v.PriceLists.Updated))
	add(i18n.Message("Distributors"), v.Distributors,
		i18n.Plural(v.Distributors.Added, "%d distributor added", "%d distributors added", v.Distributors.Added),
		i18n.Plural(v.Distributors.Updated, "%d distributor changed", "%d distributors changed", v.Distributors.Updated))
	add(i18n.Message("Seasons"), v.Seasons,
		i18n.Plural(v.Seasons.Added, "%d season added", "%d seasons added", v.Seasons.Added),
		i18n.Plural(v.Seasons.Updated, "%d season changed", "%d seasons changed", v.Seasons.Updated))
	return mentioned
}

// Outcome sums the tallies up, and is empty if nothing changes.
func (v importView) Outcome() i18n.Text {
	var parts []i18n.Text
	for _, t := range v.Tallies() {
		if t.Added > 0 {
			parts = append(parts, t.added)
		}
		if t.Updated > 0 {
			parts = append(parts, t.changed)
		}
	}
	if len(parts) == 0 {
		return nil
	}
	return i18n.Commas(parts)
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
	for _, file := range v.Files {
		names = append(names, file.Name)
	}
	return strings.Join(names, ", ")
}

func newImportView(c *office.Call) importView {
	v := importView{Path: "/office/import", Programme: office.CinemasPath}
	v.Options = importer.Options{Cinema: c.Cinema, Names: optionNames(c)}
	if c.Cinema != nil {
		v.Path, v.Programme = office.CinemaPath(c.Cinema.ID)+"/import", programmePath(c.Cinema)
	}
	return v
}

func readImport(c *office.Call) (v importView, err error) {
	v = newImportView(c)
	v.Files, err = c.Uploaded()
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
	v.Report, err = importer.Upload(c.Context(), p.importCatalog(c), v.Options, true, v.Files)
	if problems, ok := errors.AsType[catalog.Problems](err); ok {
		v.Problems = problems[:min(len(problems), mostListed)]
		err = fault.New(fault.Invalid, "%s", notImported(len(problems)))
	}
	if err != nil {
		return c.Refuse(err, importPage, v)
	}
	view := struct {
		importView
		Digest string
	}{v, programme.Digest(v.Report)}
	view.Changes, view.Notes = shortened(c.Language, v.Wordings.Of(v.Changes)), shortened(c.Language, v.Wordings.Of(v.Notes))
	return c.Answer(again, previewPage, view)
}

func notImported(problems int) i18n.Text {
	if problems > mostListed {
		return i18n.Message("nothing was imported: there are %d problems, of which the first %d are listed below", problems, mostListed)
	}
	return i18n.Plural(problems, "nothing was imported: see the %d problem below", "nothing was imported: see the %d problems below", problems)
}

func shortened(l *i18n.Language, texts []i18n.Text) (lines []string) {
	for _, text := range texts[:min(len(texts), mostListed)] {
		lines = append(lines, text.In(l))
	}
	if more := len(texts) - mostListed; more > 0 {
		lines = append(lines, l.T("and %d more", more))
	}
	return lines
}

func (p pages) applyImport(c *office.Call) error {
	v, err := readImport(c)
	if err != nil {
		return c.Refuse(err, importPage, v)
	}
	previewed := p.importCatalog(c).AsPreviewed(cmp.Or(c.PostForm.Get("digest"), "none"))
	v.Report, err = importer.Upload(c.Context(), previewed, v.Options, false, v.Files)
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
	if outcome := v.Outcome(); outcome != nil {
		return c.Done(v.Programme, "Imported %.150s: %s.", v.FileNames(), outcome)
	}
	return c.Done(v.Programme, "Imported %.150s: nothing changed.", v.FileNames())
}
