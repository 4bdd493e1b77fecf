// Package sales is the operations on seats, bookings and orders, written once for every interface.
package sales

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/core/throttle"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Service sells seats. The bookings that it returns are shared, and must not be changed.
type Service struct {
	engine *engine.Engine
	store  bookingstore.Queries

	// Limits is needed for callers with a Client, and Locks is optional.
	Limits *throttle.Limiter
	Locks  *Locks
	// Gate is needed for callers that queue.
	Gate Gate
	// ShowSecret gives the secret in a show's link. Callers with a Client need it.
	ShowSecret func(show catalog.ID, linkNumber int64) string
	// Proofs says what buyers can prove, as a reservation then needs. Callers with a Client need it.
	Proofs func() rules.Proofs
}

// New returns the sales of an engine and its store.
func New(e *engine.Engine, st *store.Store) *Service {
	return &Service{engine: e, store: bookingstore.New(st)}
}

// Do is [Service.Act] for any type of result.
func Do[T any](ctx context.Context, s *Service, c access.Caller, command engine.Command[T], asked ...any) (result T, err error) {
	command.Request, err = c.Request(asked...)
	if err != nil {
		return result, err
	}
	return engine.Do(ctx, s.engine, command)
}

// Act runs a command under a caller's idempotency key, and returns its booking as the caller may see it.
// Asked names the operation and its arguments, which a retry under the same key must repeat.
func (s *Service) Act(
	ctx context.Context, c access.Caller, command engine.Command[*booking.Booking], asked ...any,
) (*booking.Booking, error) {
	b, err := Do(ctx, s, c, command, asked...)
	return view(&c, b), err
}

// ActOnOrder is [Service.Act] for a command on an order.
func (s *Service) ActOnOrder(ctx context.Context, c access.Caller, command access.OrderCommand, asked ...any) (*Order, error) {
	o, err := Do(ctx, s, c, command, asked...)
	return ViewOrder(c, o), err
}

// Order is an order with its cinema and shows.
type Order = rules.OrderView

// Via returns the booking through which an order was named.
func Via(o *Order, err error) (*booking.Booking, error) {
	if err != nil {
		return nil, err
	}
	return o.Via, nil
}

// ViewOrder is an order, which may be nil, as a caller may see it. None of its lists is nil.
func ViewOrder(c access.Caller, o *Order) *Order {
	if o == nil {
		return nil
	}
	seen := *o
	seen.Order, seen.Via = new(*o.Order), view(&c, o.Via)
	seen.Bookings = make([]*booking.Booking, len(o.Bookings))
	for i, b := range o.Bookings {
		seen.Bookings[i] = view(&c, b)
	}
	seen.Buyer = names.RefKnownTo(c.Channel(), o.Buyer)
	if c.Buyer != "" && o.Buyer != c.Buyer && names.IsSignedInRef(o.Buyer) && o.WasConfirmed() {
		seen.Buyer = ""
	}
	if c.Client != "" {
		seen.Metadata = nil
	}
	seen.Lines, seen.Payments, seen.Refunds = orEmpty(o.Lines), orEmpty(o.Payments), orEmpty(o.Refunds)
	return &seen
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// view keeps a customer's address, which is in their reference, from whoever they have sent tickets to.
// A partner sees its buyers by its own references, and the public sees no metadata.
func view(c *access.Caller, b *booking.Booking) *booking.Booking {
	if b != nil && b.Metadata != nil && c.Client != "" {
		b = new(*b)
		b.Metadata = nil
	}
	if b == nil || b.Buyer == "" {
		return b
	}
	buyer := names.RefKnownTo(c.Channel(), b.Buyer)
	if c.Buyer != "" && b.Buyer != c.Buyer && names.IsSignedInRef(b.Buyer) && b.HadTickets() {
		buyer = ""
	}
	if buyer == b.Buyer {
		return b
	}
	seen := *b
	seen.Buyer = buyer
	return &seen
}
