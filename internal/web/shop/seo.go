package shop

import (
	"cmp"
	"context"
	"encoding/xml"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/web"
)

// maxSitemapURLs is the limit of the sitemap protocol.
const maxSitemapURLs = 50_000

func (s shop) robots(c *web.Call) error {
	// Filters combine into endless addresses, none of which shows anything new.
	text := "User-agent: *\nDisallow: /tickets/\nDisallow: /return/\nDisallow: /waitlist/\nDisallow: /sign-in\n" +
		"Disallow: /account\nDisallow: /alerts/\nDisallow: /v1/\nDisallow: /cities/*?\nDisallow: /?\n"
	if s.PublicURL != "" {
		text += "Sitemap: " + s.absolute("/sitemap.xml") + "\n"
	}
	return c.Send("text/plain; charset=utf-8", []byte(text))
}

func (s shop) sitemap(c *web.Call) error {
	cities, err := s.cities(c.Context())
	if err != nil || s.PublicURL == "" {
		return cmp.Or[error](err, web.ErrNoPage)
	}
	type entry struct {
		Location string `xml:"loc"`
	}
	entries := []entry{{s.absolute("/")}}
	for _, in := range cities {
		paths, err := s.pagesOf(c.Context(), in)
		if err != nil {
			return err
		}
		for _, path := range paths {
			entries = append(entries, entry{s.absolute(path)})
		}
	}
	shows, err := s.listings(c.Context(), catalog.Query{})
	if err != nil {
		return err
	}
	for _, show := range shows {
		entries = append(entries, entry{s.absolute(showPath(show.ID))})
	}
	body, err := xml.Marshal(struct {
		XMLName xml.Name `xml:"http://www.sitemaps.org/schemas/sitemap/0.9 urlset"`
		Entries []entry  `xml:"url"`
	}{Entries: entries[:min(len(entries), maxSitemapURLs)]})
	if err != nil {
		return err
	}
	c.W.Header().Set("Cache-Control", "public, max-age=3600")
	return c.Send("application/xml", append([]byte(xml.Header), body...))
}

// pagesOf lists a city's own page, and those of its cinemas, seasons and films.
func (s shop) pagesOf(ctx context.Context, in city) ([]string, error) {
	cinemas, err := s.Search.RecentCinemas(ctx, in.ID.String())
	if err != nil {
		return nil, err
	}
	h, err := s.Search.Highlights(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	movies, err := s.movies(ctx, catalog.Query{City: in.ID.String()})
	paths := []string{in.Path}
	for _, cinema := range cinemas {
		paths = append(paths, cinemaPath(cinema))
	}
	for _, season := range h.Seasons {
		paths = append(paths, in.SeasonPath(season))
	}
	if len(h.Coming) > 0 {
		paths = append(paths, in.ComingPath())
	}
	for _, film := range h.Coming {
		if film.SalesStart.IsZero() { // the others have shows, and so are among the movies
			movies = append(movies, film.Movie)
		}
	}
	for _, movie := range movies {
		paths = append(paths, in.FilmPath(movie))
	}
	return paths, err
}
