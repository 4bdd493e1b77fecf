package translations

import (
	"github.com/usher-cinema/usher/internal/cinema/glossary"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
)

// tab is one kind of the cinemas' own words.
type tab struct {
	Key       string
	Title     i18n.Text
	originals func(pages, *office.Call, *view) ([]string, error)
	// searches is set if originals itself keeps to what is searched for.
	searches bool
}

var tabs = []tab{
	{Key: "films", Title: i18n.Message("Films"), originals: pages.ofFilms, searches: true},
	{Key: "shows", Title: i18n.Message("Shows and seasons"), originals: pages.ofShows},
	{Key: "cinemas", Title: i18n.Message("Tickets and cinemas"), originals: pages.ofCinemas},
	{Key: "terms", Title: i18n.Message("Terms, privacy and contact"), originals: pages.ofTexts},
	{Key: "all", Title: i18n.Message("All that is translated"), originals: pages.ofStored},
}

func (p pages) ofFilms(c *office.Call, v *view) (originals []string, err error) {
	found, err := p.Search.FindMovies(c.Context(), v.Search, v.Cursor)
	for _, movie := range found.Items {
		originals = append(originals, glossary.OfMovie(movie.Movie)...)
	}
	v.Next = found.Next
	return originals, err
}

func (p pages) ofShows(c *office.Call, _ *view) ([]string, error) {
	return p.Glossary.OfShows(c.Context())
}

func (p pages) ofCinemas(c *office.Call, _ *view) (originals []string, err error) {
	cinemas, err := p.Search.AllCinemas(c.Context())
	for _, cinema := range cinemas {
		originals = append(originals, glossary.OfCinema(cinema)...)
	}
	return originals, err
}

func (p pages) ofTexts(c *office.Call, _ *view) ([]string, error) {
	settings, err := p.Brand.Get(c.Context())
	return settings.Texts[:], err
}

// ofStored includes those whose original has changed since, so that they can be copied or removed.
func (pages) ofStored(_ *office.Call, v *view) (originals []string, _ error) {
	for _, t := range v.stored {
		originals = append(originals, t.Original)
	}
	return originals, nil
}
