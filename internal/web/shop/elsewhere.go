package shop

import (
	"context"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/web"
)

// addElsewhere adds the routes that show the programme outside the shop.
func (s shop) addElsewhere(site *web.Site) {
	site.Syndicated("GET /embed", 15*time.Second, s.widget, slices.Concat(selectionParameters, widgetParameters)...)
	site.Syndicated("GET /lobby/{cinema}", 2*time.Second, s.lobby)
	site.Syndicated("GET "+web.FeedPath, time.Minute, web.Load(s.loadSelection, s.feed), selectionParameters...)
	site.Public("GET "+web.WhatsOnPath, s.openSelection)
	site.Public("GET /calendar", s.feeds)
}

// Poster is the address of the film's poster outside the shop.
func (s showtime) Poster() string { return web.SyndicatedPosterPath(s.MovieID) }

// upcoming lists the first shows on sale that a query finds and the filters admit, of any days and cinemas.
func (s shop) upcoming(ctx context.Context, q catalog.Query, f filters, most int) (shows []showtime, err error) {
	cinemas, err := s.Search.RecentCinemas(ctx, q.City)
	if err != nil {
		return nil, err
	}
	now := s.Now()
	_, err = readAllPages(func(cursor string) (catalog.Page[catalog.Listing], error) {
		q.Cursor, q.Limit = cursor, catalog.MaxPageSize
		page, err := s.SearchShows(ctx, q)
		for _, show := range showtimes(page.Items, cinemas, now) {
			if f.matches(show) {
				shows = append(shows, show)
			}
		}
		if len(shows) >= most {
			page.Next = ""
		}
		return page, err
	})
	return shows[:min(len(shows), most)], err
}
