package api

import (
	"net/http"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/sales"
)

type correctedContact struct {
	Email *string `json:"email,omitempty" doc:"Replaces the order's"`
	Phone *string `json:"phone,omitempty" doc:"Replaces the order's"`
}

// resendRoutes take no buyer token, with which anybody could have strangers mailed and texted.
func (s server) resendRoutes() []route {
	describe := func(r route) route {
		r.Method, r.Right, r.Refusals = http.MethodPost, keys.Book, []fault.Code{fault.NotPaid}
		r.Description = "The body can first correct the contact. It is a 400 if neither mail nor a text can reach that."
		return r
	}
	resend := func(c *call, target access.Target, to correctedContact) (*sales.Order, error) {
		return s.Resend(c.Context(), c.caller, target, &booking.Request{Email: to.Email, Phone: to.Phone})
	}
	return group("Tickets",
		handle(describe(route{Path: "/v1/bookings/{id}/resend", ID: "resendTickets", Summary: "Send a booking's tickets again"}),
			onBooking(func(c *call, id booking.ID, to correctedContact) (*booking.Booking, error) {
				return sales.Via(resend(c, access.OrderOf(id), to))
			})),
		handle(describe(route{Path: "/v1/orders/{id}/resend", ID: "resendOrder", Summary: "Send an order's tickets and gift cards again"}),
			onBooking(func(c *call, id booking.ID, to correctedContact) (*booking.Order, error) {
				return c.order(resend(c, access.Order(id), to))
			})),
	)
}
