package api

import (
	"slices"
	"strings"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/core/access"
)

// A key without the right read can call only the routes that are for buyers, and those that begin as one of these.
// So a new route is closed to it until it is known to keep one channel's sales from another.
var (
	// ownSales have operations that go through package access, which finds only the caller's sales.
	ownSales = []string{
		"/v1/bookings/{id}", "/v1/orders/{id}", "/v1/payments/{id}", "/v1/refunds", "/v1/cinemas/{id}/scans", "/v1/reports/channels",
		"/v1/shows/{id}/allocations",
		"/v1/changes",
	}
	// noSales tell of nobody's sales or buyers. They run the cinema, so they are not for a partner.
	noSales = []string{
		"/v1/catalog/", "/v1/brand", "/v1/movies/", "/v1/coupons", "/v1/price-lists", "/v1/distributors", "/v1/imports", "/v1/web-apps",
		"POST /v1/cinemas/{id}/shows", "/v1/cinemas/{id}/copy-last-week", "PATCH /v1/shows/{id}", "DELETE /v1/shows/{id}",
		"POST /v1/shows/{id}/cancel", "/v1/shows/{id}/cancellation", "/v1/shows/{id}/hire", "/v1/shows/{id}/replace-link",
		"/v1/shows/{id}/block", "/v1/shows/{id}/unblock", "/v1/shows/{id}/waiting-room", "GET /v1/cinemas/{id}/out-of-use",
		"POST /v1/cinemas/{id}/gift-cards", "POST /v1/cinemas/{id}/memberships", "PUT /v1/newsletter",
	}
	// ofCustomers are for buyers, and tell of what a customer has from all channels. Only a partner's buyers have no other.
	ofCustomers = []string{"/v1/points", "/v1/memberships"}
)

func (r *route) isAmong(prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool {
		return strings.HasPrefix(r.Path, strings.TrimPrefix(prefix, r.Method+" "))
	})
}

// admit decides whether a key may call the route, and returns its caller there.
func (r *route) admit(c access.Caller, key *keys.Scope, forBuyer bool) (access.Caller, error) {
	readsOwn := r.Right == keys.Read && (key.Allows(keys.Book) || key.Allows(keys.Confirm) || key.Allows(keys.Manage))
	switch {
	case !key.Allows(r.Right) && !readsOwn:
		return c, fault.New(fault.Forbidden, "this key lacks the right %q", r.Right)
	case r.ChainWide && !c.Cinemas.All():
		return c, fault.New(fault.Forbidden, "this route concerns every cinema, and this key is limited to some")
	case key.Allows(keys.Read):
		return c, nil
	case r.Right == keys.Admit && key.Channel == "" && r.isAmong(ownSales):
		return access.APIKey(c.Name, c.Cinemas).WithKey(c.Key), nil // the cinema's own door lets everybody's tickets in
	case r.ForBuyers && r.Right == keys.Read && r.isAmong(ofCustomers):
		if c.IsPartner() && forBuyer {
			return c, nil
		}
	case r.ForBuyers, r.isAmong(ownSales), !c.IsPartner() && r.isAmong(noSales):
		return c, nil
	}
	return c, access.ErrConfined
}
