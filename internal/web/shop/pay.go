package shop

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/phones"
	"github.com/usher-cinema/usher/internal/web"
)

var errOtherSeats = fault.New(fault.AmountChanged, "your booking was changed in another tab: check it, and pay if it is right")

// submitCheckout saves the order and, if that is the button that was pressed, starts the payment.
func (s shop) submitCheckout(c *web.Call, k *checkout) error {
	k.Order, k.Card.Code = readOrder(c.PostForm, k.Booking), strings.TrimSpace(c.PostForm.Get("gift_card"))
	k.Newsletter, k.Order.Language = c.PostForm.Has("newsletter"), c.Language.Tag
	next, err := s.saveAndPay(c, k)
	switch {
	case holdEnded(err):
		return c.Redirect(s.Tickets.Path(k.Booking.ID))
	case errors.Is(err, fault.SignInRequired):
		return s.askToConfirm(c, k)
	case err != nil && !web.Refused(err):
		return err
	case next != "":
		return c.Redirect(next)
	case err == nil && c.PostForm.Has("sign-in"):
		back := url.Values{"show": {k.Show.ID.String()}}
		if k.Order.NeedsSignIn {
			back.Set("coupon", k.Order.Coupon)
		}
		return c.Redirect("/account?" + back.Encode())
	}
	return s.renderCheckout(c, k, err)
}

// saveAndPay returns where the buyer goes next, or "" to stay at the checkout.
func (s shop) saveAndPay(c *web.Call, k *checkout) (string, error) {
	if c.PostForm.Get("seats") != k.SeatsMark() {
		return "", errOtherSeats
	}
	if k.InBasket() { // the basket's page asks for the contact
		k.Order.Name, k.Order.Email, k.Order.Phone = k.Booking.Name, k.Booking.Email, k.Booking.Phone
	}
	if err := s.save(c.Context(), k); err != nil {
		return "", err
	}
	form := c.PostForm
	switch paying := form.Has("pay") || form.Has("gift") || form.Has("update") && k.Card.Code != ""; {
	case form.Has("take-off"):
		return k.Action, s.takeOffCard(c, k.payer(), k.Booking.Order)
	case paying && !k.InBasket():
		return s.payForHold(c, k)
	case len(k.Order.Problems) > 0, !k.CanAdd && !k.InBasket(), !paying && !form.Has("another"):
		return "", nil
	}
	if err := s.addToBasket(c, k); err != nil {
		return "", err
	}
	if !form.Has("another") {
		return "/basket", nil
	}
	return s.whatsOnPath(c.Context(), k.Show.Cinema)
}

func (s shop) payForHold(c *web.Call, k *checkout) (string, error) {
	if k.Order.Email == "" && strings.TrimSpace(k.Order.Phone) == "" {
		k.Order.Problems["email"] = web.Message(errNoContact)
	}
	if len(k.Order.Problems) > 0 {
		return "", nil
	}
	if err := s.remember(c, k.Booking.Contact); err != nil {
		return "", err
	}
	provider := k.Order.Method
	if online := s.onlineMethods(k.payer(), k.Show.Cinema); provider == "" && online != nil && k.Balance() < k.Booking.Total {
		provider = online[0].Name
	}
	page, err := s.pay(c, k.payer(), access.OrderOf(k.Booking.ID), provider, &k.Card)
	switch {
	case err != nil:
		return "", err
	case k.Card.Code != "": // if that was all, the checkout leads on to the tickets
		return k.Action, nil
	}
	return cmp.Or(page, s.Tickets.Path(k.Booking.ID)), nil
}

func (s shop) save(ctx context.Context, k *checkout) error {
	if k.wantsCustomer() {
		if err := s.giveToCustomer(ctx, k.visitor, k.Booking.Order); err != nil {
			return err
		}
		b, _, err := s.Sales.Booking(ctx, linkHolder, k.Booking.ID)
		if err != nil {
			return err
		}
		k.Booking = b
	}
	b, err := s.updateHold(ctx, k.visitor.caller(k.Booking.Buyer), k.Booking, &k.Order, k.Points)
	if err == nil {
		k.Booking = b
	}
	return err
}

// wantsCustomer reports whether the order asks for what only a customer's own hold can have, of one that was made before they signed in.
func (k *checkout) wantsCustomer() bool {
	if customer := k.visitor.customer.Buyer; customer == "" || k.Booking.Buyer == customer {
		return false
	}
	return k.Order.UsePoints && k.Points > 0 || names.IsGuestRef(k.Booking.Buyer) && (strings.TrimSpace(k.Order.Coupon) != "" || k.AtCounter())
}

// unlessPaying keeps a buyer whose payment is under way from changing the order or paying again unawares.
// They get the booking's page, which says so, and from which the payment can be cancelled.
func (s shop) unlessPaying(handle checkoutHandler) checkoutHandler {
	return func(c *web.Call, k *checkout) error {
		if c.Method == http.MethodPost && !k.visitor.made(k.Booking) {
			s.rememberPayer(c, k.Booking)
		}
		if stageOf(k.Booking, k.screening) != paying {
			return handle(c, k)
		}
		if page := k.Booking.OpenPage(); page != nil && c.PostForm.Has("pay") && !k.InBasket() && k.repeats(c, page) {
			return c.Redirect(page.URL)
		}
		return c.Redirect(s.Tickets.Path(k.Booking.ID))
	}
}

// repeats reports whether the form asks for the very payment that is open, as a double click does.
func (k *checkout) repeats(c *web.Call, page *booking.Payment) bool {
	asked, open := readOrder(c.PostForm, k.Booking), orderOf(k.Booking)
	return c.PostForm.Get("seats") == k.SeatsMark() && cmp.Or(asked.Method, page.Provider) == page.Provider &&
		(len(asked.Types) == 0 || maps.Equal(asked.Types, open.Types)) && maps.Equal(asked.AddOns, open.AddOns) &&
		names.EmailKey(asked.Email) == names.EmailKey(open.Email) && strings.EqualFold(asked.Coupon, open.Coupon) &&
		asked.UsePoints == open.UsePoints && strings.Contains(open.Phone, phones.Fragment(asked.Phone))
}

// stopPayment leads back to the checkout, unless the payment was made or may still go through.
func (s shop) stopPayment(c *web.Call, hold *booking.Booking, _ screening) error {
	b, err := sales.Via(s.Payments.Stop(c.Context(), linkHolder, access.OrderOf(hold.ID)))
	switch {
	case err != nil && !holdEnded(err):
		return err
	case err != nil, b.Status != booking.Pending, b.AwaitsProvider():
		return c.Redirect(s.Tickets.Path(hold.ID))
	}
	return c.Redirect(s.checkoutOf(b))
}

// payerCookie has the link's token of a booking that this browser pays for at that link, as with an offer or an exchange.
const payerCookie = "payer"

var returnPage = newPage("return")

func (s shop) rememberPayer(c *web.Call, hold *booking.Booking) {
	c.SetCookie(payerCookie, path.Base(s.Tickets.Path(hold.ID)), s.Now().Add(24*time.Hour))
}

// returned is where a provider sends a buyer back to. The provider knows this address, so
// it leads to the tickets only in the buyer's own browser, and otherwise names nothing that is theirs.
func (s shop) returned(c *web.Call) error {
	id, ok := s.Tickets.OpenReturn(c.PathValue("token"))
	if !ok {
		return web.ErrNoPage
	}
	o, err := s.Payments.Recheck(c.Context(), linkHolder, access.Order(id))
	if err != nil {
		return err
	}
	v, err := s.visitor(c)
	if err != nil {
		return err
	}
	if paidFor, ok := s.Tickets.Open(c.Cookie(payerCookie)); ok {
		b, _, err := s.Sales.Booking(c.Context(), linkHolder, paidFor)
		if err == nil && b.Order == o.ID {
			return c.Redirect(s.changePath(b.ID)) // which leads to its tickets unless a change is still to be paid for
		}
	}
	if v.is(o.Buyer) {
		return c.Redirect(s.orderPath(o))
	}
	paid := o.WasConfirmed()
	if n := len(o.Payments); n > 0 && private.Of(&o.Payments[n-1]).ForChange {
		paid = o.Payments[n-1].Bought()
	}
	return c.Render(http.StatusOK, returnPage, struct {
		Paid, Awaited bool
		SentTo        booking.Contact
		Path          string
	}{
		Paid: paid || o.RebookedAs != booking.ID{}, Awaited: o.AwaitsProvider(),
		SentTo: s.sentTo(c.Context(), o), Path: c.URL.Path,
	})
}
