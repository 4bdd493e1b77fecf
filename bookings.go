package usher

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/rules"
	"github.com/usher-cinema/usher/internal/sales"
)

// CallOption changes one call.
type CallOption func(*sales.Caller) error

// ForBuyer makes a call for one of your buyers, named by any reference. A new hold belongs to
// that buyer, and anybody else's booking is not found. Without it, a call reaches every booking.
func ForBuyer(reference string) CallOption {
	return func(c *sales.Caller) error {
		c.Buyer = reference
		return sales.CheckBuyer(reference)
	}
}

// WithKey gives a call an idempotency key. For 7 days, on any server, the same call with the
// same key has no further effect, and returns the booking as that now stands.
func WithKey(key string) CallOption {
	return func(c *sales.Caller) error {
		c.Key = key
		return nil
	}
}

func as[T any](options []CallOption, op func(sales.Caller) (T, error)) (answer T, err error) {
	var caller sales.Caller
	for _, option := range options {
		if err := option(&caller); err != nil {
			return answer, err
		}
	}
	return op(caller)
}

// own copies a booking, which the engine shares, for the caller to keep.
func own(b *booking.Booking, err error) (*booking.Booking, error) {
	if err != nil {
		return nil, err
	}
	return b.Clone(), nil
}

// Seats returns a show's seat map.
func (u *Usher) Seats(ctx context.Context, show catalog.ID) (*booking.SeatMap, error) {
	seats, err := u.app.Sales.Seats(ctx, show)
	if err != nil {
		return nil, err
	}
	return rules.Contain(func() (*booking.SeatMap, error) { return seats.Map(), nil })
}

// CreateBooking holds seats: all that the request asks for, or none. When it fails
// with [fault.SeatsTaken], the [fault.Error] names the seats that are.
func (u *Usher) CreateBooking(ctx context.Context, show catalog.ID, r booking.Request, options ...CallOption) (*booking.Booking, error) {
	return as(options, func(c sales.Caller) (*booking.Booking, error) {
		return own(u.app.Sales.Hold(ctx, c, show, detachRequest(r)))
	})
}

// ChangeBooking alters a hold and keeps its deadline. A refusal leaves it as it was.
func (u *Usher) ChangeBooking(ctx context.Context, id booking.ID, r booking.Request, options ...CallOption) (*booking.Booking, error) {
	return as(options, func(c sales.Caller) (*booking.Booking, error) {
		return own(u.app.Sales.Change(ctx, c, id, detachRequest(r)))
	})
}

// ConfirmBooking reports a payment that you took yourself. Success confirms the booking,
// failure cancels it, and pending extends the hold. Money that comes too late, twice or in
// the wrong amount gives an error, and is recorded all the same, as a refund that is due.
func (u *Usher) ConfirmBooking(ctx context.Context, id booking.ID, payment booking.Report, options ...CallOption) (*booking.Booking, error) {
	return as(options, func(c sales.Caller) (*booking.Booking, error) { return own(u.app.Sales.Confirm(ctx, c, id, payment)) })
}

// CancelBooking releases a hold, or cancels tickets under the refund policy.
// A booking that has ended already is returned as it is.
func (u *Usher) CancelBooking(ctx context.Context, id booking.ID, r booking.Cancellation, options ...CallOption) (*booking.Booking, error) {
	r.Seats, r.Refund = slices.Clone(r.Seats), detach(r.Refund)
	return as(options, func(c sales.Caller) (*booking.Booking, error) { return own(u.app.Sales.Cancel(ctx, c, id, r)) })
}

// Booking returns a booking as it stands.
func (u *Usher) Booking(ctx context.Context, id booking.ID, options ...CallOption) (*booking.Booking, error) {
	return as(options, func(c sales.Caller) (*booking.Booking, error) {
		b, _, err := u.app.Sales.Booking(ctx, c, id)
		return own(b, err)
	})
}

// Bookings lists the bookings of a show or, with 0, of all. A buyer's come newest first.
func (u *Usher) Bookings(ctx context.Context, show catalog.ID, cursor string, options ...CallOption) (catalog.Page[*booking.Booking], error) {
	return as(options, func(c sales.Caller) (catalog.Page[*booking.Booking], error) {
		page, err := u.app.Sales.Bookings(ctx, c, show, cursor)
		for i, b := range page.Items {
			page.Items[i] = b.Clone()
		}
		return page, err
	})
}
