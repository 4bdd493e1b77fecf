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
	types, err := s.ticketTypes(typeNames, seats, who)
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

var complimentary = catalog.TicketType{Name: booking.Complimentary, Percent: -100}

// StaffTicketTypes are the cinema's, and last the complimentary ticket.
func StaffTicketTypes(cinema *catalog.Cinema) []catalog.TicketType {
	own := slices.DeleteFunc(slices.Clone(cinema.TicketTypes), func(t catalog.TicketType) bool { return strings.EqualFold(t.Name, complimentary.Name) })
	return append(own, complimentary)
}

// ticketTypes resolves the types that a request names, by the position of their seat.
func (s *Show) ticketTypes(names map[string]string, seats []int, who Holder) (map[int]catalog.TicketType, error) {
	if len(names) == 0 {
		return nil, nil
	}
	types, offered := map[int]catalog.TicketType{}, s.Cinema.TicketTypes
	if who.Staff {
		offered = StaffTicketTypes(s.Cinema)
	}
	for seat, name := range names {
		i, ok := s.Plan.Find(seat)
		if _, twice := types[i]; !ok || twice || !slices.Contains(seats, i) {
			return nil, fault.New(fault.Invalid, "ticket_types must name seats of the booking, once each, and has %.40q", seat)
		}
		n := slices.IndexFunc(offered, func(t catalog.TicketType) bool { return strings.EqualFold(t.Name, name) })
		if n < 0 {
			return nil, fault.New(fault.Invalid, "this cinema has no ticket type %.40q", name)
		}
		types[i] = offered[n]
	}
	return types, nil
}

// appendAddOns keeps the old add-ons if quantities is nil, and lists new ones in the cinema's order.
func (s *Show) appendAddOns(lines, old []booking.Line, quantities map[string]int64) ([]booking.Line, error) {
	if quantities == nil {
		return appendKind(lines, old, booking.AddOnLine), nil
	}
	wanted := make([]int64, len(s.Cinema.AddOns))
	for name, quantity := range quantities {
		n := slices.IndexFunc(s.Cinema.AddOns, func(a catalog.AddOn) bool { return strings.EqualFold(a.Name, name) })
		if n < 0 {
			return nil, fault.New(fault.Invalid, "this cinema does not sell %.40q", name)
		}
		if quantity < 0 || quantity > maxAddOnQuantity-wanted[n] {
			return nil, fault.New(fault.Invalid, "the quantity of %s must be between 0 and %d", name, maxAddOnQuantity)
		}
		wanted[n] += quantity
	}
	for n, addOn := range s.Cinema.AddOns {
		if wanted[n] > 0 {
			lines = append(lines, booking.Line{
				Kind: booking.AddOnLine, Name: addOn.Name, Quantity: wanted[n], Price: wanted[n] * addOn.Price, TaxRate: addOn.Tax,
			})
		}
	}
	return lines, nil
}
