package usher

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/access"
)

// Changes gives the bookings, orders and shows that have changed since a cursor, or only some of those types, and misses none.
// The cursor is the Next of the last answer, [booking.FromNow], or "" for about the last week.
// It fails with fault.CursorExpired once the cursor is six days behind, and after a restore.
func (u *Usher) Changes(ctx context.Context, cursor string, types ...booking.ChangeType) (booking.Changes, error) {
	changes, err := u.app.Changes.Read(ctx, access.Program(), cursor, types...)
	for i, item := range changes.Items {
		if item.Booking != nil {
			changes.Items[i].Booking = item.Booking.Clone()
		}
		if item.Order != nil {
			changes.Items[i].Order = cloneOrder(item.Order)
		}
	}
	return changes, err
}
