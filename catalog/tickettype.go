package catalog

import (
	"maps"
	"slices"
	"strings"
)

// TicketType is a kind of admission, such as "child". It costs the seat's price, a percentage more or less, or a fixed price.
type TicketType struct {
	Name string `json:"name"`
	// Percent changes the seat's price: -30 for three tenths off.
	Percent Percent `json:"percent,omitempty" doc:"Changes the seat's price, where no fixed price applies"`
	// Price is fixed, in any class that Prices does not name. Nil is none, and zero is free.
	Price *int64 `json:"price,omitempty" doc:"A fixed price, in any class that prices does not name. 0 is free"`
	// Prices are fixed, by class.
	Prices map[string]int64 `json:"prices,omitempty" doc:"Fixed prices by seat class"`

	// Channels are the only ones that sell it. Default: all.
	Channels []string `json:"channels,omitempty" doc:"The only channels that sell it: online, counter, api or one of the cinema's channels. Default: all"`
	// Requires names the membership that a buyer needs.
	Requires string `json:"requires,omitempty" doc:"The membership that a buyer needs"`
	// PerBooking is the most that one booking may have. Default: no limit.
	PerBooking int `json:"per_booking,omitempty" doc:"The most in one booking"`
	// Proof makes the door ask for proof, such as a student card.
	Proof bool `json:"proof,omitempty" doc:"The door asks for proof"`
	// MaxAge is the oldest that a holder may be, so that a film's minimum age can rule the type out.
	MaxAge int `json:"max_age,omitempty" doc:"The oldest that a holder may be. A film for older people rules the type out"`
	// ReportedValue is added to what is paid for the ticket in the distributor's return, and nowhere else. It is taxed as a price is.
	ReportedValue int64 `json:"reported_value,omitempty" doc:"What the distributor's return adds to the price, as for a pass. Not in public answers"`
}

// SoldThrough reports whether a channel sells the type.
func (t *TicketType) SoldThrough(channel string) bool {
	return len(t.Channels) == 0 || slices.Contains(t.Channels, channel)
}

// TicketType returns the type with this name in any letter case, or nil.
func (p *Policies) TicketType(name string) *TicketType {
	return find(p.TicketTypes, name, func(t *TicketType) string { return t.Name })
}

// Pricing is the part of the type that a price list can replace.
func (t *TicketType) Pricing() TypePrice { return TypePrice{t.Name, t.Percent, t.Price, t.Prices} }

const oldestAge = 120

func (c *checker) ticketTypes(p *Policies) {
	c.length("ticket_types", len(p.TicketTypes))
	seen := map[string]bool{}
	for i, kind := range p.TicketTypes {
		field := func(name string) string { return entry("ticket_types", i, name) }
		c.typePrice(i, kind.Pricing(), seen)
		c.classes(field("prices"), kind.Prices, p)
		c.channels(field("channels"), kind.Channels, p.ChannelNames())
		c.require(kind.Requires == "" || p.Membership(kind.Requires) != nil, field("requires"),
			"has %.40q, which is none of the cinema's memberships", kind.Requires)
		c.require(kind.PerBooking >= 0 && kind.PerBooking <= MaxBookingSeats, field("per_booking"), "must be from 1 to %d", MaxBookingSeats)
		c.require(kind.MaxAge >= 0 && kind.MaxAge <= oldestAge, field("max_age"), "must be from 1 to %d", oldestAge)
		c.amount(field("reported_value"), kind.ReportedValue)
	}
}

// classes refuses a class that the cinema has no price for, since a misspelt one would silently never apply.
func (c *checker) classes(field string, prices map[string]int64, p *Policies) {
	for _, class := range slices.Sorted(maps.Keys(prices)) {
		_, known := p.Prices[class]
		c.require(known, field, "has the class %.40q, which is none of the cinema's: %s",
			class, strings.Join(slices.Sorted(maps.Keys(p.Prices)), ", "))
	}
}

func (c *checker) channels(field string, channels, known []string) {
	c.labels(field, channels)
	for _, channel := range channels {
		c.require(slices.Contains(known, channel), field, "has %.40q, which is none of %s", channel, strings.Join(known, ", "))
	}
}
