package shop

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/sms"
)

var errNoContact = fault.New(fault.Invalid, "give an email address or a mobile number")

// contactNotes go under a form's two fields, and say what each is used for.
type contactNotes struct{ Email, Phone i18n.Text }

// purposes say what an address is for, by the kind of message that its form leads to.
var purposes = map[sms.Kind]struct{ email, whatsApp, text i18n.Text }{
	sms.KindTickets: {
		i18n.Message("For your tickets."), i18n.Message("For your tickets, on WhatsApp."), i18n.Message("For your tickets, by text."),
	},
	sms.KindOrder: {i18n.Message("For your order."), i18n.Message("For your order, on WhatsApp."), i18n.Message("For your order, by text.")},
	sms.KindOffer: {i18n.Message("For your offer."), i18n.Message("For your offer, on WhatsApp."), i18n.Message("For your offer, by text.")},
}

func (s shop) contactNotes(kind sms.Kind) contactNotes {
	notes := contactNotes{
		i18n.Message("To find your booking by. We send no email."), i18n.Message("To find your booking by. We send no texts."),
	}
	channels, purpose := s.Channels(), purposes[kind]
	if channels.Email {
		notes.Email = purpose.email
	}
	switch texter := s.Texts.Observer(); {
	case texter != nil && texter.Channels(kind)[0] == sms.WhatsApp:
		notes.Phone = purpose.whatsApp
	case channels.SMS:
		notes.Phone = purpose.text
	}
	return notes
}

// sentTo is the part of an order's contact that its confirmation goes to.
func (s shop) sentTo(ctx context.Context, o *sales.Order) booking.Contact {
	if !o.WasConfirmed() {
		return booking.Contact{}
	}
	return s.Reached(ctx, notify.Notice{Order: o.Order, Booking: o.Via, Cinema: o.Venue}, "")
}

// addresses is such as "ann@example.com and +447400123456", and empty for a contact with neither.
func addresses(l *i18n.Language, c booking.Contact) string {
	if c.Email != "" && c.Phone != "" {
		return l.T("%s and %s", c.Email, c.Phone)
	}
	return c.Email + c.Phone
}

// withOwnContact fills a contact that has no address yet with those of a visitor who has signed in.
func (s shop) withOwnContact(ctx context.Context, v visitor, c booking.Contact) (booking.Contact, error) {
	if v.customer.Buyer == "" || c.Email+c.Phone != "" {
		return c, nil
	}
	own, err := s.Customers.Addresses(ctx, v.customer.Buyer)
	c.Email, c.Phone = own.Email, own.Phone
	return c, err
}
