package api

import (
	"github.com/usher-cinema/usher/fault"
)

type health struct {
	Status string `json:"status" enum:"ok"`
}

func (s server) healthRoutes() []route {
	return group("Operations",
		handle(route{Method: "GET", Path: "/healthz", ID: "getHealth", Summary: "See that the process is alive", Unlimited: true},
			func(*call, none) (health, error) { return health{"ok"}, nil }),
		handle(route{
			Method: "GET", Path: "/readyz", ID: "getReadiness", Summary: "See that the server can take requests", Unlimited: true,
			Description: "It fails while the database does not answer, and once the server is shutting down.",
		}, func(c *call, _ none) (health, error) {
			if err := s.Ready(c.Context()); err != nil {
				return health{}, fault.New(fault.Unavailable, "the server is not ready").Because(err)
			}
			return health{"ok"}, nil
		}),
	)
}
