package backups

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/payments"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
	"github.com/usher-cinema/usher/payment"
)

const paymentPath = restorePath + "/payment"

var paymentPage = newPage("payment")

type lostPayment struct {
	payments.Unrecorded
	clock clock
}

func (l lostPayment) query() string {
	return "?" + url.Values{"account": {l.Account}, "charge": {l.Charge}}.Encode()
}

// Path is the address of the payment's page, and PathTo that of one of its forms.
func (l lostPayment) Path() string              { return paymentPath + l.query() }
func (l lostPayment) PathTo(form string) string { return paymentPath + "/" + form + l.query() }

func (l lostPayment) When() i18n.Text { return l.clock.When(l.PaidAt) }
func (l lostPayment) Money() string   { return catalog.FormatMoney(l.Amount, l.Currency, l.clock.locale) }

// Order is the lost order's id, which is on the buyer's tickets.
func (l lostPayment) Order() booking.ID {
	attempt, _ := booking.ParseEntryID(l.Attempt) // none is listed without one
	return attempt.Booking
}

func (p pages) lostPayment(c *office.Call) (lostPayment, error) {
	query := c.URL.Query()
	u, err := p.Payments.Unrecorded(c.Context(), query.Get("account"), query.Get("charge"))
	return lostPayment{u, clockOf(c)}, err
}

type paymentView struct {
	lostPayment
	Origin payment.Origin
	Traced bool
	// Elsewhere is the host that the buyer returned to, unless that is ours.
	Elsewhere string
	// Show is the one that the order began with, if the backup had it.
	Show               *catalog.Show
	Seats, Email, Hold string
}

// HoldPath leads to the order in the form.
func (v paymentView) HoldPath() string {
	id, err := booking.ParseID(v.Hold)
	if err != nil {
		return ""
	}
	return office.OrderPath(id) + "/till"
}

func (p pages) showPayment(c *office.Call) error {
	if c.URL.RawQuery == "" {
		return c.Redirect(restorePath)
	}
	l, err := p.lostPayment(c)
	if err != nil {
		return err
	}
	return p.renderPayment(c, l, nil)
}

func (p pages) renderPayment(c *office.Call, l lostPayment, refusal error) error {
	origin, err := p.Payments.Trace(c.Context(), l.Unrecorded)
	v := paymentView{
		lostPayment: l, Origin: origin, Traced: err == nil, Hold: c.Typed("order"),
		Seats: cmp.Or(c.Typed("seats"), seatsIn(l.Description)), Email: cmp.Or(c.Typed("email"), origin.Email),
	}
	if host := hostOf(origin.ReturnURL); host != hostOf(p.PublicURL) {
		v.Elsewhere = host
	}
	v.Show, _ = p.Programme.Show(c.Context(), l.Order().Show) // without it, the form asks for an order
	return c.Answer(refusal, paymentPage, v)
}

// seatsIn suggests the seats from a payment's description, which for one booking ends in ": A1 A2" or ": 2 tickets".
func seatsIn(description string) string {
	first, _, _ := strings.Cut(description, "; ")
	i := strings.LastIndex(first, ": ")
	if i < 0 {
		return ""
	}
	seats := first[i+2:]
	if count, _, _ := strings.Cut(seats, " "); strings.Trim(count, "0123456789") == "" {
		return count
	}
	return seats
}

func (p pages) rebook(c *office.Call, l lostPayment) error {
	id, err := p.orderToPay(c, l)
	if err != nil {
		return p.renderPayment(c, l, err)
	}
	o, err := p.Payments.Rebook(c.Context(), c.Caller(), l.Unrecorded, id)
	if err != nil {
		c.PostForm.Set("order", id.String()) // the seats stay held, to be changed and tried again
		return p.renderPayment(c, l, err)
	}
	return c.Done(office.OrderPath(o.ID), "The payment %s now pays for order %s", l.Charge, o.ID)
}

// orderToPay is the one that was typed, or a new hold. That is made at the shop's prices and fees, as the lost one was.
func (p pages) orderToPay(c *office.Call, l lostPayment) (booking.ID, error) {
	if err := payments.CheckUnresolved(l.Unrecorded); err != nil {
		return booking.ID{}, err
	}
	if order := c.Typed("order"); order != "" {
		return booking.ParseID(order)
	}
	request := &booking.Request{Seats: strings.Fields(strings.ReplaceAll(c.Typed("seats"), ",", " ")), Email: new(c.Typed("email"))}
	if len(request.Seats) == 0 {
		return booking.ID{}, fault.New(fault.Invalid, "give the seats, or an unpaid order’s number")
	}
	if count, err := strconv.Atoi(c.Typed("seats")); err == nil {
		request.Seats, request.Count = nil, count
	}
	hold, err := p.Sales.Hold(c.Context(), access.System(), l.Order().Show, request)
	if err != nil {
		return booking.ID{}, err
	}
	return hold.ID, nil
}

func (p pages) refund(c *office.Call, l lostPayment) error {
	if err := p.Payments.RefundUnrecorded(c.Context(), l.Unrecorded); err != nil {
		return p.renderPayment(c, l, err)
	}
	return c.Done(restorePath, "The payment %s is refunded", l.Charge)
}

func (p pages) setAside(c *office.Call, l lostPayment) error {
	aside := c.PostForm.Has("aside")
	if err := p.Payments.DismissUnrecorded(c.Context(), l.Unrecorded, aside); err != nil {
		return p.renderPayment(c, l, err)
	}
	if aside {
		return c.Done(restorePath, "The payment %s is set aside", l.Charge)
	}
	return c.Done(l.Path(), "The payment %s is back on the list", l.Charge)
}
