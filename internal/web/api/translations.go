package api

import (
	"github.com/usher-cinema/usher/catalog"
)

func (s server) translationRoutes() []route {
	return []route{
		handle(route{
			Method: "GET", Path: "/v1/catalog/translations/{language}", ID: "listTranslations",
			Summary:     "List the translations of the cinemas' own words into a language",
			Description: "Changes to the catalog add, replace and remove them.",
		}, func(c *call, _ none) (catalog.Page[catalog.Translation], error) {
			return onePage(s.Glossary.Translations(c.Context(), c.PathValue("language")))
		}),
	}
}
