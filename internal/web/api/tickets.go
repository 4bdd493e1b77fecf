package api

import (
	"net/http"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/sell/tickets"
)

func (s server) ticketRoutes() []route {
	return group("Tickets",
		handle(forTickets(route{
			Path: "/v1/bookings/{id}/tickets", ID: "listTickets", Summary: "Get a booking's tickets",
			Description: "Those of a confirmed booking that are not cancelled, with their codes. A cancelled show has none.",
		}), func(c *call, _ none) (booking.Tickets, error) {
			a, err := s.admission(c)
			return a.Tickets, err
		}),

		s.ticketFile(route{
			Path: "/v1/bookings/{id}/tickets/{seat}/qr.png", ID: "getTicketQR", Summary: "Get a ticket's QR code", Media: "image/png",
			Description: "It holds the ticket's code and nothing else, so an app can as well draw its own.",
		}, func(c *call, a app.ValidTickets) ([]byte, error) {
			for _, ticket := range a.Tickets.Items {
				if ticket.Seat == c.PathValue("seat") {
					return tickets.PNG(ticket.Code)
				}
			}
			return nil, fault.New(fault.NotFound, "the booking has no ticket for the seat %.20q", c.PathValue("seat"))
		}),

		s.ticketFile(route{
			Path: "/v1/bookings/{id}/tickets.pdf", ID: "getTicketsPDF",
			Summary: "Get the tickets as a PDF", Media: "application/pdf",
		},
			func(_ *call, a app.ValidTickets) ([]byte, error) { return s.Tickets.PDF(a.Show, a.Booking) }),

		handleRaw[none, document](forTickets(route{
			Path: "/v1/bookings/{id}/show.ics", ID: "getCalendarEntry", Summary: "Get a calendar entry", Media: "text/calendar",
			Description: "After a move or a cancellation, it replaces the entry that a calendar has.",
		}), s.calendarEntry),
	)
}

func (s server) calendarEntry(c *call) error {
	id, err := c.bookingID()
	if err != nil {
		return err
	}
	entry, err := s.CalendarEntry(c.Context(), c.caller, id)
	if err == nil {
		c.w.Header()["Cache-Control"] = noStore
		write(c.w, http.StatusOK, []string{"text/calendar"}, entry.File().Content)
	}
	return err
}

// forTickets asks for more than the right to read, since a code opens the door and a link can cancel.
func forTickets(r route) route {
	r.Method, r.Right, r.ForBuyers, r.Refusals = http.MethodGet, keys.Book, true, []fault.Code{fault.NotPaid}
	return r
}

func (s server) admission(c *call) (app.ValidTickets, error) {
	id, err := c.bookingID()
	if err != nil {
		return app.ValidTickets{}, err
	}
	c.w.Header().Set("Cache-Control", "no-store")
	return s.ValidTickets(c.Context(), c.caller, id)
}

func (s server) ticketFile(r route, render func(*call, app.ValidTickets) ([]byte, error)) route {
	return handleRaw[none, document](forTickets(r), func(c *call) error {
		a, err := s.admission(c)
		if err != nil {
			return err
		}
		content, err := render(c, a)
		if err == nil {
			write(c.w, http.StatusOK, []string{r.Media}, content)
		}
		return err
	})
}
