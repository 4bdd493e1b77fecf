package shop

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/web"
)

var errOtherSeats = fault.New(fault.AmountChanged, "your seats were changed in another tab: check them, and pay if they are right")

// submitCheckout saves the order and, if that is the button that was pressed, starts the payment.
func (s shop) submitCheckout(c *web.Call, k *checkout) (err error) {
	k.Order = readOrder(c.PostForm, k.Booking)
	next := ""
	if c.PostForm.Get("seats") != web.List(k.Booking.Seats) {
		err = errOtherSeats
	} else if err = s.save(c.Context(), k); err == nil && c.PostForm.Has("pay") {
		next, err = s.pay(c, k)
	}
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

func (s shop) save(ctx context.Context, k *checkout) error {
	if k.wantsMember() {
		c := k.visitor.caller(k.Booking.Buyer)
		c.Key = "transfer " + k.Booking.ID.String()
		b, err := s.Sales.Transfer(ctx, c, k.Booking.ID, k.visitor.member.Buyer)
		if err != nil {
			return err
		}
		k.Booking = b
	}
	b, err := s.apply(ctx, k.visitor.caller(k.Booking.Buyer), k.Booking, &k.Order, k.Points)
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

// pay returns where the buyer goes next, or "" if the form has to be mended first.
func (s shop) pay(c *web.Call, k *checkout) (string, error) {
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
	started, err := s.Payments.Start(c.Context(), k.payer(), b.ID, booking.Checkout{Provider: k.Order.Method, Total: &shown})
	if errors.Is(err, fault.AmountChanged) {
		return "", fault.New(fault.AmountChanged, "your total is now %s: check it, and pay if it is right", k.Show.Cinema.FormatMoney(b.Total))
	}
	if err != nil {
		return "", err
	}
	return cmp.Or(started.URL, s.Tickets.Path(b.ID)), nil
}
