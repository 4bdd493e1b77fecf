package api

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
)

func (s server) changeRoutes() []route {
	return group("Changes",
		handle(route{
			Method: "GET", Path: "/v1/changes", ID: "listChanges", Summary: "List the bookings, orders and shows that have changed",
			Description: "Nothing is missed, on any server. Each item is the thing as it stands, and may come more than once. " +
				"Ask again at once while more is true, and otherwise after a few seconds. " +
				"A cursor expires once it is six days behind, and when a backup is restored.",
			Right: keys.Read, Refusals: []fault.Code{fault.CursorExpired},
			Query: []parameter{
				{"cursor", "The next of the last answer, or now for only what is still to come. Default: about the last week"},
				{"types", "Any of booking, order and show, separated by commas. Default: all"},
			},
		}, func(c *call, _ none) (booking.Changes, error) {
			c.w.Header()["Cache-Control"] = noStore
			types := convertAll(c.list("types"), func(name string) booking.ChangeType { return booking.ChangeType(name) })
			return s.Changes.Read(c.Context(), c.caller, c.query("cursor"), types...)
		}),
	)
}
