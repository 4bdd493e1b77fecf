package shop

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
)

var filmPage = newPage("film")

type filmView struct {
	*programme
	Movie    catalog.Movie
	Facts    facts
	HasStill bool
	Back     string
	ByCinema [][]showtime
	Events   []*event
	// Coming is set until the film goes on sale in the city.
	Coming *comingFilm
	Alert  alertForm
}

// HasAbout reports whether there is anything to say below the times.
func (v filmView) HasAbout() bool {
	return v.Movie.Synopsis+v.Movie.Director+v.Movie.Country != "" || v.Movie.Cast != ""
}

// Genres is nil for a film without any.
func (v filmView) Genres() i18n.Text { return listOf(v.Movie.Genres.All(), i18n.Own) }

// loadFilm returns the city and the film in the address.
func (s shop) loadFilm(c *web.Call) (in city, movie catalog.Movie, err error) {
	in, _, err = s.loadCity(c)
	if err != nil {
		return in, movie, err
	}
	id, err := trailingID(c.PathValue("film"))
	if err == nil {
		movie, err = c.PublicMovie(id)
	}
	return in, movie, err
}

func (s shop) film(c *web.Call) error {
	in, movie, err := s.loadFilm(c)
	if err != nil {
		return err
	}
	p, err := s.programme(c, in, movie.ID)
	if err != nil {
		return err
	}
	still, err := s.Brand.PictureTag(c.Context(), brand.Still, movie.ID)
	if err != nil {
		return err
	}
	p.Canonical = s.absolute(in.FilmPath(movie))
	view := filmView{programme: p, Movie: movie, HasStill: still != "", Back: p.filters.at(in.Path), ByCinema: byCinema(p.shows)}
	var details catalog.Details
	if len(p.wholeDay) > 0 {
		details = p.wholeDay[0].Details
	}
	view.Facts = factsOf(details, movie.MinimumAge)
	if movie.Year != 0 {
		view.Facts.Others = append(view.Facts.Others, i18n.Raw(strconv.Itoa(movie.Year)))
	}
	if !slices.ContainsFunc(p.wholeDay, func(show showtime) bool { return !show.early }) {
		view.Coming, err = s.findComing(c.Context(), in, p.Cinemas, movie.ID)
		view.Alert = s.alertForm(in, movie)
	}
	if err != nil {
		return err
	}
	view.Events = s.briefEvents(c.Language, view.ByCinema, movie, view.HasStill)
	previewFilm(c, in, movie)
	return c.Render(http.StatusOK, filmPage, view)
}
