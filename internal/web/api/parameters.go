package api

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
)

type parameter struct{ Name, Description string }

var cursorParameter = parameter{"cursor", "The next of the page before"}

// checkQuery refuses parameters that the route would ignore, since the caller meant something by it.
// The health checks are outside /v1, and take whatever a load balancer adds.
func (r *route) checkQuery(raw string) error {
	if !strings.HasPrefix(r.Path, "/v1/") {
		return nil
	}
	values, err := url.ParseQuery(raw)
	if err != nil {
		return fault.New(fault.Invalid, "the query cannot be read: %v", err)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		switch {
		case !slices.ContainsFunc(r.Query, func(p parameter) bool { return p.Name == name }):
			return fault.New(fault.Invalid, "this route has no query parameter %.60q: %s", name, r.inputHint())
		case len(values[name]) > 1 && !slices.Contains(r.Lists, name):
			return fault.New(fault.Invalid, "the query parameter %q is given more than once", name)
		}
	}
	return nil
}

// inputHint tells a caller where the route's input goes.
func (r *route) inputHint() string {
	var names []string
	for _, p := range r.Query {
		names = append(names, p.Name)
	}
	switch {
	case names != nil:
		return "it takes " + strings.Join(names, ", ")
	case slices.Equal(r.request().Media, mediaJSON):
		return "its input goes in the JSON body"
	}
	return "it takes none"
}

func (c *call) id() (catalog.ID, error) { return catalog.ParseID(c.PathValue("id")) }

func (c *call) bookingID() (booking.ID, error) { return booking.ParseID(c.PathValue("id")) }

func (c *call) query(name string) string { return c.URL.Query().Get(name) }

// number is a query parameter that is 0 if left out.
func (c *call) number(name string) (int, error) {
	n, err := strconv.Atoi(cmp.Or(c.query(name), "0"))
	if err != nil {
		return 0, fault.New(fault.Invalid, "%s must be a whole number", name)
	}
	return n, nil
}

// flag is a query parameter that is false if left out.
func (c *call) flag(name string) (bool, error) {
	set, err := strconv.ParseBool(cmp.Or(c.query(name), "false"))
	if err != nil {
		return false, fault.New(fault.Invalid, "%s must be true or false", name)
	}
	return set, nil
}

// queryID is a query parameter that is 0 if left out.
func (c *call) queryID(name string) (catalog.ID, error) {
	if c.query(name) == "" {
		return 0, nil
	}
	return catalog.ParseID(c.query(name))
}

// list is a query parameter with commas between its items, and nil if left out.
func (c *call) list(name string) []string {
	if c.query(name) == "" {
		return nil
	}
	return strings.Split(c.query(name), ",")
}

// onID, onBooking and onEntry give an operation the id in the path.
func onID[In, Out any](op func(*call, catalog.ID, In) (Out, error)) func(*call, In) (Out, error) {
	return parsing((*call).id, op)
}

func onBooking[In, Out any](op func(*call, booking.ID, In) (Out, error)) func(*call, In) (Out, error) {
	return parsing((*call).bookingID, op)
}

func onEntry[In, Out any](op func(*call, booking.EntryID, In) (Out, error)) func(*call, In) (Out, error) {
	return parsing(func(c *call) (booking.EntryID, error) { return booking.ParseEntryID(c.PathValue("id")) }, op)
}

func parsing[ID, In, Out any](parse func(*call) (ID, error), op func(*call, ID, In) (Out, error)) func(*call, In) (Out, error) {
	return func(c *call, in In) (out Out, err error) {
		id, err := parse(c)
		if err != nil {
			return out, err
		}
		return op(c, id, in)
	}
}

// withBody and withoutBody adapt an operation that takes the caller and the id, and the body as it is or none.
func withBody[ID, In, Out any](op func(context.Context, access.Caller, ID, In) (Out, error)) func(*call, ID, In) (Out, error) {
	return func(c *call, id ID, in In) (Out, error) { return op(c.Context(), c.caller, id, in) }
}

func withoutBody[ID, Out any](op func(context.Context, access.Caller, ID) (Out, error)) func(*call, ID, none) (Out, error) {
	return func(c *call, id ID, _ none) (Out, error) { return op(c.Context(), c.caller, id) }
}
