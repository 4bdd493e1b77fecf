package shop

import (
	"errors"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/customers"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/web"
)

// askToConfirm sends a code to a guest who wants to reserve, and gives their hold the time that a payment would have.
func (s shop) askToConfirm(c *web.Call, k *checkout) error {
	hold := k.Booking
	request := customers.SignInRequest{Email: hold.Email, Client: c.Client(), Reserve: hold.ID, Language: c.Language.Tag}
	if hold.Email == "" || !s.Customers.CanMail() {
		request.Email, request.Phone = "", hold.Phone
	}
	sent := s.RequestSignIn(c.Context(), request)
	if !hasCode(sent) {
		return s.renderCheckout(c, k, sent)
	}
	hold, err := sales.Via(s.Sales.Extend(c.Context(), k.payer(), access.OrderOf(hold.ID)))
	if holdEnded(err) {
		return c.Redirect(s.Tickets.Path(k.Booking.ID))
	} else if err != nil {
		return err
	}
	view := codeView{
		Email: request.Email, Phone: request.Phone, Back: k.Action,
		Reserve: hold.ID.String(), HeldUntil: display.Clock(k.Show.Cinema, hold.ExpiresAt).In(c.Language),
	}
	return s.renderCode(c, view, sent)
}

// confirmReservation reserves a hold for whoever has just signed in, who reaches it only if it has their address.
func (s shop) confirmReservation(c *web.Call, customer customers.Session, id booking.ID) error {
	caller := visitor{client: c.Client()}.caller(customer.Buyer)
	_, err := s.Payments.Start(c.Context(), caller, access.OrderOf(id), booking.Checkout{Provider: booking.Counter})
	switch {
	case err == nil, holdEnded(err):
		return c.Redirect(s.Tickets.Path(id))
	case errors.Is(err, fault.NotFound):
		err = fault.New(fault.Invalid, "this booking is held under another address now, so this message cannot reserve it")
	case !web.Refused(err):
		return err
	}
	return c.Render(c.ReportError(err), confirmPage, confirmView{Problem: c.Message(err), Back: checkoutPath(id.Show)})
}

// holdToReserve is the one that a mailed link, or the form for the code, names.
func holdToReserve(c *web.Call) (id booking.ID, named bool) {
	id, err := booking.ParseID(c.Form.Get(customers.ReserveParameter))
	return id, err == nil
}

// hasReserved reports whether a hold is known to be the visitor's, and reserved already.
func (s shop) hasReserved(c *web.Call, id booking.ID) bool {
	v, err := s.visitor(c)
	if err != nil {
		return false
	}
	b, _, err := s.Sales.Booking(c.Context(), linkHolder, id)
	return err == nil && rules.IsReserved(b) && (v.made(b) || b.BelongsTo(v.customer.Buyer))
}
