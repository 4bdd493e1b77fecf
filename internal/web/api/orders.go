package api

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/sales"
)

type newOrder struct {
	Cinema catalog.ID `json:"cinema"`
	booking.OrderRequest
}

var basketRefusals = slices.Concat(endedRefusals, []fault.Code{fault.InAnotherOrder, fault.ShowCancelled, fault.RateLimited})

func (s server) orderRoutes() []route {
	return group("Orders",
		handle(route{
			Method: "POST", Path: "/v1/orders", ID: "createOrder", Summary: "Make an order",
			Description: "It has any of one buyer's holds at the cinema, add-ons, gift cards and memberships. " +
				"It is paid for and confirmed whole. It takes the id of its first hold.",
			Right: keys.Book, ForBuyers: true, Status: http.StatusCreated, Refusals: basketRefusals,
		}, func(c *call, r newOrder) (*booking.Order, error) {
			if r.Cinema == 0 {
				return nil, fault.New(fault.Invalid, "an order needs the id of its cinema")
			}
			return c.order(s.Sales.Place(c.Context(), c.caller, r.Cinema, &r.OrderRequest))
		}),
		handle(route{
			Method: "GET", Path: "/v1/orders", ID: "listOrders", Summary: "List orders",
			Description: "A booking that was made alone is an order too. A buyer's orders come newest first. " +
				"The list never has the codes of gift cards.",
			Right: keys.Read, ForBuyers: true, Query: append([]parameter{{"cinema", "A cinema's id"}, cursorParameter}, filterParameters...),
		}, s.listOrders),
		handle(route{
			Method: "GET", Path: "/v1/orders/{id}", ID: "getOrder", Summary: "Get an order",
			Description: "The id of any of its bookings leads to it too. A key needs the right book to see the codes of gift cards.",
			Right:       keys.Read, ForBuyers: true,
		}, onBooking(func(c *call, id booking.ID, _ none) (*booking.Order, error) {
			return c.order(s.Sales.Order(c.Context(), c.caller, access.Order(id)))
		})),
		handle(route{
			Method: "PATCH", Path: "/v1/orders/{id}", ID: "changeOrder", Summary: "Change an order",
			Description: "What the body leaves out stays as it is, and an open payment page is closed. " +
				"A confirmed order can only be given add-ons, and then has a balance until they are paid for or lapse. " +
				"Metadata alone can be changed at any time, and closes no page.",
			Right: keys.Book, ForBuyers: true, Refusals: slices.Concat(basketRefusals, reservationRefusals, []fault.Code{fault.SalesClosed}),
		}, onBooking(func(c *call, id booking.ID, r booking.OrderRequest) (*booking.Order, error) {
			return c.order(s.Sales.ChangeOrder(c.Context(), c.caller, access.Order(id), &r))
		})),
		handle(route{
			Method: "GET", Path: "/v1/orders/{id}/refund-quote", ID: "quoteOrderRefund", Summary: "See what cancelling now would return",
			Right: keys.Read, ForBuyers: true, Lists: []string{"add_on"},
			Query: []parameter{
				{"bookings", "Only these bookings, separated by commas"},
				{"lines", "Only these of the order's own lines, by index from 0, separated by commas"},
				{"add_on", "Only so many of one of the order's own add-ons, as 2:Popcorn. It can be repeated"},
				percentParameter,
			},
			Refusals: []fault.Code{fault.CancellationClosed, fault.NotPaid},
		}, onBooking(func(c *call, id booking.ID, _ none) (booking.Quote, error) {
			parts, err := c.orderParts()
			if err != nil {
				return booking.Quote{}, err
			}
			return s.Sales.QuoteOrder(c.Context(), c.caller, id, parts)
		})),
		handle(route{
			Method: "POST", Path: "/v1/orders/{id}/cancel", ID: "cancelOrder", Summary: "Release an order, or cancel all or parts of it",
			Description: "Tickets are refunded under the cinema's policy, and the order's own add-ons and gift cards in full while unused. " +
				"The money returns to the tenders that paid. An order that has ended already is returned as it is.",
			Right: keys.Book, ForBuyers: true,
			Refusals: []fault.Code{fault.CancellationClosed, fault.AmountChanged, fault.AlreadyPaid, fault.NotPaid},
		}, onBooking(func(c *call, id booking.ID, r booking.OrderCancellation) (*booking.Order, error) {
			return c.order(s.Sales.CancelOrder(c.Context(), c.caller, id, r))
		})),
	)
}

// order makes an operation's result an answer.
func (c *call) order(o *sales.Order, err error) (*booking.Order, error) {
	if err != nil {
		return nil, err
	}
	c.w.Header()["Cache-Control"] = noStore
	if c.hideCodes {
		return o.WithoutCodes(), nil
	}
	return o.Order, nil
}

func (s server) listOrders(c *call, _ none) (page catalog.Page[*booking.Order], err error) {
	cinema, err := c.queryID("cinema")
	if err != nil {
		return page, err
	}
	filter, err := s.filterOf(c)
	if err != nil {
		return page, err
	}
	found, err := s.Sales.FindOrders(c.Context(), c.caller, cinema, filter, c.query("cursor"))
	return pageOf(found, func(o *sales.Order) *booking.Order { return o.WithoutCodes() }), err
}

// orderParts reads from the query what the body of a cancellation would name.
func (c *call) orderParts() (parts booking.OrderCancellation, err error) {
	for _, text := range c.list("bookings") {
		id, err := booking.ParseID(text)
		if err != nil {
			return parts, err
		}
		parts.Bookings = append(parts.Bookings, id)
	}
	for _, text := range c.list("lines") {
		index, err := strconv.Atoi(text)
		if err != nil {
			return parts, fault.New(fault.Invalid, "lines must be whole numbers, separated by commas")
		}
		parts.Lines = append(parts.Lines, index)
	}
	for _, text := range c.URL.Query()["add_on"] {
		digits, name, _ := strings.Cut(text, ":")
		quantity, err := strconv.ParseInt(digits, 10, 32)
		if err != nil {
			return parts, fault.New(fault.Invalid, "add_on must be a quantity and a name, as 2:Popcorn")
		}
		if parts.AddOns == nil {
			parts.AddOns = map[string]int64{}
		}
		parts.AddOns[name] += quantity
	}
	parts.Override, err = c.override()
	return parts, err
}

type collection struct {
	Undo bool `json:"undo,omitempty" doc:"Mark them as not collected after all"`
}

func (s server) collectionRoutes() []route {
	collect := func(r route, target func(booking.ID) access.Target) route {
		r.Method, r.Right, r.Status = http.MethodPost, keys.Admit, http.StatusNoContent
		r.Description = "Give each request an Idempotency-Key, so that a retry is not refused as collected already."
		r.Refusals = []fault.Code{fault.NotPaid, fault.AlreadyCollected}
		return handle(r, onBooking(func(c *call, id booking.ID, r collection) (none, error) {
			_, err := s.Sales.HandOver(c.Context(), c.caller, target(id), !r.Undo)
			return none{}, err
		}))
	}
	return group("Orders",
		collect(route{
			Path: "/v1/orders/{id}/collect", ID: "collectOrderAddOns", Summary: "Mark all of an order's add-ons as collected",
		}, access.Order),
		collect(route{
			Path: "/v1/bookings/{id}/collect", ID: "collectAddOns", Summary: "Mark a booking's add-ons, and its order's own, as collected",
		}, access.OrderOf),
	)
}
