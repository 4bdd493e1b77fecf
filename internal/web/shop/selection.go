package shop

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/web"
)

// selectionParameters narrow the widget, its plain link and the calendar feed. A place or a film is given by its name or id.
var selectionParameters = []string{"city", "cinema", "film", "kind"}

// selection is the part of the programme that a request names.
type selection struct {
	// cities are those that remain, and cinema is nil unless one is named.
	cities []city
	cinema *catalog.Cinema
	// movie is zero unless one is named. Then missing is set if the public knows of no such film.
	movie   catalog.Movie
	missing bool
}

func (s shop) loadSelection(c *web.Call) (chosen selection, err error) {
	ctx := c.Context()
	field := func(name string) string { return strings.TrimSpace(c.Form.Get(name)) }
	chosen.cities, err = s.cities(ctx)
	if err != nil {
		return chosen, err
	}
	if name := field("city"); name != "" {
		chosen.cities = slices.DeleteFunc(chosen.cities, func(in city) bool { return !isCalled(name, in.Name, in.ID) })
		if len(chosen.cities) == 0 {
			return chosen, fault.New(fault.NotFound, "there is no city called %.40q", name)
		}
	}
	if name := field("cinema"); name != "" {
		chosen.cinema, err = s.findCinema(ctx, field("city"), name)
		if err != nil {
			return chosen, err
		}
		c.AtCinema(chosen.cinema)
		chosen.cities = slices.DeleteFunc(chosen.cities, func(in city) bool { return names.Key(in.Name) != names.Key(chosen.cinema.City) })
	}
	if name := field("film"); name != "" {
		chosen.movie, err = s.findMovie(c, name)
		chosen.missing = errors.Is(err, fault.NotFound)
		if chosen.missing {
			return chosen, nil
		}
	}
	return chosen, err
}

// namesNothing reports whether an error is due to the selection itself.
func namesNothing(err error) bool {
	return errors.Is(err, fault.NotFound) || errors.Is(err, fault.Invalid)
}

func isCalled(given, name string, id catalog.ID) bool {
	return given == id.String() || names.SearchKey(given) == names.SearchKey(name)
}

func (s shop) findCinema(ctx context.Context, city, name string) (*catalog.Cinema, error) {
	cinemas, err := s.Search.RecentCinemas(ctx, city)
	cinemas = slices.DeleteFunc(cinemas, func(c *catalog.Cinema) bool { return !isCalled(name, c.Name, c.ID) })
	switch {
	case err != nil:
		return nil, err
	case len(cinemas) == 0:
		return nil, fault.New(fault.NotFound, "there is no cinema called %.40q", name)
	case len(cinemas) > 1:
		return nil, fault.New(fault.Invalid, "several cinemas are called %.40q, so give the city too", name)
	}
	return cinemas[0], nil
}

// findMovie tries titles first, since "1917" could be an id too.
func (s shop) findMovie(c *web.Call, name string) (catalog.Movie, error) {
	movies, err := s.movies(c.Context(), catalog.Query{Movie: name})
	if err != nil {
		return catalog.Movie{}, err
	}
	if i := slices.IndexFunc(movies, func(m catalog.Movie) bool { return isCalled(name, m.Title, m.ID) }); i >= 0 {
		return movies[i], nil
	}
	id, err := catalog.ParseID(name)
	if err != nil {
		return catalog.Movie{}, err
	}
	return c.PublicMovie(id)
}

// query finds the selection's shows that are on sale.
func (sel selection) query() (q catalog.Query) {
	q.MovieID = sel.movie.ID
	if len(sel.cities) == 1 {
		q.City = sel.cities[0].ID.String()
	}
	if sel.cinema != nil {
		q.CinemaID = sel.cinema.ID
	}
	return q
}

// citiesShowing leaves out the cities in which the selection's film is not on sale, unless that is all of them.
func (s shop) citiesShowing(ctx context.Context, sel selection) ([]city, error) {
	if sel.movie.ID == 0 || len(sel.cities) == 1 {
		return sel.cities, nil
	}
	var showing []city
	for _, in := range sel.cities {
		found, err := s.Search.Shows(ctx, catalog.Query{City: in.ID.String(), MovieID: sel.movie.ID, Limit: 1})
		if err != nil {
			return nil, err
		}
		if len(found.Items) > 0 {
			showing = append(showing, in)
		}
	}
	if showing == nil {
		return sel.cities, nil
	}
	return showing, nil
}

// shopPath is the page of the shop that has the selection's shows in a city.
func (sel selection) shopPath(in city, f filters) string {
	path, cinema := in.Path, ""
	if sel.movie.ID != 0 {
		path = in.FilmPath(sel.movie)
	}
	if sel.cinema != nil {
		cinema = sel.cinema.ID.String()
	}
	return f.at(path, "cinema", cinema)
}

// openSelection is the widget's plain link. It leads to the nearest page that there is, since other sites keep it for years.
func (s shop) openSelection(c *web.Call) error {
	sel, err := s.loadSelection(c)
	if namesNothing(err) {
		return c.Redirect("/")
	}
	if err != nil {
		return err
	}
	cities, err := s.citiesShowing(c.Context(), sel)
	if err != nil {
		return err
	}
	if len(cities) != 1 {
		return c.Redirect("/")
	}
	return c.Redirect(sel.shopPath(cities[0], readFilters(c.URL)))
}
