package web

import (
	"context"
	"crypto/rand"
	"embed"
	"html/template"
	"io/fs"

	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/core/logs"
	"github.com/usher-cinema/usher/internal/sell/members"
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/squeeze"
)

//go:embed *.html
var templates embed.FS

var pageFuncs = template.FuncMap{
	"asset":      Asset,
	"poster":     PosterPath,
	"still":      StillPath,
	"unreserved": display.Unreserved,
	"standing":   members.Standing,
	"settlement": settlementOf,
	"scannable":  tickets.Scannable,
	"label":      display.Label,
	"random":     rand.Text,
	"cut":        func() string { return squeeze.Cut },
}

func parseLayout(funcs template.FuncMap) *template.Template {
	layout := template.New("layout.html").Funcs(funcs)
	return template.Must(layout.ParseFS(templates, "layout.html", "receipt.html", "documents.html"))
}

// Page is a template inside the layout.
type Page struct{ template *Template }

// NewPage declares templates that define "title" and "main", and if they wish "head", "nav" and "hero".
// Each is given the view.
func NewPage(files fs.FS, names ...string) *Page {
	return (&Page{&Template{parse: parseLayout}}).With(files, names...)
}

// With is NewPage on top of a page that is never rendered itself. A file called layout.html replaces the layout.
func (p *Page) With(files fs.FS, names ...string) *Page {
	declared.Delete(p.template) // it is not whole
	return &Page{declare(func(funcs template.FuncMap) *template.Template {
		return template.Must(p.template.parse(funcs).ParseFS(files, names...))
	})}
}

// List writes items one after another, such as "A1, A2", but only counts the tickets for an unreserved show.
func List(items []string) i18n.Text { return display.List(items) }

// frame is what the layout itself shows.
type frame struct {
	Name, Theme, Logo string
	// Request is the id of a request that has failed.
	Request string
	Texts   []brand.Text
	Basket  bool
	Preview *Preview
	// Switch links to the page in the other languages, and Messages is the address of the scripts' wordings, if they have any.
	Switch   template.HTML
	Messages string
	View     any
}

// BasketCookie has the id of the order that a browser is filling. The layout links to it.
const BasketCookie = "basket"

// HideBasket leaves the link out of this answer, as the request still has the cookie that is being deleted.
func (c *Call) HideBasket() { c.basketHidden = true }

func (c *Call) hasBasket() bool { return !c.basketHidden && c.Cookie(BasketCookie) != "" }

// Render answers with a page. A template that fails sends nothing.
func (c *Call) Render(status int, page *Page, view any) error {
	settings, name := c.site.brand(c.Context(), c.Language)
	c.AcquireSlot()
	scratch := borrow()
	defer scratch.giveBack()
	if err := c.draw(scratch, page, view, settings, name); err != nil {
		return err
	}
	c.beginPage(status)
	_, _ = c.W.Write(scratch.bytes) // it goes to memory
	return nil
}

func (c *Call) draw(into *buffer, page *Page, view any, settings brand.Settings, name string) error {
	f := &frame{
		Name: name, Theme: themePath(settings.Colour), Texts: settings.Written(),
		View: view, Request: c.W.Header().Get(logs.IDHeader), Basket: c.hasBasket(),
		Switch: c.languageSwitch(), Messages: messagesPath(c.Language),
	}
	if c.preview != nil {
		f.Preview = new(c.preview())
		f.Preview.origin = c.site.app.PublicURL
	}
	if settings.HasLogo {
		f.Logo = "/logo?v=" + settings.LogoTag
	}
	return page.template.execute(into, c.Language, f)
}

func (c *Call) beginPage(status int) {
	c.W.Header().Set("Content-Type", "text/html; charset=utf-8")
	c.W.Header().Set("Content-Language", c.Language.Tag)
	c.W.WriteHeader(status)
}

// SiteName is what the shop is called.
func (c *Call) SiteName() string {
	_, name := c.site.brand(c.Context(), c.Language)
	return name
}

// brand ignores errors, since the layout also surrounds the page that says the database is down.
func (s *Site) brand(ctx context.Context, l *i18n.Language) (_ brand.Settings, name string) {
	settings, _ := s.app.Brand.Get(ctx)
	if settings.Name != "" {
		return settings, settings.Name
	}
	if cinemas, _ := s.app.Search.RecentCinemas(ctx, ""); len(cinemas) == 1 {
		return settings, cinemas[0].Name
	}
	return settings, l.T("Box Office")
}
