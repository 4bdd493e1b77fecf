package shop

import (
	"context"
	"net/http"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/search"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/web"
)

var comingPage = newPage("coming")

// comingFilm is a film that cannot be booked yet.
type comingFilm struct {
	catalog.Movie
	URL, Day string
	// OnSale is when sales begin, if that is known.
	OnSale string
}

func comingFilms(in city, cinemas []*catalog.Cinema, coming []search.Coming) []comingFilm {
	films := make([]comingFilm, len(coming))
	for i, film := range coming {
		films[i] = comingFilm{Movie: film.Movie, URL: in.FilmPath(film.Movie), Day: film.Day.Format("2 January 2006")}
		if !film.SalesStart.IsZero() && len(cinemas) > 0 {
			films[i].OnSale = display.ShortWhen(cinemas[0], film.SalesStart).String()
		}
	}
	return films
}

// findComing is nil unless the film is coming soon in the city.
func (s shop) findComing(ctx context.Context, in city, cinemas []*catalog.Cinema, movie catalog.ID) (found *comingFilm, err error) {
	h, err := s.Search.Highlights(ctx, in.ID)
	for i, film := range h.Coming {
		if film.ID == movie {
			found = &comingFilms(in, cinemas, h.Coming[i:i+1])[0]
		}
	}
	return found, err
}

func (s shop) comingSoon(c *web.Call) error {
	in, cinemas, err := s.loadCinemas(c)
	if err != nil {
		return err
	}
	h, err := s.Search.Highlights(c.Context(), in.ID)
	if err != nil {
		return err
	}
	return c.Render(http.StatusOK, comingPage, struct {
		City      city
		Canonical string
		Films     []comingFilm
	}{in, s.absolute(in.ComingPath()), comingFilms(in, cinemas, h.Coming)})
}

// searchAnnounced finds by title the films that have no public show in the city yet.
func (s shop) searchAnnounced(ctx context.Context, in city, title string) (films []filmCard, err error) {
	h, err := s.Search.Highlights(ctx, in.ID)
	for _, film := range h.Coming {
		if film.SalesStart.IsZero() && strings.Contains(names.SearchKey(film.Title), names.SearchKey(title)) {
			films = append(films, filmCard{Movie: film.Movie, URL: in.FilmPath(film.Movie), Summary: "Coming soon"})
		}
	}
	return films, err
}
