package api

import (
	"context"
	"net/http"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
)

const newsletterPath = "/v1/newsletter"

type newsletterChoice struct {
	booking.Contact
	Subscribed *bool `json:"subscribed"`
}

type newsletterConsent struct {
	Subscribed bool `json:"subscribed"`
}

func (s server) getNewsletterRoute() route {
	return handle(route{
		Method: "GET", Path: newsletterPath, ID: "getNewsletter", Summary: "See whether somebody gets the newsletter", Right: keys.Read,
		Query: []parameter{{"email", "Their address"}, {"phone", "Their number, which counts only without an address"}},
	}, func(c *call, _ none) (newsletterConsent, error) {
		return s.consent(c.Context(), c, booking.Contact{Email: c.query("email"), Phone: c.query("phone")})
	})
}

func (s server) putNewsletterRoute() route {
	return handle(route{
		Method: "PUT", Path: newsletterPath, ID: "setNewsletter", Summary: "Record or withdraw somebody's consent to the newsletter",
		Description: "It is for the email address or, without one, the phone number. A condition needs the right read too.",
		Right:       keys.Book, Status: http.StatusNoContent, ChecksCondition: true,
	}, s.putNewsletter)
}

func (s server) consent(ctx context.Context, c *call, who booking.Contact) (newsletterConsent, error) {
	subscribed, err := s.Directory.Subscribed(ctx, c.caller, who)
	return newsletterConsent{subscribed}, err
}

func (s server) putNewsletter(c *call, r newsletterChoice) (none, error) {
	switch {
	case r.Subscribed == nil:
		return none{}, fault.New(fault.Invalid, "subscribed must be true or false")
	case c.condition != nil && !c.reads: // as the outcome tells who subscribes
		return none{}, lacks(keys.Read)
	}
	c.writeIf(func(ctx context.Context) (string, error) {
		consent, err := s.consent(ctx, c, r.Contact)
		return tagOf(consent), err
	})
	return none{}, s.Directory.SetSubscribed(c.Context(), c.caller, r.Contact, booking.FromAPI, *r.Subscribed)
}
