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
	return withConditions(withLinks(slices.Concat(
		s.catalogRoutes(), s.seatRoutes(), s.showPriceRoutes(),
		s.sessionRoutes(), s.queueRoutes(), s.bookingRoutes(), s.exchangeRoutes(),
		s.orderRoutes(), s.documentRoutes(), s.collectionRoutes(), s.paymentRoutes(), s.orderPaymentRoutes(), s.overrideRoutes(),
		s.giftCardRoutes(), s.membershipRoutes(), s.customerRoutes(),
		s.counterRoutes(), s.changeRoutes(),
		s.distributorRoutes(), s.webhookRoutes(), s.textRoutes(), s.channelRoutes(),
		s.ticketRoutes(), s.resendRoutes(), s.doorRoutes(), s.waitlistRoutes(), s.setupRoutes(), s.importRoutes(), s.couponRoutes(),
		s.priceListRoutes(), s.deliveryRoutes(), s.webAppRoutes(),
		s.showRoutes(), s.moveRoutes(), s.reportRoutes(), s.brandRoutes(), s.pageRoutes(), s.privacyRoutes(), s.healthRoutes(),
	)))
}

// Register adds the API, its description and its docs page to a mux.
func Register(mux *http.ServeMux, a *app.App) {
	s := server{a}
	routes := s.routes()
	byPath := map[string][]route{}
	for _, r := range routes {
		mux.HandleFunc(r.Method+" "+r.Path, s.serve(r))
		byPath[r.Path] = append(byPath[r.Path], r)
	}
	for path, routes := range byPath {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			if err := s.serveOtherMethod(w, r, routes); err != nil {
				s.fail(w, r, err)
			}
		})
	}
	mux.HandleFunc("/v1/", func(w http.ResponseWriter, r *http.Request) {
		s.fail(w, r, fault.New(fault.NotFound, "there is no such route: see /docs"))
	})
	registerDocs(mux, routes)
}

// serveOtherMethod answers a request whose method none of its path's routes has.
func (s server) serveOtherMethod(w http.ResponseWriter, request *http.Request, routes []route) error {
	var allowed []string
	for _, r := range routes {
		if request.Method == http.MethodOptions && request.Header.Get("Access-Control-Request-Method") == r.Method {
			return s.preflight(w, request, &r)
		}
		allowed = append(allowed, r.Method)
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	return fault.New(web.WrongMethod, "%s takes %s", routes[0].Path, strings.Join(allowed, " or "))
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
