package usher

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/sales"
)

// ScanTicket admits a ticket at one of a cinema's doors, or says why not. A refusal is no error.
func (u *Usher) ScanTicket(ctx context.Context, cinema catalog.ID, scan booking.Scan, options ...CallOption) (booking.Entry, error) {
	return as(options, func(c sales.Caller) (booking.Entry, error) { return u.app.Door.Scan(ctx, c, cinema, scan) })
}

// UndoAdmission makes a ticket that was admitted by mistake unused again.
func (u *Usher) UndoAdmission(ctx context.Context, id booking.ID, seat string, options ...CallOption) (*booking.Booking, error) {
	return as(options, func(c sales.Caller) (*booking.Booking, error) { return own(u.app.Door.Undo(ctx, c, id, seat)) })
}
