package usher

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/crypto/acme/autocert"

	"github.com/usher-cinema/usher/internal/store"
)

// MetricsHandler serves Prometheus metrics. It asks for no credential, so keep it from the public.
func (u *Usher) MetricsHandler() http.Handler {
	return promhttp.HandlerFor(u.app.Metrics, promhttp.HandlerOpts{MaxRequestsInFlight: 4})
}

// Certificates keeps an [autocert.Manager]'s certificates in the database, where every server finds them.
func (u *Usher) Certificates() autocert.Cache { return store.Certificates{Store: u.app.Store} }
