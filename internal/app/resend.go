package app

import (
	"cmp"
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/sales"
)

// Resend has an order's mail or a booking's tickets sent again, to the contact as the request corrects it.
// It refuses if nothing would go out.
func (a *App) Resend(ctx context.Context, c access.Caller, target access.Target, r *booking.Request) (*sales.Order, error) {
	o, err := a.Sales.Order(ctx, c, target)
	if err != nil {
		return nil, err
	}
	to := booking.Contact{Email: *cmp.Or(r.Email, &o.Email), Phone: *cmp.Or(r.Phone, &o.Phone)}
	if channels := a.Channels(); !channels.CanContact(to) {
		return nil, cannotSend(channels)
	}
	return a.Sales.Resend(ctx, c, target, r)
}

func cannotSend(channels Channels) error {
	switch {
	case channels.Email && channels.SMS:
		return fault.New(fault.Invalid, "give an email address or a phone number to send the tickets to")
	case channels.Email:
		return fault.New(fault.Invalid, "give an email address to send the tickets to")
	case channels.SMS:
		return fault.New(fault.Invalid, "no mail server is set up, so give a phone number to send the tickets to")
	}
	return fault.New(fault.Invalid, "neither email nor SMS is set up, so the tickets cannot be sent")
}
