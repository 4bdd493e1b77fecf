package usher

import (
	"context"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/notify"
)

// CallOption changes one call. Such as [ForBuyer], [WithKey] and [AtCounter] make one, and the zero value changes nothing.
type CallOption struct{ apply func(*access.Caller) error }

// ForBuyer makes a call for one of your buyers, named by any reference. A new hold belongs to
// that buyer, and anybody else's booking is not found. Without it, a call reaches every booking.
func ForBuyer(reference string) CallOption {
	return CallOption{func(c *access.Caller) error {
		c.Buyer = reference
		return access.CheckBuyer(reference)
	}}
}

// WithKey gives a call an idempotency key. For 7 days, on any server, the same call with the
// same key has no further effect, and returns the booking as that now stands.
func WithKey(key string) CallOption {
	return CallOption{func(c *access.Caller) error {
		c.Key = key
		return nil
	}}
}

func as[T any](options []CallOption, op func(access.Caller) (T, error)) (answer T, err error) {
	caller := access.Program()
	for _, option := range options {
		if option.apply == nil {
			continue
		}
		if err := option.apply(&caller); err != nil {
			return answer, err
		}
	}
	caller, err = finish(caller)
	if err != nil {
		return answer, err
	}
	return op(caller)
}

// clone copies a booking, which the engine shares, for the caller to keep.
func clone(b *booking.Booking, err error) (*booking.Booking, error) {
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
	return rules.CatchPanic(func() (*booking.SeatMap, error) { return seats.Map(), nil })
}

// CreateBooking holds seats: all that the request asks for, or none. When it fails
// with [fault.SeatsTaken], the [fault.Error] names the seats that are.
func (u *Usher) CreateBooking(ctx context.Context, show catalog.ID, r booking.Request, options ...CallOption) (*booking.Booking, error) {
	return as(options, func(c access.Caller) (*booking.Booking, error) {
		return clone(u.app.Sales.Hold(ctx, c, show, cloneRequest(r)))
	})
}

// Hire holds the whole room at a show, at an agreed price. It fails with [fault.SeatsTaken] if a seat is sold or held.
func (u *Usher) Hire(ctx context.Context, show catalog.ID, h booking.Hire, options ...CallOption) (*booking.Booking, error) {
	if h.Price != nil {
		h.Price = new(*h.Price) // the decision may outlive the call
	}
	return as(options, func(c access.Caller) (*booking.Booking, error) { return clone(u.app.Sales.Hire(ctx, c, show, h)) })
}

// ChangeBooking alters a hold and keeps its deadline. A refusal leaves it as it was.
func (u *Usher) ChangeBooking(ctx context.Context, id booking.ID, r booking.Request, options ...CallOption) (*booking.Booking, error) {
	return as(options, func(c access.Caller) (*booking.Booking, error) {
		return clone(u.app.Sales.Change(ctx, c, id, cloneRequest(r)))
	})
}

// ConfirmBooking reports a payment that you took yourself. Success confirms the booking,
// failure cancels it, and pending extends the hold. Money that comes too late, twice or in
// the wrong amount gives an error, and is recorded all the same, as a refund that is due.
func (u *Usher) ConfirmBooking(ctx context.Context, id booking.ID, payment booking.Report, options ...CallOption) (*booking.Booking, error) {
	return as(options, func(c access.Caller) (*booking.Booking, error) {
		return clone(u.app.Sales.Confirm(ctx, c, id, payment))
	})
}

// CancelBooking releases a hold, or cancels tickets under the refund policy.
// A booking that has ended already is returned as it is.
func (u *Usher) CancelBooking(ctx context.Context, id booking.ID, r booking.Cancellation, options ...CallOption) (*booking.Booking, error) {
	r = cloneCancellation(r)
	return as(options, func(c access.Caller) (*booking.Booking, error) { return clone(u.app.Sales.Cancel(ctx, c, id, r)) })
}

// Booking returns a booking as it stands.
func (u *Usher) Booking(ctx context.Context, id booking.ID, options ...CallOption) (*booking.Booking, error) {
	return as(options, func(c access.Caller) (*booking.Booking, error) {
		b, _, err := u.app.Sales.Booking(ctx, c, id)
		return clone(b, err)
	})
}

// Bookings lists the bookings of a show or, with 0, of all. A buyer's come newest first.
func (u *Usher) Bookings(ctx context.Context, show catalog.ID, cursor string, options ...CallOption) (catalog.Page[*booking.Booking], error) {
	return as(options, func(c access.Caller) (catalog.Page[*booking.Booking], error) {
		page, err := u.app.Sales.Bookings(ctx, c, show, cursor)
		for i, b := range page.Items {
			page.Items[i] = b.Clone()
		}
		return page, err
	})
}

// Tickets returns a booking's valid tickets with their codes.
// It fails with [fault.NotPaid] unless the booking is confirmed and its show is not cancelled.
func (u *Usher) Tickets(ctx context.Context, id booking.ID, options ...CallOption) (booking.Tickets, error) {
	return as(options, func(c access.Caller) (booking.Tickets, error) {
		admission, err := u.app.ValidTickets(ctx, c, id)
		return admission.Tickets, err
	})
}

// TicketFiles makes what a confirmation email has: a QR code for each ticket, a PDF and a calendar entry. It fails as Tickets does.
func (u *Usher) TicketFiles(ctx context.Context, id booking.ID, options ...CallOption) ([]notify.File, error) {
	return as(options, func(c access.Caller) ([]notify.File, error) {
		if _, err := u.app.ValidTickets(ctx, c, id); err != nil {
			return nil, err
		}
		entry, err := u.app.CalendarEntry(ctx, c, id)
		if err != nil {
			return nil, err
		}
		return u.app.Tickets.Attachments(entry, u.app.DocumentsIfReady(ctx, entry.Booking.Order)...)
	})
}

// StartPayment gets a provider's page for the buyer to pay on, and extends the hold to cover it.
// Usher confirms the booking by itself when the money comes. A free booking is confirmed at once.
func (u *Usher) StartPayment(ctx context.Context, id booking.ID, checkout booking.Checkout, options ...CallOption) (booking.Started, error) {
	checkout.Total = clonePointer(checkout.Total)
	return as(options, func(c access.Caller) (booking.Started, error) {
		started, err := u.app.Payments.Start(ctx, c, access.OrderOf(id), checkout)
		started.Booking, err = clone(started.Booking, err)
		return started, err
	})
}

// RefundQuote says what cancelling some seats of a booking, or with nil all of them, would return now.
func (u *Usher) RefundQuote(ctx context.Context, id booking.ID, seats []string, options ...CallOption) (booking.Quote, error) {
	return u.CancellationQuote(ctx, id, booking.Cancellation{Seats: seats}, options...)
}

// CancellationQuote is RefundQuote for all that CancelBooking takes, such as a share outside the policy.
func (u *Usher) CancellationQuote(ctx context.Context, id booking.ID, r booking.Cancellation, options ...CallOption) (booking.Quote, error) {
	return as(options, func(c access.Caller) (booking.Quote, error) {
		return u.app.Sales.Quote(ctx, c, id, cloneCancellation(r))
	})
}

// Exchange swaps tickets for others, and returns their new booking, which is in the same order. The old ones count for what
// cancelling them would return. If the new booking is pending, they stay valid until the order's balance is paid.
func (u *Usher) Exchange(ctx context.Context, id booking.ID, swap booking.Swap, options ...CallOption) (*booking.Booking, error) {
	return as(options, func(c access.Caller) (*booking.Booking, error) {
		return clone(u.app.Sales.Exchange(ctx, c, id, cloneSwap(swap)))
	})
}

// ExchangeQuote says what an exchange would come to now.
func (u *Usher) ExchangeQuote(ctx context.Context, id booking.ID, swap booking.Swap, options ...CallOption) (booking.ExchangeQuote, error) {
	return as(options, func(c access.Caller) (booking.ExchangeQuote, error) {
		return u.app.Sales.ExchangeQuote(ctx, c, id, cloneSwap(swap))
	})
}

// RefundsDue lists, oldest first, the refunds that somebody must pay by hand: those of
// money that Usher did not take itself, and those that a provider failed to pay.
func (u *Usher) RefundsDue(ctx context.Context, cursor string) (catalog.Page[booking.Refund], error) {
	return u.Refunds(ctx, "due", cursor)
}

// Refunds lists those that are "due", "sending", "failed", "paid" or "withheld".
func (u *Usher) Refunds(ctx context.Context, status, cursor string) (catalog.Page[booking.Refund], error) {
	return u.app.Payments.Refunds(ctx, access.Program(), status, cursor)
}

// MarkRefundPaid records that somebody has paid a refund by hand, in its payment's Method if that has one.
func (u *Usher) MarkRefundPaid(ctx context.Context, id booking.EntryID) (booking.Refund, error) {
	return u.MarkRefundPaidIn(ctx, id, "")
}

// MarkRefundPaidIn is MarkRefundPaid with one of the cinema's tenders.
func (u *Usher) MarkRefundPaidIn(ctx context.Context, id booking.EntryID, tender string, options ...CallOption) (booking.Refund, error) {
	return as(options, func(c access.Caller) (booking.Refund, error) { return u.app.Payments.MarkPaid(ctx, c, id, tender) })
}

// CancelShow stops a show's sales and ends its holds at once. Every paid booking is then
// refunded in full, in the background. Calling it again only reports the progress.
func (u *Usher) CancelShow(ctx context.Context, id catalog.ID) (booking.ShowCancellation, error) {
	return u.app.Sales.CancelShow(ctx, access.Program(), id)
}

// Points is what an account has left to spend in a currency. See [booking.Booking.Account].
func (u *Usher) Points(ctx context.Context, account, currency string) (int64, error) {
	return u.app.Payments.Points(ctx, account, currency)
}

// A call whose context ends can return while its command is still being decided. The
// command therefore gets copies, and the caller is free to reuse its own values at once.

func cloneRequest(r booking.Request) *booking.Request {
	r.Quantities = maps.Clone(r.Quantities)
	r.Seats, r.TicketTypes, r.AddOns = slices.Clone(r.Seats), maps.Clone(r.TicketTypes), maps.Clone(r.AddOns)
	r.Coupon, r.Points = clonePointer(r.Coupon), clonePointer(r.Points)
	r.Name, r.Email, r.Phone = clonePointer(r.Name), clonePointer(r.Email), clonePointer(r.Phone)
	r.Business, r.Metadata = r.Business.Clone(), maps.Clone(r.Metadata)
	r.Language = clonePointer(r.Language)
	return &r
}

func cloneCancellation(r booking.Cancellation) booking.Cancellation {
	r.Seats, r.Tickets, r.Refund, r.Override = slices.Clone(r.Seats), slices.Clone(r.Tickets), clonePointer(r.Refund), clonePointer(r.Override)
	return r
}

func cloneSwap(s booking.Swap) booking.Swap {
	s.Tickets = slices.Clone(s.Tickets)
	s.Seats, s.To, s.Balance = slices.Clone(s.Seats), slices.Clone(s.To), clonePointer(s.Balance)
	return s
}

func clonePointer[T any](value *T) *T {
	if value == nil {
		return nil
	}
	return new(*value)
}
