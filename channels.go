package usher

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/cinema/reports"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
)

type (
	// Right is something that an API key may do.
	Right = keys.Right
	// KeyScope narrows an API key to some Rights and Cinemas, a Channel and a Rate, and with Queued binds it by waiting rooms.
	// The zero value has every right. With a Channel, the rights default to [RightBook] and [RightConfirm].
	KeyScope = keys.Scope
	// Key is an API key's Name, scope and CreatedAt, without its secret.
	Key = keys.Key
	// ChannelsReport is the money that moved for each channel's orders, with the members that the API documents.
	ChannelsReport = reports.ChannelsReport
)

// The rights. None brings another with it, and a key without RightRead reaches only the sales of its channel or, without one, its own.
const (
	RightRead    = keys.Read
	RightBook    = keys.Book
	RightConfirm = keys.Confirm
	RightCounter = keys.Counter
	RightAdmit   = keys.Admit
	RightManage  = keys.Manage
)

// CreateKey makes an API key with full rights for Handler, and returns its secret, which cannot be had again.
func (u *Usher) CreateKey(ctx context.Context, name string) (string, error) {
	return u.CreateScopedKey(ctx, name, KeyScope{})
}

// CreateScopedKey is CreateKey for one with fewer rights or cinemas, or with a channel.
func (u *Usher) CreateScopedKey(ctx context.Context, name string, scope KeyScope) (string, error) {
	return u.app.Keys.Create(ctx, name, scope)
}

// Keys lists the API keys by name.
func (u *Usher) Keys(ctx context.Context) ([]Key, error) { return u.app.Keys.List(ctx) }

// NarrowKey takes [RightRead] from a key and, unless channel is empty, has it sell through that. Its secret stays.
func (u *Usher) NarrowKey(ctx context.Context, name, channel string) error {
	return u.app.Keys.Narrow(ctx, name, channel)
}

// RevokeKey removes a key. Every server stops accepting it within a second.
func (u *Usher) RevokeKey(ctx context.Context, name string) error {
	return u.app.Keys.Revoke(ctx, name)
}

// Through makes a call as a key of that channel without [RightRead] would: on its terms, and with no other channel's sales found.
func Through(channel string) CallOption {
	return CallOption{func(c *access.Caller) error {
		name, err := catalog.ParseChannel(channel)
		*c = c.Through(name).Confined()
		return err
	}}
}

// finish follows a call's options, whatever their order.
func finish(c access.Caller) (access.Caller, error) {
	switch {
	case c.Reach() == "":
		return c, nil
	case c.Staff != 0:
		return c, fault.New(fault.Invalid, "a call is either at the counter or through a channel, and not both")
	case c.Buyer != "":
		return c.ForOwnBuyer(c.Buyer)
	}
	return c, nil
}

// Allocations says how each channel stands at a show: its quota, what it has taken, and what is kept for it.
func (u *Usher) Allocations(ctx context.Context, show catalog.ID, options ...CallOption) ([]booking.Allocation, error) {
	return as(options, func(c access.Caller) ([]booking.Allocation, error) { return u.app.Sales.Allocations(ctx, c, show) })
}

// SeatsThrough is [Usher.Seats] as a channel sees them, with those that are kept for it available.
func (u *Usher) SeatsThrough(ctx context.Context, channel string, show catalog.ID) (*booking.SeatMap, error) {
	return as([]CallOption{Through(channel)}, func(c access.Caller) (*booking.SeatMap, error) {
		seats, err := u.app.Sales.VisibleSeats(ctx, c, show)
		if err != nil {
			return nil, err
		}
		return rules.CatchPanic(func() (*booking.SeatMap, error) { return seats.For(c.Channel()).Map(), nil })
	})
}

// ChannelSales has a row for each channel, cinema and business day, to settle by. With [Through] it has one channel's.
func (u *Usher) ChannelSales(ctx context.Context, p Period, options ...CallOption) (ChannelsReport, error) {
	return u.channelSales(ctx, p.query(reports.ByDay), options)
}

// ChannelSalesByOrder is ChannelSales with a row for each order and payment.
func (u *Usher) ChannelSalesByOrder(ctx context.Context, p Period, options ...CallOption) (ChannelsReport, error) {
	return u.channelSales(ctx, p.query(reports.BySale), options)
}

func (u *Usher) channelSales(ctx context.Context, q reports.Query, options []CallOption) (ChannelsReport, error) {
	return as(options, func(c access.Caller) (ChannelsReport, error) { return u.app.Reports.Channels(ctx, c, q) })
}
