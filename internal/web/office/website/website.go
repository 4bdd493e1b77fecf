// Package website is the page that gives a cinema its widget, its calendar feed and its foyer screen.
package website

import (
	"embed"
	"fmt"
	"html"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

//go:embed website.html
var templates embed.FS

var page = office.NewPage(templates, "website.html")

type pages struct{ *app.App }

// Routes lists the page.
func Routes(a *app.App) []office.Route {
	return []office.Route{{
		Pattern: "GET " + office.CinemasPath + "/{cinema}/website", Role: staff.Manager, Menu: "Website and foyer",
		Handle: office.View(page, pages{a}.view),
	}}
}

type view struct {
	Cinema *catalog.Cinema
	// Chain is set if there are other cinemas.
	Chain bool
	Films []catalog.Movie
	// Form is what was chosen, and Options what that makes of the widget.
	Form, Options url.Values
	Origin        string
}

func (p pages) view(c *office.Call) (view, error) {
	v := view{Cinema: c.Cinema, Form: c.Form, Options: url.Values{}, Origin: c.Origin()}
	var q catalog.Query
	switch c.Form.Get("where") {
	case "everywhere":
	case "city":
		q.City = c.Cinema.City
		v.Options.Set("city", c.Cinema.City)
	default:
		q.CinemaID = c.Cinema.ID
		v.Options.Set("cinema", c.Cinema.ID.String())
	}
	if film, err := catalog.ParseID(c.Form.Get("film")); err == nil {
		v.Options.Set("film", film.String())
	}
	if c.Form.Get("posters") == "no" {
		v.Options.Set("posters", "no")
	}
	q.Limit = catalog.MaxPageSize
	films, err := p.Search.Movies(c.Context(), q)
	if err != nil {
		return v, err
	}
	v.Films = films.Items
	v.Chain, err = p.Programme.HasCinemaBesides(c.Context(), []catalog.ID{c.Cinema.ID})
	return v, err
}

// Snippet is the widget's markup. The link stays wherever the script does not run.
func (v view) Snippet(l *i18n.Language) string {
	var attributes strings.Builder
	for _, name := range slices.Sorted(maps.Keys(v.Options)) {
		fmt.Fprintf(&attributes, ` data-%s="%s"`, name, html.EscapeString(v.Options.Get(name)))
	}
	return fmt.Sprintf("<a href=\"%s\" target=\"_top\" data-usher-link>%s</a>\n<script src=\"%s\"%s async></script>",
		html.EscapeString(v.Link()), html.EscapeString(l.T("Showtimes and tickets")),
		html.EscapeString(v.Origin+web.WidgetScriptPath), attributes.String())
}

// Link leads to the same shows in the shop.
func (v view) Link() string { return v.address(web.WhatsOnPath) }

// Feed is the calendar of the same shows.
func (v view) Feed() string { return v.address(web.FeedPath) }

func (v view) address(path string) string {
	query := maps.Clone(v.Options)
	query.Del("posters")
	return strings.TrimSuffix(v.Origin+path+"?"+query.Encode(), "?")
}

// Lobby is the path of the foyer screen.
func (v view) Lobby() string { return web.LobbyPath(v.Cinema.ID) }

// Reachable reports whether a public site can load the script. Browsers block plain HTTP on pages with HTTPS.
func (v view) Reachable() bool { return strings.HasPrefix(v.Origin, "https://") }
