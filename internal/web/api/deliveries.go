package api

import (
	"cmp"
	"net/http"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/notify"
)

func (s server) deliveryRoutes() []route {
	return group("Management",
		handle(route{
			Method: "GET", Path: "/v1/deliveries", ID: "listDeliveries",
			Summary: "List the messages and provider calls that have failed",
			Right:   keys.Manage, ChainWide: true,
			Query: []parameter{{"status", "given-up (the default), or failing for those that are still tried"}, cursorParameter},
		}, func(c *call, _ none) (catalog.Page[notify.Delivery], error) {
			return s.Outbox.Failures(c.Context(), cmp.Or(c.query("status"), "given-up"), c.query("cursor"))
		}),

		handle(route{
			Method: "POST", Path: "/v1/deliveries/{id}/retry", ID: "retryDelivery", Summary: "Try a failed delivery again now",
			Right: keys.Manage, ChainWide: true, Status: http.StatusNoContent,
		}, func(c *call, _ none) (none, error) {
			if err := s.recordKey(c, nil); err != nil {
				return none{}, err
			}
			return none{}, s.Outbox.Retry(c.Context(), c.PathValue("id"))
		}),
	)
}
