package shop

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/customers"
	"github.com/usher-cinema/usher/internal/web"
)

// The guest's cookie outlives signing in, so that a hold made before is not lost.
const guestCookie, customerCookie = "guest", "member"

// visitor is whom a browser's cookies name. Either session may be zero.
type visitor struct {
	guest, customer customers.Session
	// isNew is set for a guest who has been named in this request, and so has no bookings.
	isNew  bool
	client string
	// link is the secret that they have for the show in the address, if any.
	link string
	// place is queuer's, on a page about a show whose queue the visitor has joined.
	place  booking.Place
	queuer string
}

// visitor fails only if a customer's session cannot be checked. A cookie that has expired or is forged names nobody.
func (s shop) visitor(c *web.Call) (v visitor, err error) {
	v.client, v.link = c.Client(), web.ShowSecret(s.App, c.Request, c.PathValue("show"))
	if token := c.Cookie(guestCookie); token != "" {
		v.guest, _ = s.Customers.Authenticate(c.Context(), token) // a guest's needs no database
	}
	if token := c.Cookie(customerCookie); token != "" {
		v.customer, err = s.Customers.Authenticate(c.Context(), token)
	}
	if errors.Is(err, fault.Unauthorized) {
		err = nil
	}
	return v, err
}

// visitorOrNewGuest is visitor for a page from which seats can be held. It names
// the buyer beforehand, so that two clicks on that page are the same buyer's.
func (s shop) visitorOrNewGuest(c *web.Call) (visitor, error) {
	v, err := s.visitor(c)
	if err == nil && v.buyer() == "" {
		v.guest, v.isNew = s.Customers.Guest(), true
		c.SetCookie(guestCookie, v.guest.Token, v.guest.ExpiresAt)
	}
	return v, err
}

// buyer is who new holds are made for.
func (v visitor) buyer() string { return cmp.Or(v.queuer, v.customer.Buyer, v.guest.Buyer) }

// made is stricter than owning, since anybody can type a customer's address into a booking of their own.
func (v visitor) made(b *booking.Booking) bool { return v.is(b.Buyer) }

func (v visitor) is(buyer string) bool {
	return buyer != "" && (buyer == v.guest.Buyer || buyer == v.customer.Buyer)
}

// owns reports whether the visitor may have an order's link, which a booking's link does not earn.
func (v visitor) owns(o *booking.Order) bool { return v.is(o.Buyer) || o.BelongsTo(v.customer.Buyer) }

func (v visitor) caller(buyer string) access.Caller {
	c := access.Public(v.client).For(buyer)
	c.Name, c.Pass, c.Link = "shop", v.place.Pass, v.link
	return c
}

// bookings lists the visitor's latest at a show, or with 0 at all, newest first.
func (s shop) bookings(ctx context.Context, v visitor, show catalog.ID) (found []*booking.Booking, err error) {
	if v.isNew {
		return nil, nil
	}
	for _, buyer := range []string{v.guest.Buyer, v.customer.Buyer} {
		if buyer == "" {
			continue // the empty buyer would reach everybody's
		}
		page, err := s.Sales.Bookings(ctx, v.caller(buyer), show, "")
		if err != nil {
			return nil, err
		}
		found = append(found, page.Items...)
	}
	slices.SortFunc(found, func(a, b *booking.Booking) int {
		return cmp.Or(cmp.Compare(b.ID.Number, a.ID.Number), cmp.Compare(b.Show, a.Show))
	})
	return slices.CompactFunc(found, func(a, b *booking.Booking) bool { return a.ID == b.ID }), nil
}

// holdAmong returns the visitor's hold, or nil. One for an exchange has no checkout, and does not count.
func (v visitor) holdAmong(bookings []*booking.Booking) *booking.Booking {
	return first(bookings, func(b *booking.Booking) bool { return v.made(b) && b.Status == booking.Pending && !isExchange(b) })
}

func first(bookings []*booking.Booking, match func(*booking.Booking) bool) *booking.Booking {
	if i := slices.IndexFunc(bookings, match); i >= 0 {
		return bookings[i]
	}
	return nil
}
