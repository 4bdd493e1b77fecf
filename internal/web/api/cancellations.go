package api

import (
	"net/http"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/keys"
)

func (s server) cancellationRoutes() []route {
	return group("Management",
		handle(route{
			Method: "POST", Path: "/v1/shows/{id}/cancel", ID: "cancelShow", Summary: "Cancel a show",
			Description: "Sales stop and holds end at once. Every paid booking is then refunded in full, in the background.",
			Right:       keys.Manage, Status: http.StatusAccepted,
		}, onID(func(c *call, id catalog.ID, _ none) (booking.ShowCancellation, error) {
			return s.Sales.CancelShow(c.Context(), c.caller, id)
		})),

		handle(route{
			Method: "GET", Path: "/v1/shows/{id}/cancellation", ID: "getShowCancellation",
			Summary: "See how far a show's cancellation has got",
			Right:   keys.Read,
		}, onID(func(c *call, id catalog.ID, _ none) (booking.ShowCancellation, error) {
			return s.Sales.ShowCancellation(c.Context(), c.caller, id)
		})),
	)
}
