package shop

import (
	"cmp"
	"maps"
	"net/http"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/web"
)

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
		names.EmailKey(asked.Email) == names.EmailKey(open.Email) && strings.EqualFold(asked.Coupon, open.Coupon) && asked.UsePoints == open.UsePoints
}

// stopPayment leads back to the checkout, unless the payment was made or may still go through.
func (s shop) stopPayment(c *web.Call, hold *booking.Booking, _ screening) error {
	b, err := s.Payments.Stop(c.Context(), linkHolder, hold.ID)
	switch {
	case err != nil && !holdEnded(err):
		return err
	case err != nil, b.Status != booking.Pending, b.AwaitsProvider():
		return c.Redirect(s.Tickets.Path(hold.ID))
	}
	return c.Redirect(s.checkoutOf(b))
}
