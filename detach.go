package usher

import (
	"maps"
	"slices"

	"github.com/usher-cinema/usher/booking"
)

// A call whose context ends can return while its command is still being decided. The
// command therefore gets copies, and the caller is free to reuse its own values at once.

func detachRequest(r booking.Request) *booking.Request {
	r.Seats, r.TicketTypes, r.AddOns = slices.Clone(r.Seats), maps.Clone(r.TicketTypes), maps.Clone(r.AddOns)
	r.Coupon, r.Points, r.Name, r.Email, r.Phone = detach(r.Coupon), detach(r.Points), detach(r.Name), detach(r.Email), detach(r.Phone)
	return &r
}

func detach[T any](value *T) *T {
	if value == nil {
		return nil
	}
	return new(*value)
}
