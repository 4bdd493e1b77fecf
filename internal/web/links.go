package web

import (
	"html"
	"html/template"
	"strings"

	"github.com/usher-cinema/usher/internal/text/i18n"
)

// Link leads to one of our own addresses.
type Link struct {
	Text    i18n.Text
	URL     string
	Current bool
}

// listOfLinks is written by hand, as a template spends a fifth of a small page's time on its menus.
// Current is what aria-current says of the one that is.
func listOfLinks(l *i18n.Language, links []Link, current string) template.HTML {
	if len(links) == 0 {
		return ""
	}
	var items strings.Builder
	for _, link := range links {
		items.WriteString(`<li><a href="` + html.EscapeString(link.URL) + `"`)
		if link.Current {
			items.WriteString(` aria-current="` + current + `"`)
		}
		items.WriteString(">" + html.EscapeString(link.Text.In(l)) + "</a></li>")
	}
	return template.HTML("<ul>" + items.String() + "</ul>")
}
