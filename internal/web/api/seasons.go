package api

import (
	"cmp"
	"net/http"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
)

const seasonsPath = "/v1/catalog/seasons"

func (s server) seasonRoutes() []route {
	return []route{
		handle(route{Method: "GET", Path: seasonsPath, ID: "listSeasons", Summary: "List the seasons and festivals, with or without shows"},
			func(c *call, _ none) (catalog.Page[catalog.Season], error) {
				return onePage(s.Programme.Seasons(c.Context()))
			}),

		handle(route{Method: "GET", Path: seasonsPath + "/{name}", ID: "getSeason", Summary: "Get a season"},
			func(c *call, _ none) (catalog.Season, error) {
				return s.Programme.Season(c.Context(), c.PathValue("name"))
			}),

		handle(route{
			Method: "PUT", Path: seasonsPath + "/{name}", ID: "putSeason", Summary: "Add or replace a season", ChainWide: true,
			Description: "A search for shows by its tag finds its programme.",
		}, s.putSeason),

		handle(route{
			Method: "DELETE", Path: seasonsPath + "/{name}", ID: "deleteSeason", Summary: "Delete a season, and keep its shows",
			ChainWide: true, Status: http.StatusNoContent,
		}, func(c *call, _ none) (none, error) {
			return none{}, s.Programme.DeleteSeason(c.Context(), c.PathValue("name"))
		}),
	}
}

func (s server) putSeason(c *call, season catalog.Season) (catalog.Season, error) {
	named := catalog.Season{Name: c.PathValue("name")}
	season.Name = cmp.Or(season.Name, named.Name)
	if season.Slug() != named.Slug() {
		return season, fault.New(fault.Invalid, "the name in the body is not the one in the path")
	}
	if _, err := s.Programme.Apply(c.Context(), catalog.Changes{Seasons: []catalog.Season{season}}, false); err != nil {
		return season, err
	}
	return s.Programme.Season(c.Context(), season.Name)
}
