// Package translations is the page on which managers give the cinemas' own words in other languages.
package translations

import (
	"cmp"
	"embed"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

const (
	path = "/office/translations"
	// maxRows keeps a form within the 1,000 parts that net/http reads.
	maxRows          = 300
	maxFormMegabytes = 8
)

//go:embed translations.html
var templates embed.FS

var page = office.NewPage(templates, "translations.html")

type pages struct{ *app.App }

// Routes lists the page and its form.
func Routes(a *app.App) []office.Route {
	p := pages{a}
	return office.ForRole(staff.Manager, []office.Route{
		{Pattern: "GET " + path, Menu: "Translations", Shared: true, Handle: web.Load(p.load, p.show)},
		{Pattern: "POST " + path, Action: "Change translations", Shared: true, Handle: web.Load(p.load, p.save)},
	})
}

type view struct {
	Languages []*i18n.Language
	Into      *i18n.Language
	Tab       tab
	Search    string
	Rows      []row
	Form      office.Form
	// Cursor and Next are those of these films and of further ones.
	Cursor, Next string
	// Cut is set if there are more rows than fit.
	Cut bool

	stored []catalog.Translation
}

type row struct{ Field, Original string }

// Long reports whether the text needs more than one line.
func (r row) Long() bool { return len(r.Original) > 80 || strings.Contains(r.Original, "\n") }

func (view) Tabs() []tab { return tabs }

// Address is that of a tab in the same language.
func (v view) Address(of tab) string {
	return path + "?" + url.Values{"into": {v.Into.Tag}, "of": {of.Key}}.Encode()
}

func (p pages) load(c *office.Call) (v view, err error) {
	settings, err := p.Brand.Get(c.Context())
	if err != nil {
		return v, err
	}
	query := c.URL.Query()
	v.Languages, v.Search, v.Cursor = settings.Offered(), query.Get("q"), query.Get("cursor")
	v.Into = cmp.Or(i18n.Match(v.Languages, query.Get("into")), v.Languages[min(1, len(v.Languages)-1)])
	v.Tab = tabs[max(0, slices.IndexFunc(tabs, func(t tab) bool { return t.Key == query.Get("of") }))]
	v.stored, err = p.Glossary.Translations(c.Context(), v.Into.Tag)
	return v, err
}

func (p pages) show(c *office.Call, v view) error {
	originals, err := v.Tab.originals(p, c, &v)
	if err != nil {
		return err
	}
	if !v.Tab.searches {
		wanted := names.SearchKey(v.Search)
		originals = slices.DeleteFunc(originals, func(text string) bool { return !strings.Contains(names.SearchKey(text), wanted) })
	}
	v.fill(originals)
	return c.Page(page, v)
}

// fill gives the form a row for each different text that has a letter.
func (v *view) fill(originals []string) {
	stored, seen := map[string]string{}, map[string]bool{}
	for _, t := range v.stored {
		stored[strings.ToLower(t.Original)] = t.Text
	}
	var fields []office.Field
	for _, original := range originals {
		original = catalog.Translation{Original: original}.Tidy().Original
		key := strings.ToLower(original)
		if seen[key] || !strings.ContainsFunc(original, unicode.IsLetter) {
			continue
		}
		if len(v.Rows) == maxRows {
			v.Cut = true
			break
		}
		r := row{Field: "text." + office.Digest(key), Original: original}
		seen[key], v.Rows = true, append(v.Rows, r)
		fields = append(fields, office.Input(r.Field, i18n.Message("%.60s", original), stored[key]))
	}
	v.Form = office.NewForm(fields...)
}

// save goes by the originals that the form sends, since the catalog may have changed while it was open.
func (p pages) save(c *office.Call, v view) error {
	err := c.ParseUpload(maxFormMegabytes)
	v.fill(c.PostForm["original"])
	if err := cmp.Or(err, v.Form.Merge(c.PostForm)); err != nil {
		return c.Refuse(err, page, v)
	}
	var changes catalog.Changes
	for _, r := range v.Rows {
		if text := v.Form.Change(r.Field); text != nil {
			source := i18n.Message("“%.60s”", r.Original).In(c.Language)
			changes.Translations = append(changes.Translations,
				catalog.Translation{Language: v.Into.Tag, Original: r.Original, Text: *text, Source: source})
		}
	}
	if _, err := p.Programme.Apply(c.Context(), changes, false); err != nil {
		return c.Refuse(err, page, v)
	}
	return c.Done(c.URL.RequestURI(), "The translations are saved")
}
