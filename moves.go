package usher

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/sales"
)

// PreviewMove says what MoveShow would do, and changes nothing.
func (u *Usher) PreviewMove(ctx context.Context, show catalog.ID, m booking.Move) (booking.Reseating, error) {
	result, err := u.app.Moves.Move(ctx, sales.Caller{}, show, m, true)
	return result.Reseating, err
}

// MoveShow takes a show to another screen or time, or off some of its seats, and reseats and tells its buyers.
// If some would come off worse, the move needs the preview's digest as its [booking.Consent].
func (u *Usher) MoveShow(ctx context.Context, show catalog.ID, m booking.Move) (booking.Reseating, error) {
	result, err := u.app.Moves.Move(ctx, sales.Caller{}, show, m, false)
	return result.Reseating, err
}

// PreviewBreakage says what SetOutOfUse would do, and changes nothing.
func (u *Usher) PreviewBreakage(ctx context.Context, cinema catalog.ID, b booking.Breakage) (booking.Reseating, error) {
	result, err := u.app.Moves.Break(ctx, sales.Caller{}, cinema, b, true)
	return result.Reseating, err
}

// SetOutOfUse takes seats of a screen out of use, or puts them back, at all of its coming shows. It reseats as MoveShow does.
func (u *Usher) SetOutOfUse(ctx context.Context, cinema catalog.ID, b booking.Breakage) (booking.Reseating, error) {
	result, err := u.app.Moves.Break(ctx, sales.Caller{}, cinema, b, false)
	return result.Reseating, err
}
