package usher

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/sales"
)

// JoinWaitlist puts a party at the end of a show's waitlist. As soon as it is the earliest
// that fits, which may be at once, it gets a hold on seats side by side, and a message.
func (u *Usher) JoinWaitlist(ctx context.Context, show catalog.ID, wish booking.Wish, options ...CallOption) (booking.Party, error) {
	return as(options, func(c sales.Caller) (booking.Party, error) { return u.app.Sales.Join(ctx, c, show, wish) })
}

// WaitlistEntry returns a party as it stands, with its place or its offer.
func (u *Usher) WaitlistEntry(ctx context.Context, id booking.ID, options ...CallOption) (booking.Party, error) {
	return as(options, func(c sales.Caller) (booking.Party, error) { return u.app.Sales.Party(ctx, c, id) })
}

// LeaveWaitlist takes a party off the list, and releases its offer if that is still open.
func (u *Usher) LeaveWaitlist(ctx context.Context, id booking.ID, options ...CallOption) (booking.Party, error) {
	return as(options, func(c sales.Caller) (booking.Party, error) { return u.app.Sales.Leave(ctx, c, id) })
}

// BlockSeats takes seats of a show off sale: all of them or, if one is held or sold, none.
func (u *Usher) BlockSeats(ctx context.Context, show catalog.ID, seats ...string) error {
	return u.app.Sales.Block(ctx, sales.Caller{}, show, slices.Clone(seats), true)
}

// UnblockSeats puts blocked seats back on sale, for the waitlist first.
func (u *Usher) UnblockSeats(ctx context.Context, show catalog.ID, seats ...string) error {
	return u.app.Sales.Block(ctx, sales.Caller{}, show, slices.Clone(seats), false)
}
