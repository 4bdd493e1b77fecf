package api

import (
	"net/http"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
)

type seatList struct {
	Seats []string `json:"seats" doc:"Seat ids"`
}

func (s server) blockRoutes() []route {
	setting := func(blocked bool) func(*call, seatList) (none, error) {
		return onID(func(c *call, id catalog.ID, list seatList) (none, error) {
			return none{}, s.Sales.Block(c.Context(), c.caller, id, list.Seats, blocked)
		})
	}
	return group("Management",
		handle(route{
			Method: "POST", Path: "/v1/shows/{id}/block", ID: "blockSeats", Summary: "Take seats off sale",
			Description: "All of them or, if one is held or sold, none.",
			Right:       keys.Manage, Status: http.StatusNoContent,
			Refusals: []fault.Code{fault.SeatsTaken, fault.UnknownSeat, fault.RepeatedSeat},
		}, setting(true)),
		handle(route{
			Method: "POST", Path: "/v1/shows/{id}/unblock", ID: "unblockSeats", Summary: "Put blocked seats back on sale",
			Description: "The waitlist has them first. A seat that is not blocked is left as it is.",
			Right:       keys.Manage, Status: http.StatusNoContent, Refusals: []fault.Code{fault.UnknownSeat, fault.RepeatedSeat},
		}, setting(false)),
	)
}
