package api

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
)

type exchange struct {
	booking.Swap
	Method string `json:"method,omitempty" doc:"At the counter: the tender in which the difference is taken at once"`
	Late   bool   `json:"late,omitempty" doc:"With the right manage: although the old tickets' show has begun"`
}

var exchangeRefusals = slices.Concat(seatRefusals, []fault.Code{
	fault.NotPaid, fault.CancellationClosed, fault.HoldExpired, fault.BookingCancelled,
})

var (
	someSeats   = parameter{"seats", "Only the tickets for these seats, separated by commas"}
	someTickets = parameter{"tickets", "Only the tickets with these ids, separated by commas"}
)

func (s server) exchangeRoutes() []route {
	return group("Bookings",
		handle(route{
			Method: "GET", Path: "/v1/bookings/{id}/exchange-quote", ID: "quoteExchange", Summary: "See what an exchange would come to",
			Right: keys.Read, ForBuyers: true, Refusals: exchangeRefusals,
			Query: []parameter{
				someSeats, someTickets,
				{"show", "The show of the new seats. Default: the same"},
				{"to", "The new seats, separated by commas. Default: the best that are free side by side"},
				{"late", "With true and the right manage: although the old tickets' show has begun"},
			},
		}, onBooking(func(c *call, id booking.ID, _ none) (booking.ExchangeQuote, error) {
			show, err := c.queryID("show")
			late, unread := c.flag("late")
			swap := booking.Swap{Seats: c.list("seats"), Tickets: c.list("tickets"), Show: show, To: c.list("to"), Late: late}
			if err := cmp.Or(err, unread, c.checkSwap(swap)); err != nil {
				return booking.ExchangeQuote{}, err
			}
			return s.Sales.ExchangeQuote(c.Context(), c.caller, id, swap)
		})),
		handle(route{
			Method: "POST", Path: "/v1/bookings/{id}/exchange", ID: "exchangeTickets", Summary: "Exchange tickets for others",
			Description: "The answer is the new booking, in the same order. The old tickets count for what cancelling them would return. " +
				"With nothing to pay it is confirmed, and what is left over is refunded. " +
				"Otherwise it is a hold until the order's balance is paid, and the old tickets stay valid meanwhile.",
			Right: keys.Book, ForBuyers: true, Status: http.StatusCreated,
			Refusals: slices.Concat(exchangeRefusals, []fault.Code{fault.AmountChanged}),
		}, onBooking(func(c *call, id booking.ID, r exchange) (*booking.Booking, error) {
			r.Swap.Method, r.Swap.Late = r.Method, r.Late
			if err := c.checkSwap(r.Swap); err != nil {
				return nil, err
			}
			return s.Sales.Exchange(c.Context(), c.caller, id, r.Swap)
		})),
	)
}

// checkSwap keeps to staff the parts of an exchange that are theirs.
func (c *call) checkSwap(swap booking.Swap) error {
	switch {
	case swap.Method != "" && c.caller.Staff == 0:
		return fault.New(fault.Forbidden, "the difference can be taken in a tender only at the counter: send the header Usher-Counter")
	case swap.Late && !c.manages:
		return lacks(keys.Manage)
	}
	return nil
}
