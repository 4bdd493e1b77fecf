package api

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/sell/directory"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/sheet"
	"github.com/usher-cinema/usher/internal/web"
)

type (
	newCustomer struct {
		booking.Person
		Name string `json:"name,omitempty" doc:"Used only if they have none yet"`
	}
	customerName struct {
		Name string `json:"name"`
	}
	customerMerge struct {
		Other catalog.ID `json:"other" doc:"The customer whose record goes"`
	}
	newCredit struct {
		Currency string `json:"currency"`
		Points   int64  `json:"points" doc:"Below zero to take some away"`
		Reason   string `json:"reason"`
	}
)

var filterParameters = []parameter{
	{"email", "The contact's address, in any case"},
	{"phone", "The contact's number. It needs + and the country code, unless all cinemas are in its country"},
	{"status", "pending, confirmed, cancelled or expired. With it, a page may be short or empty and still have a next one"},
	{"channel", "online, counter, api, or the name of a partner's"},
	{"from", "The first business day on which it was made, as 2031-01-23"},
	{"to", "The last business day on which it was made"},
}

func (s server) filterOf(c *call) (booking.Filter, error) {
	v := c.URL.Query()
	f := booking.Filter{
		Email: v.Get("email"), Phone: v.Get("phone"), Status: booking.Status(v.Get("status")), Channel: v.Get("channel"),
		From: v.Get("from"), To: v.Get("to"), ShowFrom: v.Get("show_from"), ShowTo: v.Get("show_to"),
	}
	return s.Directory.Filter(c.Context(), c.caller, f)
}

func (s server) customerRoutes() []route {
	return group("Customers",
		handle(route{
			Method: "GET", Path: "/v1/customers", ID: "findCustomers", Summary: "Find customers",
			Description: fmt.Sprintf("It gives at most %d. A key that is limited to some cinemas finds anybody by a whole "+
				"address or number, and by parts only its own cinemas' customers.", directory.MaxResults),
			Right: keys.Manage, Query: []parameter{{"q", "An address, a number or a reference, or any parts of those and of a name"}},
		}, func(c *call, _ none) (catalog.Page[*booking.Customer], error) {
			found, err := s.Directory.Find(c.Context(), c.caller, c.query("q"), nil)
			return catalog.Page[*booking.Customer]{Items: found.Customers}, err
		}),
		handle(route{
			Method: "POST", Path: "/v1/customers", ID: "openCustomer", Summary: "Get or make the record of an address, a number or a reference",
			Description: "Give exactly one of the three. To join two, merge their records.", Right: keys.Manage,
		}, func(c *call, r newCustomer) (*booking.Customer, error) {
			return s.Directory.Open(c.Context(), c.caller, r.Person, r.Name)
		}),
		handle(route{
			Method: "GET", Path: "/v1/customers/{id}", ID: "getCustomer", Summary: "Get a customer, with their points and consents", Right: keys.Manage,
		}, parsing(s.customerOf, func(_ *call, customer *booking.Customer, _ none) (*booking.Customer, error) { return customer, nil })),
		handle(route{
			Method: "PATCH", Path: "/v1/customers/{id}", ID: "renameCustomer", Summary: "Correct a customer's name", Right: keys.Manage,
		}, onID(func(c *call, id catalog.ID, r customerName) (*booking.Customer, error) {
			return s.Directory.Rename(c.Context(), id, r.Name)
		})),
		handle(route{
			Method: "GET", Path: "/v1/customers/{id}/orders", ID: "listCustomerOrders", Summary: "List a customer's orders, newest first",
			Right: keys.Manage, Query: []parameter{cursorParameter},
		}, parsing(s.customerOf, func(c *call, customer *booking.Customer, _ none) (catalog.Page[*booking.Order], error) {
			found, err := s.Sales.Orders(c.Context(), c.caller.For(customer.Account), 0, c.query("cursor"))
			return pageOf(found, func(o *sales.Order) *booking.Order { return o.WithoutCodes() }), err
		})),
		handle(route{
			Method: "POST", Path: "/v1/customers/{id}/merge", ID: "mergeCustomers", Summary: "Merge another customer into this one",
			Description: "Orders, points, memberships and consents follow, and each address then signs in to all of them. It cannot be undone.",
			Right:       keys.Manage, ChainWide: true,
		}, onID(func(c *call, id catalog.ID, r customerMerge) (merged *booking.Customer, err error) {
			err = s.audited(c, "Merge two customers", func() (string, error) {
				merged, err = s.Directory.Merge(c.Context(), id, r.Other)
				return fmt.Sprintf("Merged customer %s into %s", r.Other, id), err
			})
			return merged, err
		})),
		handle(route{
			Method: "GET", Path: "/v1/customers/{id}/credits", ID: "listCredits", Summary: "List the points that a customer was given", Right: keys.Manage,
		}, parsing(s.customerOf, func(c *call, customer *booking.Customer, _ none) (catalog.Page[booking.Credit], error) {
			return onePage(s.Directory.Credits(c.Context(), c.caller, customer))
		})),
		handle(route{
			Method: "POST", Path: "/v1/customers/{id}/credits", ID: "creditPoints", Summary: "Give a customer points, or take some away",
			Description: "A retry with the same Idempotency-Key gives them once.",
			Right:       keys.Manage, Refusals: []fault.Code{fault.NotEnoughPoints},
		}, onID(s.creditPoints)),
		s.getNewsletterRoute(), s.putNewsletterRoute(),
		handleRaw[none, document](route{
			Method: "GET", Path: "/v1/newsletter.csv", ID: "exportNewsletter", Summary: "Export the subscribers, each with their link to withdraw",
			Right: keys.Manage, ChainWide: true, Media: "text/csv",
		}, s.exportNewsletter),
		s.moveInRoute(),
	)
}

func (s server) customerOf(c *call) (*booking.Customer, error) {
	id, err := c.id()
	if err != nil {
		return nil, err
	}
	return s.Directory.Get(c.Context(), id)
}

func (s server) creditPoints(c *call, id catalog.ID, r newCredit) (customer *booking.Customer, err error) {
	credit := booking.Credit{Currency: r.Currency, Points: r.Points, Reason: r.Reason, By: "the API key " + c.caller.Name}
	err = s.audited(c, "Credit points", func() (string, error) {
		customer, err = s.Directory.Credit(c.Context(), c.caller, id, credit)
		return fmt.Sprintf("Credited %d points to customer %s", r.Points, id), err
	})
	return customer, err
}

// exportNewsletter answers only once all is read, so that a failure never passes for a shorter list.
func (s server) exportNewsletter(c *call) error {
	var file bytes.Buffer
	err := s.audited(c, "Export the newsletter's subscribers", func() (string, error) {
		count, err := s.Directory.WriteSubscribers(c.Context(), &file)
		return i18n.Plural(count, "Exported %d subscriber", "Exported %d subscribers", count).String(), err
	})
	if err != nil {
		return err
	}
	sheet.CSV.Attach(c.w.Header(), "newsletter")
	c.w.Header()["Cache-Control"] = noStore
	_, _ = file.WriteTo(c.w) // it fails only when the reader has gone
	return nil
}

// audited puts work on people's data, money or connections into the staff's log. Its outcome must name nobody.
func (s server) audited(c *call, action string, work func() (outcome string, err error)) error {
	return s.auditedAt(c, 0, action, work)
}

// auditedAt is audited for work at one cinema.
func (s server) auditedAt(c *call, cinema catalog.ID, action string, work func() (outcome string, err error)) error {
	end, err := s.Staff.Log(c.Context(), staff.Member{}, cinema, action+", with the API key "+c.caller.Name)
	if err != nil {
		return err
	}
	outcome, err := work()
	if err != nil {
		outcome = "Failed: " + string(cmp.Or(fault.CodeOf(err), web.InternalError))
	}
	if err := end(outcome, err != nil); err != nil {
		s.Logger.Error("could not log the outcome of an action", "action", action, "error", err)
	}
	return err
}
