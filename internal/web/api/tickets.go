package api

import (
	"net/http"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/web"
)

func (s server) ticketRoutes() []route {
	return group("Tickets",
		handle(forTickets(route{
			Path: "/v1/bookings/{id}/tickets", ID: "listTickets", Summary: "Get a booking's tickets",
			Description: "Those of a confirmed booking that are not cancelled, with their codes. A cancelled show has none.",
		}), onBooking(func(c *call, id booking.ID, _ none) (booking.Tickets, error) {
			c.w.Header()["Cache-Control"] = noStore
			valid, err := s.ValidTickets(c.Context(), c.caller, id)
			for i, ticket := range valid.Tickets.Items {
				if display.Unreserved(ticket.Seat) {
					valid.Tickets.Items[i].Seat = ""
				}
			}
			return valid.Tickets, err
		})),

		ticketFile(route{
			Path: "/v1/bookings/{id}/tickets/{seat}/qr.png", ID: "getTicketQR", Summary: "Get a ticket's QR code", Media: "image/png",
			Description: "It holds the ticket's code and nothing else, so an app can as well draw its own.",
		}, s.ticketQR),
		ticketFile(route{
			Path: "/v1/bookings/{id}/tickets.pdf", ID: "getTicketsPDF", Summary: "Get the tickets as a PDF", Media: "application/pdf",
		}, func(c *call, id booking.ID) ([]byte, error) {
			valid, err := s.ValidTickets(c.Context(), c.caller, id)
			if err != nil {
				return nil, err
			}
			return s.TicketsPDF(c.Context(), valid.Show, valid.Booking)
		}),
		ticketFile(route{
			Path: "/v1/bookings/{id}/show.ics", ID: "getCalendarEntry", Summary: "Get a calendar entry", Media: "text/calendar",
			Description: "After a move or a cancellation, it replaces the entry that a calendar has.",
		}, func(c *call, id booking.ID) ([]byte, error) {
			entry, err := s.CalendarEntry(c.Context(), c.caller, id)
			if err != nil {
				return nil, err
			}
			return s.Tickets.Calendar(entry).Content, nil
		}),
	)
}

// forTickets asks for more than the right to read, since a code opens the door and a link can cancel.
func forTickets(r route) route {
	r.Method, r.Right, r.ForBuyers, r.Refusals = http.MethodGet, keys.Book, true, []fault.Code{fault.NotPaid}
	return r
}

func ticketFile(r route, render func(*call, booking.ID) ([]byte, error)) route {
	return handleRaw[none, document](forTickets(r), web.Load((*call).bookingID, func(c *call, id booking.ID) error {
		c.w.Header()["Cache-Control"] = noStore
		content, err := render(c, id)
		if err == nil {
			write(c.w, http.StatusOK, []string{r.Media}, content)
		}
		return err
	}))
}

func (s server) ticketQR(c *call, id booking.ID) ([]byte, error) {
	valid, err := s.ValidTickets(c.Context(), c.caller, id)
	if err != nil {
		return nil, err
	}
	for _, ticket := range valid.Tickets.Items {
		if name := c.PathValue("seat"); ticket.Seat == name || ticket.ID == name {
			return tickets.PNG(ticket.Code)
		}
	}
	return nil, fault.New(fault.NotFound, "the booking has no ticket with the seat or id %.20q", c.PathValue("seat"))
}

func (s server) doorRoutes() []route {
	return group("Door",
		handle(route{
			Method: "POST", Path: "/v1/cinemas/{id}/scans", ID: "scanTicket", Summary: "Admit a ticket",
			Description: "A refusal is a 200 too, with its verdict. Give each scan an Idempotency-Key, " +
				"so that a retry is admitted again and not refused as already in.",
			Right: keys.Admit,
		}, onID(withBody(s.Door.Scan))),

		handle(route{
			Method: "POST", Path: "/v1/bookings/{id}/tickets/{seat}/undo-admission", ID: "undoAdmission",
			Summary: "Make an admitted ticket unused again",
			Right:   keys.Admit, Status: http.StatusNoContent, Refusals: []fault.Code{fault.UnknownSeat},
		}, onBooking(func(c *call, id booking.ID, _ none) (none, error) {
			_, err := s.Door.Undo(c.Context(), c.caller, id, c.PathValue("seat"))
			return none{}, err
		})),
	)
}
