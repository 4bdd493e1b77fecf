package api

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/pricing"
)

func (s server) showPriceRoutes() []route {
	return group("Seats",
		handle(route{
			Method: "GET", Path: "/v1/shows/{id}/prices", ID: "getPrices", Summary: "See what tickets cost, and why",
			Description: "Each ticket type in each class, as a hold would price it now, with the steps that lead there.",
			Right:       keys.Read, ForBuyers: true,
			Query: []parameter{{"channel", "online, counter, api or a partner's. Default: the caller's own. Any other needs the right read"}},
		}, onID(func(c *call, id catalog.ID, _ none) (*pricing.Sheet, error) {
			return s.Sales.Prices(c.Context(), c.caller, id, c.query("channel"))
		})),
	)
}

func (s server) priceListRoutes() []route {
	const path = "/v1/price-lists/{currency}/{name}"
	return group("Management",
		handle(route{
			Method: "GET", Path: "/v1/price-lists", ID: "listPriceLists", Summary: "List price lists", Right: keys.Manage,
		}, func(c *call, _ none) (catalog.Page[catalog.PriceList], error) {
			return onePage(s.Programme.PriceLists(c.Context()))
		}),

		handle(route{Method: "GET", Path: path, ID: "getPriceList", Summary: "Get a price list", Right: keys.Manage},
			func(c *call, _ none) (catalog.PriceList, error) {
				return s.Programme.PriceList(c.Context(), c.PathValue("currency"), c.PathValue("name"))
			}),

		handle(route{
			Method: "PUT", Path: path, ID: "putPriceList", Summary: "Add or replace a price list",
			Description: "Coming shows take the new prices at once. Holds keep theirs.", Right: keys.Manage, ChainWide: true,
		}, s.putPriceList),

		handle(route{
			Method: "DELETE", Path: path, ID: "deletePriceList", Summary: "Remove a price list",
			Description: "It is refused while a cinema's rule or a coming show names the list.",
			Right:       keys.Manage, ChainWide: true, Status: http.StatusNoContent,
		}, func(c *call, _ none) (none, error) {
			return none{}, s.Programme.DeletePriceList(c.Context(), c.PathValue("currency"), c.PathValue("name"))
		}),
	)
}

func (s server) putPriceList(c *call, list catalog.PriceList) (catalog.PriceList, error) {
	currency, name := c.PathValue("currency"), c.PathValue("name")
	list.Currency, list.Name = cmp.Or(list.Currency, currency), cmp.Or(list.Name, name)
	if !strings.EqualFold(list.Currency, currency) || !strings.EqualFold(list.Name, name) {
		return list, fault.New(fault.Invalid, "the name or the currency in the body is not the one in the path")
	}
	if _, err := s.Programme.Apply(c.Context(), catalog.Changes{PriceLists: []catalog.PriceList{list}}, false); err != nil {
		return list, err
	}
	return s.Programme.PriceList(c.Context(), currency, name)
}
