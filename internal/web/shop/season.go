package shop

import (
	"errors"
	"net/http"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
)

var seasonPage = newPage("season")

// maxSeasonShows bounds a season's page.
const maxSeasonShows = 500

type seasonDay struct {
	Date  i18n.Text
	Films []filmCard
}

type seasonView struct {
	catalog.Season
	City      city
	Canonical string
	Days      []seasonDay
	// Cut is set if there are later shows than those listed.
	Cut bool
}

// season is found only while it has a public show to come, so that the name of a private one stays private.
func (s shop) season(c *web.Call) error {
	in, cinemas, err := s.loadCinemas(c)
	if err != nil {
		return err
	}
	season, err := s.Programme.Season(c.Context(), c.PathValue("season"))
	if errors.Is(err, fault.NotFound) {
		return web.ErrNoPage
	}
	if err != nil {
		return err
	}
	listings, err := s.listings(c.Context(), catalog.Query{City: in.ID.String(), Tag: season.ShowTag()})
	if err != nil {
		return err
	}
	view := seasonView{Season: season, City: in, Canonical: s.absolute(in.SeasonPath(season)), Cut: len(listings) > maxSeasonShows}
	shows := showtimes(listings[:min(len(listings), maxSeasonShows)], cinemas, s.Now())
	if len(shows) == 0 {
		return web.ErrNoPage
	}
	for i := range shows {
		show := &shows[i]
		show.Tags = slices.DeleteFunc(show.Tags, func(tag string) bool { return sameLabel(tag, season.ShowTag()) })
		if len(cinemas) > 1 {
			show.Place = show.Cinema
		}
	}
	for _, day := range groupBy(shows, showtime.date) {
		films := filmCards(day, true, func(movie catalog.Movie) string { return in.FilmPath(movie) + "?date=" + day[0].date() })
		view.Days = append(view.Days, seasonDay{longDate(day[0].day()), films})
	}
	previewSeason(c, in, season, shows[0])
	return c.Render(http.StatusOK, seasonPage, view)
}
