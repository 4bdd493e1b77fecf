package access

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// OnShow is the command that decides about a show, if that is at one of the caller's cinemas.
func (c Caller) OnShow(id catalog.ID, decide func(*rules.Show) (*booking.Booking, error)) engine.Command {
	cinemas := c.Cinemas
	return engine.Command{Show: id, Decide: func(show *rules.Show) (*booking.Booking, error) {
		if err := cinemas.Check(show.Cinema.ID); err != nil {
			return nil, err
		}
		return decide(show)
	}}
}

// Rule decides about one booking.
type Rule func(*rules.Show, *booking.Booking) (*booking.Booking, error)

// On is the command that applies a rule to a booking. One that the caller may not see is not found.
// It is urgent only on Usher's own behalf, as when a provider reports a payment: if buyers'
// reads and changes were urgent too, they could crowd that out.
func (c Caller) On(id booking.ID, rule Rule) engine.Command {
	cinemas, buyer := c.Cinemas, c.Buyer
	return engine.Command{Show: id.Show, Urgent: c.inProcess && buyer == "", Decide: func(show *rules.Show) (*booking.Booking, error) {
		b, err := show.Booking(id)
		if err != nil {
			return nil, err
		}
		if !cinemas.Has(show.Cinema.ID) || buyer != "" && !b.BelongsTo(buyer) {
			return nil, rules.NoBooking(id)
		}
		return rule(show, b)
	}}
}

// Party returns an entry of a show's waitlist. One that the caller may not see is not found.
func (c Caller) Party(show *rules.Show, id booking.ID) (*booking.Party, error) {
	p, err := show.Party(id)
	if err != nil {
		return nil, err
	}
	if !c.Cinemas.Has(show.Cinema.ID) || c.Buyer != "" && !p.BelongsTo(c.Buyer) {
		return nil, rules.NoParty(id)
	}
	return p, nil
}
