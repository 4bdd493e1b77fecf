package api

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/cinema/till"
	"github.com/usher-cinema/usher/internal/core/access"
)

type (
	counterSale struct {
		booking.OrderRequest
		Payment booking.Tendered `json:"payment"`
	}
	cashCount struct {
		Day     string `json:"day,omitempty" doc:"A business day, as 2031-01-23. Default: today"`
		Float   int64  `json:"float,omitempty" doc:"What the drawer began the day with"`
		Counted *int64 `json:"counted" doc:"All the cash that is in it, with the float"`
	}
	lookUp struct {
		Text string `json:"text" doc:"An id, a ticket's code, or any parts of a name, an address or a phone number"`
		From string `json:"from,omitempty" doc:"The first business day whose shows, and orders without one, are searched. Default: today"`
	}
)

var (
	dayParameter   = parameter{"day", "A business day, as 2031-01-23. Default: today"}
	tenderRefusals = slices.Concat(endedRefusals, []fault.Code{
		fault.ShowCancelled, fault.AmountChanged, fault.WrongAmount, fault.CouponRefused, fault.NotEnoughPoints, fault.GiftCardRefused,
	})
)

func (s server) counterRoutes() []route {
	return group("Counter",
		handle(route{
			Method: "POST", Path: "/v1/cinemas/{id}/sales", ID: "sell", Summary: "Make an order and take its payment",
			Description: "Both happen or neither does. Hold any seats first, with the header Usher-Counter. " +
				"Less than the balance is a part payment.",
			Right: keys.Counter, ForBuyers: true, Status: http.StatusCreated, Refusals: append(slices.Clone(tenderRefusals), fault.InAnotherOrder),
		}, parsing(s.cinemaOf, func(c *call, cinema *catalog.Cinema, r counterSale) (*booking.Order, error) {
			return c.order(s.Sales.Sell(c.Context(), c.caller, cinema.ID, &r.OrderRequest, r.Payment))
		})),
		handle(route{
			Method: "POST", Path: "/v1/orders/{id}/take-payment", ID: "takePayment", Summary: "Take some or all of an order's balance",
			Description: "Call it before the money changes hands: unlike confirm, a refusal records nothing. " +
				"A hold's id will do, and one of complimentary tickets needs no body.",
			Right: keys.Counter, ForBuyers: true, Refusals: tenderRefusals,
		}, onBooking(func(c *call, id booking.ID, t booking.Tendered) (*booking.Order, error) {
			return c.order(s.Sales.Take(c.Context(), c.caller, access.Order(id), t))
		})),
		handle(route{
			Method: "POST", Path: "/v1/cinemas/{id}/look-up", ID: "lookUpOrders", Summary: "Find orders as the counter does",
			Description: fmt.Sprintf("It gives at most %d with seats, and as many without.", till.MaxResults), Right: keys.Counter,
		}, parsing(s.cinemaOf, func(c *call, cinema *catalog.Cinema, r lookUp) (page catalog.Page[*booking.Order], err error) {
			from, err := catalog.ParseDay("from", r.From)
			if err == nil {
				page.Items, err = s.LookUp(c.Context(), c.caller, cinema, r.Text, from)
			}
			return page, err
		})),
		handle(route{
			Method: "GET", Path: "/v1/cinemas/{id}/pickups", ID: "listPickups", Summary: "List the add-ons that wait to be collected",
			Right: keys.Counter, Query: []parameter{dayParameter},
		}, parsing(s.cinemaOf, func(c *call, cinema *catalog.Cinema, _ none) (page catalog.Page[booking.Pickup], err error) {
			day, err := catalog.ParseDay("day", c.query("day"))
			if err == nil {
				page.Items, err = s.Pickups(c.Context(), c.caller, cinema, day)
			}
			return page, err
		})),
		handle(route{
			Method: "GET", Path: "/v1/cinemas/{id}/cash-up", ID: "listDrawers", Summary: "List a day's drawers",
			Right: keys.Counter, Query: []parameter{dayParameter},
		}, parsing(s.cinemaOf, s.listDrawers)),
		handle(route{
			Method: "POST", Path: "/v1/cinemas/{id}/cash-up", ID: "countDrawer", Summary: "Record the cash in the caller's drawer",
			Description: "It replaces any earlier count that day.", Right: keys.Counter,
		}, parsing(s.cinemaOf, s.countDrawer)),
		handle(route{
			Method: "GET", Path: "/v1/cashiers", ID: "listCashiers", Summary: "List the staff that Usher-Staff can name", Right: keys.Counter,
		}, func(c *call, _ none) (catalog.Page[app.Cashier], error) {
			return onePage(s.Cashiers(c.Context(), c.caller))
		}),
	)
}

func (s server) listDrawers(c *call, cinema *catalog.Cinema, _ none) (page catalog.Page[booking.CashUp], err error) {
	day, err := catalog.ParseDay("day", c.query("day"))
	if err == nil {
		page.Items, err = s.Drawers(c.Context(), cinema, day)
	}
	return page, err
}

func (s server) countDrawer(c *call, cinema *catalog.Cinema, r cashCount) (drawer booking.CashUp, err error) {
	day, err := catalog.ParseDay("day", r.Day)
	switch {
	case err != nil:
		return drawer, err
	case r.Counted == nil:
		return drawer, fault.New(fault.Invalid, "give the cash that is in the drawer as counted")
	}
	if err := s.recordKey(c, r); err != nil {
		return drawer, err
	}
	err = s.auditedAt(c, cinema.ID, "Count a drawer", func() (string, error) {
		drawer, err = s.CountDrawer(c.Context(), c.caller, cinema, day, r.Float, *r.Counted)
		return fmt.Sprintf("Counted %s in the drawer of %s, with a float of %s",
			cinema.FormatMoney(*r.Counted), drawer.Name, cinema.FormatMoney(r.Float)), err
	})
	return drawer, err
}
