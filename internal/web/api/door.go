package api

import (
	"net/http"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
)

func (s server) doorRoutes() []route {
	return group("Door",
		handle(route{
			Method: "POST", Path: "/v1/cinemas/{id}/scans", ID: "scanTicket", Summary: "Admit a ticket",
			Description: "A refusal is a 200 too, with its verdict. Give each scan an Idempotency-Key, " +
				"so that a retry is admitted again and not refused as already in.",
			Right: keys.Admit,
		}, onID(func(c *call, cinema catalog.ID, scan booking.Scan) (booking.Entry, error) {
			return s.Door.Scan(c.Context(), c.caller, cinema, scan)
		})),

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
