package api

import (
	"net/http"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/core/access"
)

// The headers by which a key sells as a cashier does.
var (
	counterHeader = parameter{"Usher-Counter", "With true and the rights counter and read: act as a cashier, " +
		"with the counter's prices and ticket types, complimentary tickets and blocked seats, and no fee"}
	staffHeader    = parameter{"Usher-Staff", "Act at the counter as the cashier with this id, into whose drawer money then goes"}
	customerHeader = parameter{"Usher-Customer", "Act at the counter for the customer with this id, with their memberships and points"}
)

func (r *route) counterHeaders() []parameter {
	switch {
	case r.ForBuyers && r.Right == keys.Counter:
		return []parameter{staffHeader, customerHeader}
	case r.ForBuyers:
		return []parameter{counterHeader, staffHeader, customerHeader}
	case r.Right == keys.Counter:
		return []parameter{staffHeader}
	case r.Right == keys.Confirm:
		return []parameter{counterHeader, staffHeader}
	}
	return nil
}

func asksForCounter(request *http.Request) bool {
	h := request.Header
	return h[counterHeader.Name] != nil || h[staffHeader.Name] != nil || h[customerHeader.Name] != nil
}

func lacks(right keys.Right) error {
	return fault.New(fault.Forbidden, "this key lacks the right %q", right)
}

// atCounter puts a key's caller at the counter, if the request or its route asks for that.
func (s server) atCounter(request *http.Request, r *route, scope *keys.Scope, c access.Caller) (access.Caller, error) {
	switch {
	case r.Right != keys.Counter && !asksForCounter(request):
		return c, nil
	case !scope.Allows(keys.Counter):
		return c, lacks(keys.Counter)
	case !scope.Allows(keys.Read): // a cashier serves everybody's buyers
		return c, access.ErrConfined
	case c.IsPartner():
		return c, fault.New(fault.Forbidden, "a partner's key cannot act at the counter")
	}
	if given := request.Header[counterHeader.Name]; len(given) > 1 || len(given) == 1 && given[0] != "true" {
		return c, fault.New(fault.Invalid, "the header Usher-Counter must be true, or be left out")
	}
	c = c.AtCounter(catalog.ProgramStaff)
	member, err := headerID(request, staffHeader)
	if member != 0 {
		c, err = s.AsCashier(request.Context(), c, member)
	}
	if err != nil {
		return c, err
	}
	id, err := headerID(request, customerHeader)
	switch {
	case id == 0:
		return c, err
	case !r.ForBuyers:
		return c, fault.New(fault.Forbidden, "this route cannot be called for a buyer")
	case c.Buyer != "":
		return c, fault.New(fault.Invalid, "give either Usher-Buyer or Usher-Customer, and not both")
	}
	customer, err := s.Directory.Get(request.Context(), id)
	if err != nil {
		return c, err
	}
	return c.For(customer.Account), nil
}

// headerID is 0 if the header is left out.
func headerID(request *http.Request, header parameter) (catalog.ID, error) {
	given := request.Header[header.Name]
	if given == nil {
		return 0, nil
	}
	id, err := catalog.ParseID(given[0])
	if err != nil || len(given) > 1 {
		return 0, fault.New(fault.Invalid, "the header %s must be one id", header.Name)
	}
	return id, nil
}
