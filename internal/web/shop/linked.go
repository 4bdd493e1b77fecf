package shop

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
)

// Seats can be chosen at a booking's link as well as at the show's. That lets any device change
// a waitlist offer, and lets a new hold take over the order of one that has ended.

const (
	// orderKept is how long after its deadline a browser's last hold still fills in the next.
	orderKept = time.Hour
	// partOrderParameter marks the page that follows an order which could be taken over only in part.
	partOrderParameter = "part-order"
)

// seatHandler is given the booking whose link was used, or nil.
type seatHandler func(c *web.Call, linked *booking.Booking) error

func unlinked(handle seatHandler) web.Handler {
	return func(c *web.Call) error { return handle(c, nil) }
}

func (s shop) linked(handle seatHandler) web.Handler {
	return s.withBooking(func(c *web.Call, b *booking.Booking, show screening) error {
		inviteHolder(c, b, show.Show)
		c.SetPathValue("show", b.Show.String())
		return handle(c, b)
	})
}

// seatsPath is the address of a show's map, by way of a booking if there is one.
func (s shop) seatsPath(show catalog.ID, b *booking.Booking) string {
	if b == nil {
		return showPath(show)
	}
	return s.Tickets.Path(b.ID) + "/seats"
}

func (s shop) checkoutOf(hold *booking.Booking) string {
	if hold.Offered {
		return s.Tickets.Path(hold.ID) + "/checkout"
	}
	return checkoutPath(hold.Show)
}

func isOpenOffer(b *booking.Booking) bool {
	return b != nil && b.Offered && b.Status == booking.Pending
}

// holdOrOffer returns the offer whose link was used, or else the visitor's own hold, or nil.
func (v visitor) holdOrOffer(bookings []*booking.Booking, linked *booking.Booking) *booking.Booking {
	if isOpenOffer(linked) {
		return linked
	}
	return v.holdAmong(bookings)
}

// unfinished returns the visitor's latest booking if that is a hold which has lately come to nothing, or nil.
func (v visitor) unfinished(bookings []*booking.Booking, now time.Time) *booking.Booking {
	b := first(bookings, v.made)
	if b == nil || b.Live() || b.HadTickets() || isExchange(b) || now.Sub(b.ExpiresAt) > orderKept {
		return nil
	}
	return b
}

// carryOrder gives a new hold the order of the linked booking, if that has ended, and reports whether nothing had to be left out.
// A hold that has an order of its own keeps it, so an old tab undoes nothing.
func (s shop) carryOrder(ctx context.Context, choice seatChoice, hold *booking.Booking) (whole bool, err error) {
	ended, cinema := choice.linked, choice.show.Show.Cinema
	typesChosen := choice.Quantities != nil
	if ended == nil || ended.Live() {
		return true, nil
	}
	caller := choice.visitor.caller(hold.Buyer)
	types, err := s.Sales.TicketTypes(ctx, caller, hold.Show)
	if err != nil || len(types) == 0 || hasOrder(hold, types[0].Name, typesChosen) {
		return true, err
	}
	o := orderOf(ended)
	o.Types, o.Problems = rules.CarryTicketTypes(ended.Lines, hold.Seats), map[string]i18n.Text{}
	if typesChosen {
		o.Types = nil
	}
	wanted := len(o.Types) + len(o.AddOns)
	maps.DeleteFunc(o.Types, func(_, name string) bool { return !hasTicketType(types, name) })
	maps.DeleteFunc(o.AddOns, func(name string, _ int64) bool { return !hasAddOn(cinema, name) })
	_, err = s.updateHold(ctx, caller, hold, &o, ended.Points)
	return len(o.Problems) == 0 && len(o.Types)+len(o.AddOns) == wanted, err
}

func hasOrder(hold *booking.Booking, usualType string, whateverTypes bool) bool {
	return hold.HasContact() || hold.Coupon != "" || slices.ContainsFunc(hold.Lines, func(l booking.Line) bool {
		return money.Chosen(l) || l.Kind == booking.TicketLine && !whateverTypes && l.Name != usualType
	})
}

func hasTicketType(types []catalog.TicketType, name string) bool {
	return slices.ContainsFunc(types, func(t catalog.TicketType) bool { return strings.EqualFold(t.Name, name) })
}

func hasAddOn(cinema *catalog.Cinema, name string) bool {
	return slices.ContainsFunc(cinema.AddOns, func(a catalog.AddOn) bool { return strings.EqualFold(a.Name, name) })
}
