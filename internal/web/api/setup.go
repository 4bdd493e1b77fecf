package api

import (
	"slices"

	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/cinema/programme"
)

const neverOver = "It never changes one of the same name. If that one is just as described, as after a retry, " +
	"it is the answer, and otherwise the request is refused."

func (s server) setupRoutes() []route {
	routes := slices.Concat(s.venueRoutes(), s.screenRoutes(), s.filmRoutes())
	for i := range routes {
		routes[i].Right = keys.Manage
	}
	return group("Set-up", routes...)
}

// catalogOf is the catalog as far as the caller's key reaches.
func (s server) catalogOf(c *call) *programme.Service { return s.Programme.Within(c.caller.Cinemas) }
