// Package api is the JSON API. A route parses a request, calls one operation, and renders its answer.
// The OpenAPI document and the docs page are made from the same table of routes that serves them.
package api

import (
	"net/http"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/web"
)

type server struct{ *app.App }

func (s server) routes() []route {
	return withLinks(slices.Concat(
		s.catalogRoutes(), s.seatRoutes(), s.showPriceRoutes(),
		s.sessionRoutes(), s.queueRoutes(), s.bookingRoutes(), s.exchangeRoutes(),
		s.orderRoutes(), s.documentRoutes(), s.collectionRoutes(), s.paymentRoutes(), s.orderPaymentRoutes(), s.giftCardRoutes(),
		s.membershipRoutes(), s.customerRoutes(),
		s.counterRoutes(), s.overrideRoutes(), s.resendRoutes(), s.changeRoutes(),
		s.distributorRoutes(), s.webhookRoutes(), s.textRoutes(), s.channelRoutes(),
		s.ticketRoutes(), s.doorRoutes(), s.waitlistRoutes(), s.setupRoutes(), s.importRoutes(), s.couponRoutes(),
		s.priceListRoutes(), s.deliveryRoutes(),
		s.showRoutes(), s.moveRoutes(), s.reportRoutes(), s.brandRoutes(), s.privacyRoutes(), s.healthRoutes(),
	))
}

// Register adds the API, its description and its docs page to a mux.
func Register(mux *http.ServeMux, a *app.App) {
	s := server{a}
	routes := s.routes()
	methods := map[string][]string{}
	for _, r := range routes {
		mux.HandleFunc(r.Method+" "+r.Path, s.serve(r))
		methods[r.Path] = append(methods[r.Path], r.Method)
	}
	for path, allowed := range methods {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Allow", strings.Join(allowed, ", "))
			s.fail(w, r, fault.New(web.WrongMethod, "%s takes %s", path, strings.Join(allowed, " or ")))
		})
	}
	mux.HandleFunc("/v1/", func(w http.ResponseWriter, r *http.Request) {
		s.fail(w, r, fault.New(fault.NotFound, "there is no such route: see /docs"))
	})
	registerDocs(mux, routes)
}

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
