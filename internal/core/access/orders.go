package access

import (
	"cmp"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// OrderCommand is a command whose result is an order.
type OrderCommand = engine.Command[*rules.OrderView]

// Target is an order, named by its own id or through one of its bookings.
type Target struct {
	ID        booking.ID
	IsBooking bool
}

// Order names an order.
func Order(id booking.ID) Target { return Target{ID: id} }

// OrderOf names the order of a booking. It is what the routes and methods that take a booking's id act on.
func OrderOf(id booking.ID) Target { return Target{ID: id, IsBooking: true} }

// OnOrder is [On] for a rule about an order.
func OnOrder(c Caller, target Target, rule func(*rules.Order) error) OrderCommand {
	who := Caller{Cinemas: c.Cinemas, Buyer: c.Buyer, confined: c.confined, source: c.source}
	apply := func(stream *rules.Stream, rule func(*rules.Order) error) (*rules.OrderView, error) {
		o, err := who.Order(stream, target)
		if err != nil {
			return nil, err
		}
		return o.Apply(rule)
	}
	return OrderCommand{
		Stream: target.ID.Show, Urgent: c.inProcess && c.Buyer == "",
		DecideIn: func(stream *rules.Stream) (*rules.OrderView, error) { return apply(stream, rule) },
		Replay: func(stream *rules.Stream, subject booking.ID) (*rules.OrderView, error) {
			if subject.Number == 0 {
				return nil, rules.ErrDecideAgain
			}
			return apply(stream, AsItStands)
		},
	}
}

// AsItStands is the rule that changes nothing.
func AsItStands(*rules.Order) error { return nil }

// Order opens an order. One that the caller may not see is not found.
func (c Caller) Order(stream *rules.Stream, target Target) (*rules.Order, error) {
	if target.IsBooking {
		if stream.AsShow() == nil {
			return nil, rules.NoBooking(target.ID)
		}
		b, err := c.Booking(stream.AsShow(), target.ID)
		if err != nil {
			return nil, err
		}
		return stream.AsShow().OrderOf(b)
	}
	if !c.Cinemas.Has(stream.Venue().ID) {
		return nil, rules.NoOrder(target.ID)
	}
	o, err := stream.Order(target.ID)
	if err != nil {
		return nil, err
	}
	if sees, err := c.sees(stream, o.Order); !sees {
		return nil, cmp.Or(err, rules.NoOrder(target.ID))
	}
	return o, nil
}

// TargetOf names an order again, in the way that it was named before.
func TargetOf(o *rules.OrderView) Target {
	if o.Via != nil {
		return OrderOf(o.Via.ID)
	}
	return Order(o.ID)
}
