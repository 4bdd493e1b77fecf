package api

import (
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/web"
)

var (
	linkParameter   = parameter{tickets.LinkParameter, "The secret in the link of a show whose visibility is link. An API key needs none"}
	hiddenParameter = parameter{"hidden", "With true and an API key: also the shows that are reached by link or sold at the counter"}
)

// withLinks gives the link parameter to each route by which the public can name a show.
func withLinks(routes []route) []route {
	for i, r := range routes {
		namesShow := strings.HasPrefix(r.Path, "/v1/shows/{id}") || strings.HasPrefix(r.Path, "/v1/bookings/{id}/exchange") ||
			r.Method == "PATCH" && r.Path == "/v1/bookings/{id}"
		if namesShow && (r.Right == "" || r.TakesBuyerToken()) {
			routes[i].Query = append(slices.Clone(r.Query), linkParameter)
		}
	}
	return routes
}

func (s server) searchShows(c *call, q catalog.Query, _ none) (found catalog.Page[catalog.Listing], err error) {
	q.Hidden, err = c.flag(hiddenParameter.Name)
	switch {
	case err != nil:
		return found, err
	case q.Hidden && c.caller.Client != "":
		return found, fault.New(fault.Unauthorized, "a search for hidden shows needs an API key")
	}
	q.Channel = c.caller.Channel()
	found, err = s.SearchShows(c.Context(), q)
	found.Items = slices.DeleteFunc(found.Items, func(l catalog.Listing) bool { return !s.sees(c, l) })
	if err == nil {
		found.Items, err = s.soldThrough(c, found.Items)
	}
	return found, err
}

func (s server) getShow(c *call, id catalog.ID, _ none) (catalog.Listing, error) {
	show, err := s.ListingFor(c.Context(), id, c.caller.Channel())
	if err == nil && !s.sees(c, show) {
		return catalog.Listing{}, sales.NoShow(id)
	}
	keepPrivate(c, show.Visibility)
	return show, err
}

func (s server) sees(c *call, l catalog.Listing) bool {
	return s.Sales.Sees(&c.caller, l.ID, l.CinemaID, l.Visibility, l.LinkNumber)
}

// viewedSeats returns a show's seats, which Usher's own pages ask for with their cookies.
func (s server) viewedSeats(c *call, id catalog.ID) (*rules.Snapshot, error) {
	seats, err := s.Sales.Seats(c.Context(), id)
	if err != nil {
		return nil, err
	}
	return seats, web.CheckViewer(s.App, c.Request, c.caller, seats.Show)
}

func keepPrivate(c *call, visibility catalog.Visibility) {
	if visibility.Hidden() {
		c.w.Header()["Cache-Control"] = noStore
	}
}

// checkPoster keeps from the public the poster of a movie whose shows are all hidden.
func (s server) checkPoster(c *call, movie catalog.ID) error {
	if c.caller.Client == "" && !c.caller.IsOutsider() {
		return nil
	}
	hidden, err := s.Search.MovieIsHidden(c.Context(), movie)
	if hidden {
		return fault.New(fault.NotFound, "there is no such image")
	}
	return err
}
