package web

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// The addresses that other sites and calendars keep.
const (
	WidgetScriptPath = "/embed.js"
	WhatsOnPath      = "/whats-on"
	FeedPath         = "/programme.ics"
)

// LobbyPath is the address of a cinema's foyer screen.
func LobbyPath(cinema catalog.ID) string { return "/lobby/" + cinema.String() }

// SyndicatedPosterPath is [PosterPath] for the widget and the foyer screen, in their small size.
func SyndicatedPosterPath(movie catalog.ID) string { return "/embed" + PosterPath(movie) + "?w=240" }

func (s *Site) addSyndicatedAssets() {
	const maxAge = 5 * time.Minute
	s.Syndicated("GET "+WidgetScriptPath, maxAge, serveWidgetScript)
	s.Syndicated("GET /embed/posters/{movie}", maxAge, s.servePicture(brand.Poster), "w")
	s.Syndicated("GET /previews/{movie}/poster.jpg", maxAge, s.servePreviewImage)
	// A worker can serve only the pages beside it.
	s.Unlimited("GET /lobby/worker.js", func(c *Call) error {
		return c.Send(mediaTypes[".js"], AssetContent("lobby-worker.js"))
	})
}

// serveWidgetScript puts in what the widget says when it cannot reach the server. "" is for a page in none of the shop's languages.
func serveWidgetScript(c *Call) error {
	say := func(l *i18n.Language) map[string]string {
		return map[string]string{
			"failure": l.T("The showtimes cannot be loaded at the moment."), "shop": l.T("Go to the box office"), "retry": l.T("Try again"),
		}
	}
	wordings := map[string]any{"": say(c.Language)}
	for _, l := range c.choice.offered {
		wordings[strings.ToLower(l.Tag)] = say(l)
	}
	encoded, _ := json.Marshal(wordings) // plain values always encode
	return c.Send(mediaTypes[".js"], bytes.Replace(AssetContent("embed.js"), []byte("{ /* wordings */ }"), encoded, 1))
}

// AssetContent is a file in the assets folder. It panics if there is none.
func AssetContent(name string) []byte {
	content, err := assets.ReadFile("assets/" + name)
	if err != nil {
		panic(err)
	}
	return content
}

// Origin is the public URL or, where the server does not know it, what the request was sent to.
func (c *Call) Origin() string {
	switch {
	case c.site.app.PublicURL != "":
		return c.site.app.PublicURL
	case c.TLS != nil:
		return "https://" + c.Host
	}
	return "http://" + c.Host
}
