package api

import (
	"cmp"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
)

// cinema is what a buyer's app needs to know about a cinema.
type cinema struct {
	ID            catalog.ID             `json:"id"`
	Name          string                 `json:"name"`
	City          string                 `json:"city"`
	Timezone      string                 `json:"timezone"`
	Currency      string                 `json:"currency"`
	Locale        string                 `json:"locale"`
	Prices        map[string]int64       `json:"prices" doc:"By seat class, before surcharges"`
	TicketTypes   []catalog.TicketType   `json:"ticket_types" doc:"The first is the default"`
	FamilyTickets []catalog.FamilyTicket `json:"family_tickets,omitempty" doc:"Each applies by itself to a booking that has its tickets"`
	AddOns        []catalog.AddOn        `json:"add_ons,omitempty"`
	Memberships   []catalog.Membership   `json:"memberships,omitempty"`
	Fee           int64                  `json:"fee,omitempty" doc:"Charged once for each booking"`
	TaxAdded      bool                   `json:"tax_added,omitempty" doc:"The prices are before tax, which is added at the checkout"`
	Loyalty       catalog.Percent        `json:"loyalty,omitempty" doc:"The percentage of a payment that comes back as points"`
	Refunds       []refundTier           `json:"refunds,omitempty"`
	Payments      []string               `json:"payments,omitempty" doc:"The providers that a payment can be started with"`
	Tenders       []string               `json:"tenders" doc:"The methods that a reported payment can have"`
	GiftCards     []int64                `json:"gift_cards,omitempty" doc:"Suggested amounts. A buyer token can buy any from the least to the greatest"`
	HoldSeconds   int64                  `json:"hold_seconds"`
	MaxSeats      int                    `json:"max_seats"`
}

type refundTier struct {
	BeforeSeconds int64           `json:"before_seconds"`
	Percent       catalog.Percent `json:"percent"`
}

func refundTierOf(t catalog.RefundTier) refundTier { return refundTier{toSeconds(t.Before), t.Percent} }

func publicType(t catalog.TicketType) catalog.TicketType {
	t.ReportedValue = 0
	return t
}

func (s server) describe(c *catalog.Cinema) cinema {
	return cinema{
		ID: c.ID, Name: c.Name, City: c.City, Timezone: c.Zone.String(), Currency: c.Currency, Locale: c.Locale,
		Prices: c.Prices, TicketTypes: convertAll(c.TicketTypes, publicType), AddOns: c.AddOns,
		Fee: c.Fee.Amount, TaxAdded: c.AddsTax(), Loyalty: c.Loyalty,
		Payments: s.Payments.MethodsFor(access.System(), c), Refunds: convertAll(c.Refunds, refundTierOf),
		FamilyTickets: c.FamilyTickets,
		Tenders:       c.Tenders.OrDefault(), GiftCards: c.GiftCards, HoldSeconds: toSeconds(c.Hold), MaxSeats: c.MaxSeats,
		Memberships: c.Memberships,
	}
}

var (
	cityParameter    = parameter{"city", "A name, whatever its case or accents, or an id"}
	searchParameters = []parameter{
		cityParameter,
		{"cinema", "A name, whatever its case or accents, or an id"},
		{"movie", "Any part of a title, whatever its case or accents"},
		{"movie_id", "One movie exactly"},
		{"date", "A business day, as 2031-01-23, with the night after it. Without it, only shows still on sale are found"},
		{"from", "In place of date: the first business day of a range"},
		{"to", "The last business day of that range. Without from, it begins with the shows that are still on sale"},
		{"reference", "The id that you gave the show. It is found even once it is over"},
		{"cancelled", "With true: also the shows that are cancelled"},
		{"together", "Only shows with so many free seats side by side"},
		{"language", "Matches whole"}, {"format", "Matches whole"}, {"tag", "Matches whole"}, {"rating", "Matches whole"},
		{"limit", "The size of the page: 50 by default, 200 at most"},
		cursorParameter,
	}
)

func (c *call) search() (catalog.Query, error) {
	v := c.URL.Query()
	q := catalog.Query{
		City: v.Get("city"), Cinema: v.Get("cinema"), Movie: v.Get("movie"), Date: v.Get("date"), Cursor: v.Get("cursor"),
		Language: v.Get("language"), Format: v.Get("format"), Tag: v.Get("tag"), Rating: v.Get("rating"),
		From: v.Get("from"), To: v.Get("to"), Reference: v.Get("reference"),
	}
	var badMovie, badTogether, badLimit, badFlag error
	q.Cancelled, badFlag = c.flag("cancelled")
	q.MovieID, badMovie = c.queryID("movie_id")
	q.Together, badTogether = c.number("together")
	q.Limit, badLimit = c.number("limit")
	return q, cmp.Or(badMovie, badTogether, badLimit, badFlag)
}

func (s server) catalogRoutes() []route {
	return group("Catalog",
		handle(route{
			Method: "GET", Path: "/v1/cities", ID: "listCities",
			Summary: "List cities", Query: []parameter{cursorParameter},
		}, func(c *call, _ none) (catalog.Page[catalog.City], error) {
			return s.Search.Cities(c.Context(), c.query("cursor"))
		}),

		handle(route{
			Method: "GET", Path: "/v1/cinemas", ID: "listCinemas",
			Summary: "List cinemas", Query: []parameter{cityParameter, cursorParameter},
		}, func(c *call, _ none) (catalog.Page[cinema], error) {
			found, err := s.Search.Cinemas(c.Context(), c.query("city"), c.query("cursor"))
			return pageOf(found, s.describe), err
		}),

		handle(route{
			Method: "GET", Path: "/v1/movies", ID: "listMovies", Summary: "List movies", Query: searchParameters,
			Description: "The movies of the shows that a search with the same parameters finds.",
		}, parsing((*call).search, func(c *call, q catalog.Query, _ none) (catalog.Page[catalog.Movie], error) {
			return s.Search.Movies(c.Context(), q)
		})),

		handle(route{
			Method: "GET", Path: "/v1/shows", ID: "searchShows", Summary: "Search for shows",
			Query:       append(slices.Clone(searchParameters), hiddenParameter),
			Description: "Shows come by their start. Cancelled ones are left out, unless they are asked for.",
		}, parsing((*call).search, s.searchShows)),

		handle(route{Method: "GET", Path: "/v1/shows/{id}", ID: "getShow", Summary: "Get a show"}, onID(s.getShow)),
	)
}
