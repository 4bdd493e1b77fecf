package shop

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/web"
)

var errOtherSeats = fault.New(fault.AmountChanged, "your seats were changed in another tab: check them, and pay if they are right")

// submitCheckout saves the order and, if that is the button that was pressed, starts the payment.
func (s shop) submitCheckout(c *web.Call, k *checkout) error {
	k.Order = readOrder(c.PostForm, k.Booking)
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
	if c.PostForm.Get("seats") != web.List(k.Booking.Seats) {
		return "", errOtherSeats
	}
	if err := s.save(c.Context(), k); err != nil || !c.PostForm.Has("pay") {
		return "", err
	}
	if k.Order.Email == "" {
		k.Order.Problems["email"] = "Give an email address for your tickets."
	}
	if len(k.Order.Problems) > 0 {
		return "", nil
	}
	shown, err := strconv.ParseInt(c.PostForm.Get("total"), 10, 64)
	if err != nil {
		shown = -1
	}
	b := k.Booking
	started, err := s.Payments.Start(c.Context(), k.payer(), access.OrderOf(b.ID), booking.Checkout{Provider: k.Order.Method, Total: &shown})
	if errors.Is(err, fault.AmountChanged) {
		return "", fault.New(fault.AmountChanged, "your total is now %s: check it, and pay if it is right", k.Show.Cinema.FormatMoney(b.Total))
	}
	if err != nil {
		return "", err
	}
	return cmp.Or(started.URL, s.Tickets.Path(b.ID)), nil
}

func (s shop) save(ctx context.Context, k *checkout) error {
	if k.wantsMember() {
		c := k.visitor.caller(k.Booking.Buyer)
		c.Key = "transfer " + k.Booking.ID.String()
		b, err := sales.Via(s.Sales.Transfer(ctx, c, access.OrderOf(k.Booking.ID), k.visitor.member.Buyer))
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

// wantsMember reports whether the order asks for what only a member's own hold can have, of one that was made before they signed in.
func (k *checkout) wantsMember() bool {
	if member := k.visitor.member.Buyer; member == "" || k.Booking.Buyer == member {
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
		if page := k.Booking.OpenPage(); page != nil && c.PostForm.Has("pay") && k.repeats(c, page) {
			return c.Redirect(page.URL)
		}
		return c.Redirect(s.Tickets.Path(k.Booking.ID))
	}
}

// repeats reports whether the form asks for the very payment that is open, as a double click does.
func (k *checkout) repeats(c *web.Call, page *booking.Payment) bool {
	asked, open := readOrder(c.PostForm, k.Booking), orderOf(k.Booking)
	return c.PostForm.Get("seats") == web.List(k.Booking.Seats) && cmp.Or(asked.Method, page.Provider) == page.Provider &&
		(len(asked.Types) == 0 || maps.Equal(asked.Types, open.Types)) && maps.Equal(asked.AddOns, open.AddOns) &&
		names.EmailKey(asked.Email) == names.EmailKey(open.Email) && strings.EqualFold(asked.Coupon, open.Coupon) &&
		asked.UsePoints == open.UsePoints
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

// payerCookie has the link's token of a hold that this browser pays for without having made it, as with an offer.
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
	b, _, err := s.Sales.Follow(c.Context(), linkHolder, id)
	if err != nil {
		return err
	}
	v, err := s.visitor(c)
	if err != nil {
		return err
	}
	if paidFor, _ := s.Tickets.Open(c.Cookie(payerCookie)); paidFor == id || v.made(b) {
		return c.Redirect(s.Tickets.Path(b.ID))
	}
	if b, err = sales.Via(s.Payments.Recheck(c.Context(), linkHolder, access.OrderOf(b.ID))); err != nil {
		return err
	}
	return c.Render(http.StatusOK, returnPage, struct {
		Paid, Awaited, Emailed bool
		Path                   string
	}{
		Paid: b.HadTickets() || b.RebookedAs != booking.ID{}, Awaited: b.AwaitsProvider(),
		Emailed: b.Email != "" && s.Channels().Email, Path: c.URL.Path,
	})
}
