package api

import (
	"net/http"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
)

type confirmation struct {
	Payment booking.Report `json:"payment"`
}

var (
	seatRefusals = []fault.Code{
		fault.SeatsTaken, fault.NoSeatsTogether, fault.UnknownSeat, fault.RepeatedSeat, fault.TooManySeats,
		fault.NotOnSale, fault.QueueRequired, fault.SalesClosed, fault.ShowCancelled, fault.CouponRefused, fault.NotEnoughPoints,
		fault.LoneSeat, fault.CompanionSeat, fault.PartOfSofa, fault.RateLimited, fault.QuotaReached,
	}
	reservationRefusals = []fault.Code{fault.SignInRequired, fault.ReservationLimit}
	endedRefusals       = []fault.Code{fault.HoldExpired, fault.BookingCancelled, fault.AlreadyPaid}
	reportRefusals      = slices.Concat(endedRefusals, []fault.Code{
		fault.ShowCancelled, fault.WrongAmount, fault.PaymentConflict, fault.CouponRefused, fault.NotEnoughPoints, fault.GiftCardRefused,
	})
	checkoutRefusals = slices.Concat(endedRefusals, reservationRefusals, []fault.Code{
		fault.ShowCancelled, fault.SalesClosed, fault.AmountChanged, fault.CouponRefused, fault.NotEnoughPoints,
		fault.GiftCardRefused, fault.ProviderFailed, fault.Forbidden, fault.RateLimited,
	})
)

func (s server) bookingRoutes() []route {
	return group("Bookings",
		handle(route{
			Method: "POST", Path: "/v1/shows/{id}/bookings", ID: "createBooking", Summary: "Hold seats",
			Description: "Name the seats, or give a count for the best available. The booking gets all of them or none.",
			Right:       keys.Book, ForBuyers: true, Status: http.StatusCreated, Refusals: seatRefusals,
		}, onID(func(c *call, id catalog.ID, r booking.Request) (*booking.Booking, error) {
			return s.Sales.Hold(c.Context(), c.caller, id, &r)
		})),

		handle(route{
			Method: "GET", Path: "/v1/bookings", ID: "listBookings", Summary: "List bookings",
			Description: "Those of a buyer, an address or a number come newest first. Otherwise they come show by show.",
			Right:       keys.Read, ForBuyers: true, Query: append([]parameter{
				{"show", "A show's id"}, {"show_from", "The first business day of the shows"}, {"show_to", "The last business day of the shows"},
				cursorParameter,
			}, filterParameters...),
		}, func(c *call, _ none) (page catalog.Page[*booking.Booking], err error) {
			show, err := c.queryID("show")
			if err != nil {
				return page, err
			}
			filter, err := s.filterOf(c)
			if err != nil {
				return page, err
			}
			return s.Sales.FindBookings(c.Context(), c.caller, show, filter, c.query("cursor"))
		}),

		handle(route{
			Method: "GET", Path: "/v1/bookings/{id}", ID: "getBooking",
			Summary: "Get a booking", Right: keys.Read, ForBuyers: true,
		}, onBooking(func(c *call, id booking.ID, _ none) (*booking.Booking, error) {
			b, _, err := s.Sales.Booking(c.Context(), c.caller, id)
			return b, err
		})),

		handle(route{
			Method: "PATCH", Path: "/v1/bookings/{id}", ID: "changeBooking", Summary: "Change a hold",
			Description: "What the body leaves out stays as it is, and so does the deadline. A refusal keeps the old seats. " +
				"A payment page that is open for the old booking is closed.",
			Right: keys.Book, ForBuyers: true, Refusals: slices.Concat(endedRefusals, seatRefusals, reservationRefusals),
		}, onBooking(func(c *call, id booking.ID, r booking.Request) (*booking.Booking, error) {
			return s.Sales.Change(c.Context(), c.caller, id, &r)
		})),

		handle(route{
			Method: "POST", Path: "/v1/bookings/{id}/confirm", ID: "confirmBooking",
			Summary: "Report a payment that you took yourself",
			Description: "Success confirms the booking, failed cancels it, and pending extends the hold. " +
				"The same payment and status again changes nothing. Money that comes too late, " +
				"twice or in the wrong amount is refused with a 409, " +
				"and is recorded all the same, as a refund that is due.",
			Right: keys.Confirm, ForBuyers: true,
			Refusals: reportRefusals,
		}, onBooking(func(c *call, id booking.ID, r confirmation) (*booking.Booking, error) {
			return s.Sales.Confirm(c.Context(), c.caller, id, r.Payment)
		})),

		handle(route{
			Method: "GET", Path: "/v1/bookings/{id}/refund-quote", ID: "quoteRefund", Summary: "See what cancelling now would return",
			Right: keys.Read, ForBuyers: true, Query: []parameter{someSeats, someTickets, percentParameter},
			Refusals: []fault.Code{
				fault.CancellationClosed, fault.UnknownSeat, fault.PartOfSofa, fault.HoldExpired, fault.BookingCancelled, fault.ShowCancelled,
			},
		}, onBooking(func(c *call, id booking.ID, _ none) (booking.Quote, error) {
			percent, err := c.override()
			if err != nil {
				return booking.Quote{}, err
			}
			return s.Sales.Quote(c.Context(), c.caller, id, booking.Cancellation{Seats: c.list("seats"), Tickets: c.list("tickets"), Override: percent})
		})),

		handle(route{
			Method: "POST", Path: "/v1/bookings/{id}/cancel", ID: "cancelBooking", Summary: "Release a hold, or cancel tickets",
			Description: "Tickets are refunded under the cinema's policy. A booking that has ended already is returned as it is.",
			Right:       keys.Book, ForBuyers: true,
			Refusals: []fault.Code{
				fault.CancellationClosed, fault.AmountChanged, fault.UnknownSeat, fault.PartOfSofa, fault.AlreadyPaid, fault.NotPaid,
			},
		}, onBooking(withBody(s.Sales.Cancel))),
	)
}
