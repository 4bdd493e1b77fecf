package access

import (
	"cmp"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// OnShow is the command that decides about a show, if that is at one of the caller's cinemas.
func OnShow[T any](c Caller, id catalog.ID, decide func(*rules.Show) (T, error)) engine.Command[T] {
	cinemas := c.Cinemas
	return engine.Command[T]{Show: id, Decide: func(show *rules.Show) (none T, _ error) {
		if err := cinemas.Check(show.Cinema.ID); err != nil {
			return none, err
		}
		return decide(show)
	}}
}

// On is the command that applies a rule to a booking. One that the caller may not see is not found.
// It is urgent only on Usher's own behalf, as when a provider reports a payment: if buyers'
// reads and changes were urgent too, they could crowd that out.
func On[T any](c Caller, id booking.ID, rule func(*rules.Show, *booking.Booking) (T, error)) engine.Command[T] {
	cinemas, buyer, reach := c.Cinemas, c.Buyer, c.Reach()
	urgent := c.inProcess && buyer == ""
	return engine.Command[T]{Show: id.Show, Urgent: urgent, Decide: func(show *rules.Show) (none T, _ error) {
		b, err := Caller{Cinemas: cinemas, Buyer: buyer, confined: reach != "", source: reach}.Booking(show, id)
		if err != nil {
			return none, err
		}
		return rule(show, b)
	}}
}

// Booking returns a booking of a show. One that the caller may not see is not found.
func (c Caller) Booking(show *rules.Show, id booking.ID) (*booking.Booking, error) {
	b, err := show.Booking(id)
	if err != nil {
		return nil, err
	}
	if sees, err := c.sees(&show.Stream, b); !sees {
		return nil, cmp.Or(err, rules.NoBooking(id))
	}
	return b, nil
}

// Party returns an entry of a show's waitlist. One that the caller may not see is not found.
func (c Caller) Party(show *rules.Show, id booking.ID) (*booking.Party, error) {
	p, err := show.Party(id)
	if err != nil {
		return nil, err
	}
	if sees, err := c.sees(&show.Stream, p); !sees {
		return nil, cmp.Or(err, rules.NoParty(id))
	}
	return p, nil
}

// sees reports whether something in a stream is within the caller's reach. The only error is a record that is wanted first.
func (c Caller) sees(stream *rules.Stream, thing rules.Owned) (bool, error) {
	if here := c.Cinemas.Has(stream.Venue().ID) && c.Reaches(thing); !here || c.Buyer == "" {
		return here, nil
	}
	return stream.Owns(c.Buyer, thing)
}
