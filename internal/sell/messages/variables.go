package messages

import (
	"cmp"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/notify"
)

// Variables has the facts of a notice that deserves a message, by the names of a template's placeholders and in its language.
func Variables(n notify.Notice, l *i18n.Language) map[string]string {
	w := writer{Notice: n, Language: l, sms: true}
	w.Cinema = CinemaOf(n)
	m := w.write()
	var v map[string]string
	if w.aboutOrder() {
		v = w.orderVariables()
	} else {
		v = w.bookingVariables()
	}
	if n.Event.Type == booking.EventRefundPaid {
		v["amount"] = w.money(n.Event.Amount, w.Cinema.Currency)
	}
	v["cinema"], v["news"] = m.Sender, m.Heading
	if (n.Booking != nil || n.Order != nil) && w.isTest() { // a template has no room for a notice of its own
		v["film"] = "TEST " + v["film"]
	}
	for name, value := range v {
		v[name] = plain(value)
	}
	return v
}

func (w writer) bookingVariables() map[string]string {
	v := map[string]string{
		"film": w.title(), "when": display.ShortWhen(w.Cinema, w.Show.Start).In(w.Language), "screen": display.Screen(w.Show.Screen).In(w.Language),
		"link": w.Link, "key": w.LinkKey,
	}
	b := w.Booking
	if b == nil {
		v["reference"] = w.Party.ID.String()
		return v
	}
	seats, amount := b.Seats, b.Total
	if w.Event.Type == booking.EventCancelled {
		seats = w.Event.Seats
	}
	if b.Status == booking.Pending {
		paid, _ := money.PartPaid(w.books())
		amount, v["deadline"] = amount-paid, display.ShortWhen(w.Cinema, b.ExpiresAt).In(w.Language)
	}
	v["seats"], v["amount"], v["reference"] = w.named(seats), w.money(amount, b.Currency), b.ID.String()
	return v
}

// orderVariables describes the first of the order's shows, and names the films of all.
func (w writer) orderVariables() map[string]string {
	v := map[string]string{}
	var titles []string
	for i := range w.Order.Bookings {
		at := w.at(i)
		if w.Order.Status == booking.Confirmed && !at.HasTickets() || slices.Contains(titles, at.title()) {
			continue
		}
		if titles == nil {
			v = at.bookingVariables()
		}
		titles = append(titles, at.title())
	}
	v["film"], v["reference"] = cmp.Or(strings.Join(titles, ", "), w.T("your order|in place of a film and its time")), w.Order.ID.String()
	v["link"], v["key"], v["amount"] = w.OrderLink, w.OrderLinkKey, w.money(w.Order.Total, w.Order.Currency)
	return v
}

// CinemaOf is the cinema that a notice is about.
func CinemaOf(n notify.Notice) *catalog.Cinema {
	if n.Show != nil {
		return n.Show.Cinema
	}
	return n.Cinema
}

// BuyerOf is the reference of whoever a notice is for.
func BuyerOf(n notify.Notice) string {
	switch {
	case n.Booking != nil:
		return n.Booking.Buyer
	case n.Order != nil:
		return n.Order.Buyer
	}
	return n.Party.Buyer
}

// IsUnpaid reports whether a notice is for a member of the public who has paid nothing, and so may be for a stranger's number.
func IsUnpaid(n notify.Notice) bool {
	// A gift card's part payment does not count, as it can be made and taken back for nothing.
	paid := func(p booking.Payment) bool {
		return p.Status == booking.PaymentSuccess && (p.Provider != booking.Gift || p.Bought())
	}
	switch {
	case !strings.HasPrefix(BuyerOf(n), names.ReservedRefPrefix):
		return false
	case n.Event.Type == booking.EventResent, n.Event.Type == booking.EventOrderResent: // only staff resend
		return false
	case n.Booking != nil:
		return !slices.ContainsFunc(n.Booking.Payments, paid) && !n.Booking.AtCounter
	case n.Order != nil:
		return !slices.ContainsFunc(n.Order.Payments, paid) && !n.Order.AtCounter
	}
	return true
}
