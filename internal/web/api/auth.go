package api

import (
	"net/http"
	"strings"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/customers"
)

var errNoCredential = fault.New(fault.Unauthorized,
	`this route needs the header "Authorization: Bearer" with an API key or a buyer token`)

// limitPublic finds out who calls a public route, and counts the request. A valid API key lifts
// the public's limits, and reaches its cinemas' hidden shows. Any other credential is ignored, as the route needs none.
func (s server) limitPublic(request *http.Request, r *route) (c access.Caller, err error) {
	if r.Unlimited {
		return c, nil
	}
	if secret, given := bearer(request); given && strings.HasPrefix(secret, keys.Prefix) {
		// A partner signs buyers in under the same limits as anybody.
		if key, err := s.Keys.Authenticate(request.Context(), secret); err == nil && (r.Method == http.MethodGet || !key.Caller().IsOutsider()) {
			return key.Caller(), s.Limits.Key(request.Context(), key.Name, key.Rate)
		}
	}
	meter := s.Limits.Requests
	if r.Method == http.MethodGet {
		meter = s.Limits.Reads
	}
	c.Client = s.Clients.Of(request)
	return c, meter.Take(request.Context(), c.Client)
}

// authenticateAndLimit authenticates a request to any other route, and counts it against its address unless it has a valid API key.
func (s server) authenticateAndLimit(request *call, r *route) (access.Caller, error) {
	c, err := s.authenticate(request, r)
	if c.Name == "" && !r.Unlimited {
		if c.Client == "" {
			c.Client = s.Clients.Of(request.Request)
		}
		if limited := s.Limits.Requests.Take(request.Context(), c.Client); limited != nil {
			return c, limited
		}
	}
	return c, err
}

// authenticate finds out who is calling, and whether they may call the route.
func (s server) authenticate(call *call, r *route) (c access.Caller, err error) {
	request := call.Request
	secret, given := bearer(request)
	if !given {
		return c, errNoCredential
	}
	if strings.HasPrefix(secret, customers.Prefix) {
		return s.authenticateBuyer(request, r, secret)
	}
	key, err := s.Keys.Authenticate(request.Context(), secret)
	if err != nil {
		return c, err
	}
	c = key.Caller().WithKey(idempotencyKey(request))
	call.hideCodes = !key.Allows(keys.Book)
	call.manages, call.reads = key.Allows(keys.Manage), key.Allows(keys.Read)
	c.Queued, c.Pass = key.Queued, request.Header.Get(passParameter.Name)
	if err := s.Limits.Key(request.Context(), key.Name, key.Rate); err != nil {
		return c, err
	}
	buyer := request.Header["Usher-Buyer"]
	c, err = r.admit(c, &key.Scope, buyer != nil)
	if err != nil {
		return c, err
	}
	// An empty header is refused, since a caller that meant to name a buyer must not get the key's own access.
	if buyer != nil {
		if !r.ForBuyers {
			return c, fault.New(fault.Forbidden, "this route cannot be called for a buyer")
		}
		if len(buyer) > 1 {
			return c, fault.New(fault.Invalid, "there is more than one Usher-Buyer header")
		}
		c, err = c.ForOwnBuyer(buyer[0])
		if err != nil {
			return c, err
		}
	}
	return s.atCounter(request, r, &key.Scope, c)
}

func bearer(request *http.Request) (secret string, given bool) {
	scheme, secret, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	return strings.TrimSpace(secret), strings.EqualFold(scheme, "Bearer")
}

func (s server) authenticateBuyer(request *http.Request, r *route, token string) (c access.Caller, err error) {
	session, err := s.Customers.Authenticate(request.Context(), token)
	switch {
	case err != nil:
		return c, err
	case !r.TakesBuyerToken():
		return c, fault.New(fault.Forbidden, "this route needs an API key, and not a buyer token")
	case request.Header["Usher-Buyer"] != nil:
		return c, fault.New(fault.Forbidden, "a buyer token acts for its own buyer alone: leave out Usher-Buyer")
	case asksForCounter(request):
		return c, fault.New(fault.Forbidden, "only an API key can act at the counter")
	}
	c = access.Public(s.Clients.Of(request)).For(session.Buyer).WithKey(idempotencyKey(request))
	c.Pass = request.Header.Get(passParameter.Name)
	return c, nil
}

// TakesBuyerToken reports whether buyers may call the route themselves. Their word that they have paid is never taken.
func (r *route) TakesBuyerToken() bool {
	return r.ForBuyers && (r.Right == keys.Read || r.Right == keys.Book)
}

// idempotencyKey takes the header bare or, as its draft standard has it, in quotes.
func idempotencyKey(request *http.Request) string {
	key := request.Header.Get("Idempotency-Key")
	if len(key) > 2 && key[0] == '"' && key[len(key)-1] == '"' {
		return key[1 : len(key)-1]
	}
	return key
}

// recordKey ties the idempotency key to a request that concerns no show. Such requests are safe to repeat anyway.
func (s server) recordKey(c *call, body any) error {
	request, err := c.caller.Request(c.Method, c.URL.Path, body)
	if err != nil || c.caller.Key == "" {
		return err
	}
	return s.Idempotency.RecordKey(c.Context(), request)
}
