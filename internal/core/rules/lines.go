package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/pricing"
)

const maxAddOnQuantity = 99

// fill gives b its contact, its lines for these seats, and its offers.
// What the request leaves out stays as b has it, at the price that it had.
func (s *Show) fill(b *booking.Booking, seats []int, r *booking.Request, who Holder) error {
	if err := s.setContact(&b.Contact, r); err != nil {
		return err
	}
	lines, err := s.ticketLines(b.Lines, seats, r.TicketTypes, who)
	if err != nil {
		return err
	}
	if lines, err = s.appendAddOns(lines, b.Lines, r.AddOns); err != nil {
		return err
	}
	if fee := s.Cinema.Fee; b.Lines == nil && fee.Amount > 0 && !who.Staff {
		lines = append(lines, booking.Line{Kind: booking.FeeLine, Price: fee.Amount, TaxRate: fee.Tax})
	}
	b.Lines = appendKind(lines, b.Lines, booking.FeeLine)
	if err := s.applyOffers(b, len(seats), r); err != nil {
		return err
	}
	includeTax(b)
	return nil
}

func includeTax(b *booking.Booking) {
	for i := range b.Lines {
		b.Lines[i].Tax = b.Lines[i].TaxRate.Within(b.Lines[i].Paid())
	}
}

func appendKind(lines, from []booking.Line, kind booking.LineKind) []booking.Line {
	for _, line := range from {
		if line.Kind == kind {
			lines = append(lines, line)
		}
	}
	return lines
}

func (s *Show) ticketLines(old []booking.Line, seats []int, typeNames map[string]string, who Holder) ([]booking.Line, error) {
	types, err := s.ticketTypes(typeNames, old, seats, who)
	if err != nil {
		return nil, err
	}
	lines := make([]booking.Line, len(seats))
	for n, i := range seats {
		seat := &s.Plan.Seats()[i]
		kind, chosen := types[i]
		kept := slices.IndexFunc(old, func(l booking.Line) bool { return l.Seat == seat.ID && (!chosen || l.Name == kind.Name) })
		if kept >= 0 {
			lines[n] = old[kept]
			continue
		}
		if !chosen {
			kind = s.Cinema.TicketTypes[0]
		}
		// A hold's own seats are no demand for it to pay for.
		others := s.takenCount - len(appendKind(nil, old, booking.TicketLine))
		price := s.policies.Prices.Price(pricing.Ticket{Show: s.Show, Seat: seat, Type: kind, Taken: others})
		if kind == complimentary {
			price = 0
		}
		if price < 0 {
			return nil, fmt.Errorf("the pricing policy gave seat %s the price %d", seat.ID, price)
		}
		lines[n] = booking.Line{Kind: booking.TicketLine, Name: kind.Name, Seat: seat.ID, Price: price, TaxRate: s.Cinema.Tax}
	}
	return lines, nil
}

// appendAddOns keeps the old add-ons if quantities is nil, and lists new ones in the cinema's order.
func (s *Show) appendAddOns(lines, old []booking.Line, quantities map[string]int64) ([]booking.Line, error) {
	if quantities == nil {
		return appendKind(lines, old, booking.AddOnLine), nil
	}
	offered := AddOnsFor(s.Cinema, old)
	wanted := make([]int64, len(offered))
	for name, quantity := range quantities {
		n := slices.IndexFunc(offered, func(a AddOnChoice) bool { return strings.EqualFold(a.Name, name) })
		if n < 0 {
			return nil, fault.New(fault.Invalid, "this cinema does not sell %.40q", name)
		}
		if quantity < 0 || quantity > offered[n].Most-wanted[n] {
			return nil, fault.New(fault.Invalid, "the quantity of %s must be between 0 and %d", name, offered[n].Most)
		}
		wanted[n] += quantity
	}
	for n, addOn := range offered {
		if wanted[n] > 0 {
			lines = append(lines, booking.Line{
				Kind: booking.AddOnLine, Name: addOn.Name, Quantity: wanted[n], Price: wanted[n] * addOn.Price, TaxRate: addOn.Tax,
			})
		}
	}
	return lines, nil
}

// AddOnChoice is an add-on, and how many of it a hold can have.
type AddOnChoice struct {
	catalog.AddOn
	Most int64
}

// AddOnsFor lists what a hold with these lines can have: the cinema's add-ons, and
// those that were renamed or withdrawn after it had them, which it keeps at their price.
func AddOnsFor(cinema *catalog.Cinema, lines []booking.Line) (choices []AddOnChoice) {
	for _, addOn := range cinema.AddOns {
		choices = append(choices, AddOnChoice{addOn, maxAddOnQuantity})
	}
	for _, line := range appendKind(nil, lines, booking.AddOnLine) {
		if !slices.ContainsFunc(cinema.AddOns, func(a catalog.AddOn) bool { return strings.EqualFold(a.Name, line.Name) }) {
			choices = append(choices, AddOnChoice{catalog.AddOn{Name: line.Name, Price: line.Price / line.Quantity, Tax: line.TaxRate}, line.Quantity})
		}
	}
	return choices
}
