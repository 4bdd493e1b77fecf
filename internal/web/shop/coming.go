package shop

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/search"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/web"
)

var comingPage = newPage("coming")

// comingFilm says when a film that cannot be booked yet is coming. OnSale is nil unless the start of its sales is known.
type comingFilm struct{ Day, OnSale i18n.Text }

func comingDay(film search.Coming) i18n.Text { return i18n.Time(film.Day, "2 January 2006") }

func comingCards(in city, coming []search.Coming) []filmCard {
	films := make([]filmCard, len(coming))
	for i, film := range coming {
		films[i] = filmCard{Movie: film.Movie, URL: in.FilmPath(film.Movie), Summary: i18n.Message("From %s|a date", comingDay(film))}
	}
	return films
}

// findComing is nil unless the film is coming soon in the city.
func (s shop) findComing(ctx context.Context, in city, cinemas []*catalog.Cinema, movie catalog.ID) (*comingFilm, error) {
	h, err := s.Search.Highlights(ctx, in.ID)
	i := slices.IndexFunc(h.Coming, func(film search.Coming) bool { return film.ID == movie })
	if i < 0 {
		return nil, err
	}
	found := &comingFilm{Day: comingDay(h.Coming[i])}
	if start := h.Coming[i].SalesStart; !start.IsZero() && len(cinemas) > 0 {
		found.OnSale = display.ShortWhen(cinemas[0], start)
	}
	return found, err
}

func (s shop) comingSoon(c *web.Call) error {
	in, _, err := s.loadCinemas(c)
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
		Films     []filmCard
	}{in, s.absolute(in.ComingPath()), comingCards(in, h.Coming)})
}

// searchAnnounced finds by title the films that have no public show in the city yet.
func (s shop) searchAnnounced(ctx context.Context, in city, title string) (films []filmCard, err error) {
	h, err := s.Search.Highlights(ctx, in.ID)
	for _, film := range h.Coming {
		if film.SalesStart.IsZero() && strings.Contains(names.SearchKey(film.Title), names.SearchKey(title)) {
			films = append(films, filmCard{Movie: film.Movie, URL: in.FilmPath(film.Movie), Summary: i18n.Message("Coming soon")})
		}
	}
	return films, err
}
