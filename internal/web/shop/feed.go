package shop

import (
	"html/template"
	"net/http"
	"net/url"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
)

// maxFeedShows keeps a chain's feed under a megabyte or so.
const maxFeedShows = 2000

var feedsPage = newPage("feeds")

func (s shop) feed(c *web.Call, sel selection) (err error) {
	feed := tickets.Feed{Name: c.SiteName(), MadeAt: s.Now(), Language: c.Language}
	switch {
	case sel.movie.ID != 0:
		feed.Name = c.Language.Own(sel.movie.Title)
	case sel.cinema != nil:
		feed.Name = sel.cinema.Name
	}
	var shows []showtime
	if !sel.missing {
		shows, err = s.upcoming(c.Context(), sel.query(), readFilters(c.URL), maxFeedShows)
	}
	if err != nil {
		return err
	}
	for _, show := range shows {
		var labels []string
		for _, name := range kindNames(show.Details) {
			labels = append(labels, name.In(c.Language))
		}
		feed.Shows = append(feed.Shows, tickets.FeedShow{
			Listing: show.Listing, Venue: show.cinema, Labels: labels, URL: s.absolute(show.URL()),
		})
	}
	file := feed.File()
	return c.Send(file.MediaType, file.Content)
}

// feedLink leads to one cinema's feed.
type feedLink struct {
	*catalog.Cinema
	URL string
}

// Subscribe is the address that opens a calendar app. An https link would import the shows once, and never update them.
func (l feedLink) Subscribe() template.URL {
	_, rest, _ := strings.Cut(l.URL, "://")
	return template.URL("webcal://" + rest)
}

func (s shop) feeds(c *web.Call) error {
	cinemas, err := s.Search.RecentCinemas(c.Context(), "")
	if err != nil {
		return err
	}
	links := make([]feedLink, len(cinemas))
	for i, cinema := range cinemas {
		query := url.Values{"cinema": {cinema.ID.String()}}
		if i18n.Get(cinema.Locale).Tag != c.Language.Tag {
			query.Set("lang", c.Language.Tag) // a calendar says nothing of its reader
		}
		links[i] = feedLink{cinema, c.Origin() + web.FeedPath + "?" + query.Encode()}
	}
	return c.Render(http.StatusOK, feedsPage, links)
}
