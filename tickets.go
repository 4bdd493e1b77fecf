package usher

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/sales"
	"github.com/usher-cinema/usher/notify"
)

// Tickets returns a booking's valid tickets with their codes. It fails with [fault.NotPaid] unless the booking is confirmed and its show stands.
func (u *Usher) Tickets(ctx context.Context, id booking.ID, options ...CallOption) (booking.Tickets, error) {
	return as(options, func(c sales.Caller) (booking.Tickets, error) {
		admission, err := u.app.Admission(ctx, c, id)
		return admission.Tickets, err
	})
}

// TicketFiles makes what a confirmation email has: a QR code for each ticket, a PDF and a calendar entry. It fails as Tickets does.
func (u *Usher) TicketFiles(ctx context.Context, id booking.ID, options ...CallOption) ([]notify.File, error) {
	return as(options, func(c sales.Caller) ([]notify.File, error) {
		if _, err := u.app.Admission(ctx, c, id); err != nil {
			return nil, err
		}
		entry, err := u.app.CalendarEntry(ctx, c, id)
		if err != nil {
			return nil, err
		}
		return u.app.Tickets.Attachments(entry)
	})
}
