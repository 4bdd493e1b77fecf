package api

import (
	"net/http"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/keys"
	"github.com/usher-cinema/usher/internal/programme"
	"github.com/usher-cinema/usher/internal/store"
)

const (
	venuesPath = "/v1/catalog/cinemas"
	filmsPath  = "/v1/catalog/movies"
	neverOver  = "It never changes one of the same name. If that one is just as described, as after a retry, it is the answer, and otherwise the request is refused."
)

func (s server) setupRoutes() []route {
	routes := slices.Concat(s.venueRoutes(), s.screenRoutes(), s.filmRoutes())
	for i := range routes {
		routes[i].Right = keys.Manage
	}
	return group("Set-up", routes...)
}

// catalogOf is the catalog as far as the caller's key reaches.
func (s server) catalogOf(c *call) *programme.Service { return s.Programme.Within(c.caller.Cinemas) }

// onID gives an operation the id in the path.
func onID[In, Out any](op func(*call, catalog.ID, In) (Out, error)) func(*call, In) (Out, error) {
	return parsing(func(c *call) (catalog.ID, error) { return catalog.ParseID(c.PathValue("id")) }, op)
}

func pageOf[From, To any](found catalog.Page[From], convert func(From) To) catalog.Page[To] {
	page := catalog.Page[To]{Items: make([]To, len(found.Items)), Next: found.Next}
	for i, item := range found.Items {
		page.Items[i] = convert(item)
	}
	return page
}

func (s server) venueRoutes() []route {
	return []route{
		handle(route{
			Method: "GET", Path: venuesPath, ID: "listVenues", Summary: "List your cinemas with their policies",
			Query: []parameter{{"name", "Any part of the cinema's or its city's name"}, cursorParameter},
		}, func(c *call, _ none) (catalog.Page[venue], error) {
			found, err := s.catalogOf(c).FindCinemas(c.Context(), c.query("name"), c.query("cursor"))
			return pageOf(found, venueOf), err
		}),

		handle(route{
			Method: "POST", Path: venuesPath, ID: "addVenue", Summary: "Add a cinema", Description: neverOver,
			ChainWide: true, Status: http.StatusCreated, MaxBody: 1 << 20,
		}, s.addVenue),

		handle(route{Method: "GET", Path: venuesPath + "/{id}", ID: "getVenue", Summary: "Get a cinema with its policies"}, onID(s.getVenue)),

		handle(route{
			Method: "PUT", Path: venuesPath + "/{id}", ID: "putVenue", Summary: "Replace a cinema's details and policies",
			Description: "What the body leaves out returns to its default. The screens stay, and a new name or city renames or moves the cinema.",
			MaxBody:     1 << 20,
		}, onID(s.putVenue)),
	}
}

func (s server) getVenue(c *call, id catalog.ID, _ none) (venue, error) {
	cinema, err := s.catalogOf(c).Cinema(c.Context(), id)
	if err != nil {
		return venue{}, err
	}
	return venueOf(cinema), nil
}

func (s server) addVenue(c *call, v venue) (venue, error) {
	if err := s.noteKey(c, v); err != nil {
		return v, err
	}
	id, _, err := s.Programme.AddCinema(c.Context(), v.described())
	if err != nil {
		return v, err
	}
	return s.getVenue(c, id, none{})
}

func (s server) putVenue(c *call, id catalog.ID, v venue) (venue, error) {
	_, err := s.catalogOf(c).EditCinema(c.Context(), id, func(stored *catalog.Venue) error {
		allowed := s.Money.Choices(stored.Payments, false)
		for _, account := range v.Payments {
			if len(c.caller.Cinemas) > 0 && !slices.Contains(allowed, account) {
				return fault.New(fault.Forbidden, "only a key for every cinema can add the payment account %.80q", account)
			}
		}
		*stored = v.described()
		return nil
	})
	if err != nil {
		return v, err
	}
	return s.getVenue(c, id, none{})
}

// film is a movie with its opening.
type film struct {
	ID    catalog.ID `json:"id,omitempty" doc:"Ignored in a request"`
	Title string     `json:"title"`
	catalog.Opening
}

func (f film) release() catalog.Release { return catalog.Release{Title: f.Title, Opening: f.Opening} }

func (s server) filmRoutes() []route {
	return []route{
		handle(route{
			Method: "GET", Path: filmsPath, ID: "listFilms", Summary: "List all movies, with or without shows",
			Query: []parameter{{"title", "Any part of it, whatever its case or accents"}, cursorParameter},
		}, func(c *call, _ none) (catalog.Page[film], error) {
			found, err := s.Programme.FindMovies(c.Context(), c.query("title"), c.query("cursor"))
			return pageOf(found, func(m store.MovieRecord) film { return film{m.ID, m.Title, m.Opening} }), err
		}),

		handle(route{
			Method: "POST", Path: filmsPath, ID: "addFilm", Summary: "Add a movie", Description: neverOver, ChainWide: true, Status: http.StatusCreated,
		}, s.addFilm),

		handle(route{Method: "GET", Path: filmsPath + "/{id}", ID: "getFilm", Summary: "Get a movie with its opening"}, onID(s.getFilm)),

		handle(route{Method: "PUT", Path: filmsPath + "/{id}", ID: "putFilm", Summary: "Replace a movie's title and opening", ChainWide: true}, onID(s.putFilm)),
	}
}

func (s server) getFilm(c *call, id catalog.ID, _ none) (film, error) {
	release, err := s.Programme.Release(c.Context(), id)
	return film{id, release.Title, release.Opening}, err
}

func (s server) addFilm(c *call, f film) (film, error) {
	if err := s.noteKey(c, f); err != nil {
		return f, err
	}
	id, _, err := s.Programme.AddMovie(c.Context(), f.release())
	if err != nil {
		return f, err
	}
	return s.getFilm(c, id, none{})
}

func (s server) putFilm(c *call, id catalog.ID, f film) (film, error) {
	_, err := s.Programme.EditMovie(c.Context(), id, func(stored *catalog.Release) error {
		*stored = f.release()
		return nil
	})
	if err != nil {
		return f, err
	}
	return s.getFilm(c, id, none{})
}
