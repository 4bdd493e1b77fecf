package api

import (
	"net/http"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/cinema/programme"
)

const venuesPath = "/v1/catalog/cinemas"

func (s server) venueRoutes() []route {
	return []route{
		handle(route{
			Method: "GET", Path: venuesPath, ID: "listVenues", Summary: "List your cinemas with their policies",
			Query: []parameter{{"name", "Any part of the cinema's or its city's name"}, cursorParameter},
		}, func(c *call, _ none) (catalog.Page[venue], error) {
			found, err := s.Search.FindCinemas(c.Context(), c.caller.Cinemas, c.query("name"), c.query("cursor"))
			return pageOf(found, venueOf), err
		}),

		handle(route{
			Method: "POST", Path: venuesPath, ID: "addVenue", Summary: "Add a cinema", Description: neverOverwrites,
			ChainWide: true, Status: http.StatusCreated, MaxBody: 1 << 20,
		}, s.addVenue),

		handle(route{Method: "GET", Path: venuesPath + "/{id}", ID: "getVenue", Summary: "Get a cinema with its policies"}, onID(s.getVenue)),

		handleReplacement(route{
			Method: "PUT", Path: venuesPath + "/{id}", ID: "putVenue", Summary: "Replace a cinema's details and policies",
			Description: "What the body leaves out returns to its default, but for the settings that came after the first release, " +
				"such as memberships or a ticket type's price. Those stay until they are given empty. " +
				"The screens stay, and a new name or city renames or moves the cinema.",
			MaxBody: 1 << 20,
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
	if err := s.recordKey(c, v); err != nil {
		return v, err
	}
	id, _, err := s.Programme.AddCinema(c.Context(), v.toCatalog())
	if err != nil {
		return v, err
	}
	return s.getVenue(c, id, none{})
}

func (s server) putVenue(c *call, id catalog.ID, body replacement[venue]) (venue, error) {
	_, err := s.catalogOf(c).EditCinema(c.Context(), id, func(stored *catalog.Venue) error {
		v, err := keepLaterMembers(body.raw, venue{Policies: stored.Policies})
		if err != nil {
			return err
		}
		allowed := s.Payments.Choices(stored.Payments, false)
		for _, account := range v.Payments {
			if !c.caller.Cinemas.All() && !slices.Contains(allowed, account) {
				return fault.New(fault.Forbidden, "only a key for every cinema can add the payment account %.80q", account)
			}
		}
		*stored = v.toCatalog()
		return nil
	})
	if err != nil {
		return venue{}, err
	}
	return s.getVenue(c, id, none{})
}

const neverOverwrites = "It never changes one of the same name. If that one is just as described, as after a retry, " +
	"it is the answer, and otherwise the request is refused."

func (s server) setupRoutes() []route {
	routes := slices.Concat(s.venueRoutes(), s.screenRoutes(), s.filmRoutes(), s.seasonRoutes(), s.translationRoutes())
	for i := range routes {
		routes[i].Right = keys.Manage
	}
	return group("Set-up", routes...)
}

// catalogOf is the catalog, limited to the cinemas of the caller's key.
func (s server) catalogOf(c *call) *programme.Service { return s.Programme.Within(c.caller.Cinemas) }
