package usher

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/sales"
)

// StartPayment gets a provider's page for the buyer to pay on, and extends the hold to cover it.
// Usher confirms the booking by itself when the money comes. A free booking is confirmed at once.
func (u *Usher) StartPayment(ctx context.Context, id booking.ID, checkout booking.Checkout, options ...CallOption) (booking.Started, error) {
	checkout.Total = detach(checkout.Total)
	return as(options, func(c sales.Caller) (booking.Started, error) {
		started, err := u.app.Money.Start(ctx, c, id, checkout)
		started.Booking, err = own(started.Booking, err)
		return started, err
	})
}

// RefundQuote says what cancelling some seats of a booking, or with nil all of them, would return now.
func (u *Usher) RefundQuote(ctx context.Context, id booking.ID, seats []string, options ...CallOption) (booking.Quote, error) {
	return as(options, func(c sales.Caller) (booking.Quote, error) {
		return u.app.Sales.Quote(ctx, c, id, booking.Cancellation{Seats: slices.Clone(seats)})
	})
}

// RefundsDue lists, oldest first, the refunds that somebody must pay by hand: those of
// money that Usher did not take itself, and those that a provider failed to pay.
func (u *Usher) RefundsDue(ctx context.Context, cursor string) (catalog.Page[booking.Refund], error) {
	return u.app.Money.Refunds(ctx, sales.Caller{}, "due", cursor)
}

// MarkRefundPaid records that somebody has paid a refund by hand.
func (u *Usher) MarkRefundPaid(ctx context.Context, id booking.EntryID) (booking.Refund, error) {
	return u.app.Money.MarkPaid(ctx, sales.Caller{}, id, booking.External)
}

// CancelShow stops a show's sales and ends its holds at once. Every paid booking is then
// refunded in full, in the background. Calling it again only reports the progress.
func (u *Usher) CancelShow(ctx context.Context, id catalog.ID) (booking.ShowCancellation, error) {
	return u.app.Sales.CancelShow(ctx, sales.Caller{}, id)
}

// Points is what an account has left to spend in a currency. See [booking.Booking.Account].
func (u *Usher) Points(ctx context.Context, account, currency string) (int64, error) {
	return u.app.Money.Points(ctx, account, currency)
}
