package api

import (
	"net/http"
	"strings"

	"github.com/usher-cinema/usher/internal/keys"
	"github.com/usher-cinema/usher/internal/sales"
)

// identify finds out who calls a public route, and counts the request. A valid API key lifts
// the public's limits. Any other credential is ignored, as the route needs none.
func (s server) identify(request *http.Request, r *route) (c sales.Caller, err error) {
	if r.Unlimited {
		return c, nil
	}
	if secret, given := bearer(request); given && strings.HasPrefix(secret, keys.Prefix) {
		if key, err := s.Keys.Authenticate(request.Context(), secret); err == nil {
			return c, s.Limits.Key(request.Context(), key.Name, key.Rate)
		}
	}
	meter := s.Limits.Requests
	if r.Method == http.MethodGet {
		meter = s.Limits.Reads
	}
	c.Client = s.Clients.Of(request)
	return c, meter.Take(request.Context(), c.Client)
}

// admit authenticates a request to any other route, and counts it against its address unless it has a valid API key.
func (s server) admit(request *http.Request, r *route) (sales.Caller, error) {
	c, err := s.authenticate(request, r)
	if c.Name == "" && !r.Unlimited {
		if c.Client == "" {
			c.Client = s.Clients.Of(request)
		}
		if limited := s.Limits.Requests.Take(request.Context(), c.Client); limited != nil {
			return c, limited
		}
	}
	return c, err
}
