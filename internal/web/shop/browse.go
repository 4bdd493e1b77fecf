package shop

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
)

const (
	postersPerCity = 4
	// comingOnFirstPage is how many films that are coming soon follow the day's.
	comingOnFirstPage = 5
)

var citiesPage, cityPage, searchPage = newPage("cities"), newPage("city"), newPage("search")

type cityCard struct {
	city
	Cinemas []*catalog.Cinema
	Movies  []catalog.Movie
}

func (s shop) home(c *web.Call) error {
	cities, err := s.cities(c.Context())
	if err != nil {
		return err
	}
	if len(cities) == 1 {
		return s.whatsOn(c, cities[0], false)
	}
	cards := make([]cityCard, len(cities))
	for i, in := range cities {
		cinemas, err := s.Search.RecentCinemas(c.Context(), in.ID.String())
		if err != nil {
			return err
		}
		movies, err := s.Search.Movies(c.Context(), catalog.Query{City: in.ID.String(), Limit: postersPerCity})
		if err != nil {
			return err
		}
		cards[i] = cityCard{in, cinemas, movies.Items}
	}
	return c.Render(http.StatusOK, citiesPage, cards)
}

// loadCity returns the city in the address, and whether there are others.
func (s shop) loadCity(c *web.Call) (in city, others bool, err error) {
	cities, err := s.cities(c.Context())
	if err == nil {
		name := c.PathValue("city")
		in, err = findCity(cities, func(in city) bool { return in.Path == "/cities/"+name || in.ID.String() == name })
	}
	return in, len(cities) > 1, err
}

// loadCinemas returns the city in the address, with its cinemas.
func (s shop) loadCinemas(c *web.Call) (in city, cinemas []*catalog.Cinema, err error) {
	in, _, err = s.loadCity(c)
	if err == nil {
		cinemas, err = s.Search.RecentCinemas(c.Context(), in.ID.String())
	}
	if len(cinemas) > 0 {
		c.AtCinema(cinemas[0])
	}
	return in, cinemas, err
}

func (s shop) city(c *web.Call) error {
	in, others, err := s.loadCity(c)
	if err != nil {
		return err
	}
	return s.whatsOn(c, in, others)
}

// filmCard is a poster with its times at one cinema, or a summary of those at several.
type filmCard struct {
	catalog.Movie
	URL     string
	Facts   facts
	Times   []showtime
	Summary i18n.Text
	shows   int
}

func filmCards(shows []showtime, withTimes bool, path func(catalog.Movie) string) (films []filmCard) {
	for _, own := range groupBy(shows, func(s showtime) catalog.ID { return s.MovieID }) {
		first := own[0]
		film := filmCard{Movie: catalog.Movie{ID: first.MovieID, Title: first.Movie}, shows: len(own)}
		film.Facts, film.URL = factsOf(first.Details, first.MinimumAge), path(film.Movie)
		switch {
		case withTimes:
			film.Times = own
		case len(own) == 1:
			film.Summary = i18n.Message("At %s|a time", first.Clock())
		default:
			film.Summary = i18n.Plural(len(own), "%d show from %s", "%d shows from %s", len(own), first.Clock())
		}
		films = append(films, film)
	}
	return films
}

type cityView struct {
	*programme
	Films []filmCard
	// OneCinema is set if the films have their times.
	OneCinema, OtherCities bool
	Query                  string
	Seasons                []link
	Coming                 []filmCard
}

func (s shop) whatsOn(c *web.Call, in city, otherCities bool) error {
	if title := strings.TrimSpace(c.Form.Get("q")); title != "" {
		return s.search(c, in, title)
	}
	p, err := s.programme(c, in, 0)
	if err != nil {
		return err
	}
	h, err := s.Search.Highlights(c.Context(), in.ID)
	if err != nil {
		return err
	}
	view := cityView{programme: p, OneCinema: len(p.Cinemas) == 1 || p.filters.query.Has("cinema"), OtherCities: otherCities}
	view.Films = filmCards(p.shows, view.OneCinema, func(movie catalog.Movie) string { return p.filters.at(in.FilmPath(movie)) })
	slices.SortStableFunc(view.Films, func(a, b filmCard) int { return cmp.Compare(b.shows, a.shows) })
	view.Coming = comingCards(in, h.Coming[:min(len(h.Coming), comingOnFirstPage)])
	for _, season := range h.Seasons {
		view.Seasons = append(view.Seasons, link{Text: i18n.Own(season.Name), URL: in.SeasonPath(season)})
	}
	previewCity(c, in, view.Films)
	return c.Render(http.StatusOK, cityPage, view)
}

// CinemaPath leads to a cinema's page.
func (cityView) CinemaPath(cinema *catalog.Cinema) string { return cinemaPath(cinema) }

// search looks through every day, since whoever names a film wants it whenever it is on.
func (s shop) search(c *web.Call, in city, title string) error {
	movies, err := s.movies(c.Context(), catalog.Query{City: in.ID.String(), Movie: title})
	if err != nil {
		return err
	}
	films := make([]filmCard, len(movies))
	for i, movie := range movies {
		films[i] = filmCard{Movie: movie, URL: in.FilmPath(movie), Facts: factsOf(catalog.Details{}, movie.MinimumAge)}
	}
	coming, err := s.searchAnnounced(c.Context(), in, title)
	if err != nil {
		return err
	}
	return c.Render(http.StatusOK, searchPage, struct {
		City  city
		Query string
		Films []filmCard
	}{in, title, append(films, coming...)})
}

var textPage = newPage("text")

// text serves one of the pages that the cinema has written.
func (s shop) text(text brand.Text) web.Handler {
	return func(c *web.Call) error {
		settings, err := s.Brand.Get(c.Context())
		if err != nil {
			return err
		}
		if settings.Text(text.Name) == "" {
			return web.ErrNoPage
		}
		return c.Render(http.StatusOK, textPage, map[string]any{"Title": text.Title, "Text": settings.Text(text.Name)})
	}
}
