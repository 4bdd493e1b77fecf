package api

import (
	"cmp"
	"net/http"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/sell/customers"
	"github.com/usher-cinema/usher/notify/sms"
)

type sessionRequest struct {
	Email   *string     `json:"email,omitempty" doc:"Alone, it has a code and a link mailed to this address"`
	Phone   *string     `json:"phone,omitempty" doc:"Without a code, it has one texted to this number"`
	Channel sms.Channel `json:"channel,omitempty" doc:"With phone: sms or whatsapp, where both send codes"`
	Code    *string     `json:"code,omitempty" doc:"With email or phone: the code that was sent there"`
	AddTo   string      `json:"add_to,omitempty" doc:"With email or phone: the token of a buyer who has signed in, whose account the code adds it to"`
	Link    *string     `json:"link,omitempty" doc:"Alone: what follows /sign-in/ in the mailed link"`

	Language string `json:"language,omitempty" doc:"Of the message with the code, such as de"`
}

type session struct {
	Token     string    `json:"token" doc:"Send it as Authorization: Bearer"`
	Buyer     string    `json:"buyer" doc:"As bookings and webhooks name this buyer"`
	Email     string    `json:"email,omitempty" doc:"Of a buyer who signed in with it"`
	Phone     string    `json:"phone,omitempty" doc:"Of a buyer who signed in with it"`
	ExpiresAt time.Time `json:"expires_at"`
}

func (session) postponed() string { return "A code is on its way" }

func (s server) sessionRoutes() []route {
	return group("Buyers",
		handleRaw[sessionRequest, session](route{
			Method: "POST", Path: "/v1/sessions", ID: "createSession", Summary: "Get a buyer token",
			Description: "An empty body gives the token of a new anonymous buyer. To sign in, send an email address or a phone number, " +
				"and then the same with the code that was sent to it. " +
				"The first answer does not tell whether the address is known. " +
				"A code lasts 15 minutes and works once. An address that has just had several mails gets no other, " +
				"and the answer is 429: its latest still works. Texts are limited by number, network, country and in all, " +
				"and a country that gets none is refused with 403.",
			Status: http.StatusCreated, Refusals: []fault.Code{fault.Unauthorized, fault.Forbidden},
		}, s.createSession),
	)
}

func (s server) createSession(c *call) error {
	var r sessionRequest
	err := decode(c.Body, &r)
	if err != nil {
		return err
	}
	if r.AddTo != "" {
		return s.addAddress(c, r)
	}
	language := r.Language
	r.Language = "" // it can go with any of the rest
	var started customers.Session
	switch {
	case r == sessionRequest{}:
		started = s.Customers.Guest()
	case r == sessionRequest{Link: r.Link}:
		started, err = s.Customers.SignInByLink(c.Context(), *r.Link)
	case r == sessionRequest{Email: r.Email}:
		return s.sendCode(c, customers.SignInRequest{Email: *r.Email, Language: language})
	case r == sessionRequest{Phone: r.Phone, Channel: r.Channel} && r.Phone != nil && *r.Phone != "":
		return s.sendCode(c, customers.SignInRequest{Phone: *r.Phone, Channel: r.Channel, Language: language})
	case r == sessionRequest{Email: r.Email, Code: r.Code} && r.Email != nil:
		started, err = s.Customers.SignInByCode(c.Context(), c.caller.Client, *r.Email, *r.Code)
	case r.Phone != nil && r.Code != nil && r.Email == nil && r.Link == nil:
		started, err = s.Customers.SignInByPhone(c.Context(), c.caller.Client, *r.Phone, *r.Code)
	default:
		err = fault.New(fault.Invalid, "give nothing, an email or a phone, one of those with its code, or a link alone")
	}
	if err != nil {
		return err
	}
	return sendSession(c, started)
}

func sendSession(c *call, started customers.Session) error {
	c.w.Header().Set("Cache-Control", "no-store")
	return respond(c.w, http.StatusCreated, session(started))
}

// addAddress sends a code or, given that, answers with the session that has gained the address.
func (s server) addAddress(c *call, r sessionRequest) error {
	added := booking.Contact{Email: *cmp.Or(r.Email, new("")), Phone: *cmp.Or(r.Phone, new(""))}
	to, err := s.Customers.Authenticate(c.Context(), r.AddTo)
	switch {
	case err != nil:
		return err
	case to.Address() == "" || r.Link != nil || (added.Email == "") == (added.Phone == ""):
		return fault.New(fault.Invalid, "add_to takes the token of a buyer who has signed in, and either an email or a phone")
	case r.Code == nil:
		return s.sendCode(c, customers.SignInRequest{
			Email: added.Email, Phone: added.Phone, Channel: r.Channel, Adding: true, Language: r.Language,
		})
	}
	if err := s.Customers.AddAddress(c.Context(), to, c.caller.Client, added, *r.Code); err != nil {
		return err
	}
	return sendSession(c, to)
}

func (s server) sendCode(c *call, r customers.SignInRequest) error {
	r.Client = c.caller.Client
	err := s.RequestSignIn(c.Context(), r)
	if err == nil {
		c.w.WriteHeader(http.StatusAccepted)
	}
	return err
}
