package rules

import (
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/money"
)

// StaffTicketTypes are the cinema's, and last the complimentary ticket.
func StaffTicketTypes(cinema *catalog.Cinema) []catalog.TicketType {
	shadowed := func(t catalog.TicketType) bool { return strings.EqualFold(t.Name, booking.Complimentary) }
	return append(slices.DeleteFunc(slices.Clone(cinema.TicketTypes), shadowed), money.Complimentary)
}

func (s *Show) offeredTypes(who Holder) []catalog.TicketType {
	if who.Staff {
		return StaffTicketTypes(s.Cinema)
	}
	return s.Cinema.TicketTypes
}

func findTicketType(offered []catalog.TicketType, name string) (catalog.TicketType, bool) {
	n := slices.IndexFunc(offered, func(t catalog.TicketType) bool { return strings.EqualFold(t.Name, name) })
	if n < 0 {
		return catalog.TicketType{}, false
	}
	return offered[n], true
}

// ticketTypes resolves the types that a request names, by the position of their seat.
// If it names none, those of the old lines move with the party.
func (s *Show) ticketTypes(names map[string]string, old []booking.Line, seats []int,
	who Holder) (map[int]catalog.TicketType, error) {
	if len(names) == 0 && old == nil {
		return nil, nil
	}
	offered := s.offeredTypes(who)
	if len(names) == 0 {
		return s.carriedTypes(old, seats, offered), nil
	}
	types, named := map[int]catalog.TicketType{}, map[int]bool{}
	for seat, name := range names {
		i, ok := s.Plan.Find(seat)
		if !ok || named[i] || !slices.Contains(seats, i) {
			return nil, fault.New(fault.Invalid, "ticket_types must name seats of the booking, once each, and has %.40q", seat)
		}
		named[i] = true
		// A seat keeps the type that it has, even if the cinema has renamed that since.
		if slices.ContainsFunc(old, func(l booking.Line) bool { return l.Seat == s.Plan.Seats()[i].ID && l.Name == name }) {
			continue
		}
		types[i], ok = findTicketType(offered, name)
		if !ok {
			return nil, fault.New(fault.Invalid, "this cinema has no ticket type %.40q", name)
		}
	}
	return types, nil
}

// carriedTypes gives the types of the seats that are new to a hold, by position.
func (s *Show) carriedTypes(old []booking.Line, seats []int, offered []catalog.TicketType) map[int]catalog.TicketType {
	ids := make([]string, len(seats))
	for n, i := range seats {
		ids[n] = s.Plan.Seats()[i].ID
	}
	types, carried := map[int]catalog.TicketType{}, CarryTicketTypes(old, ids)
	for n, i := range seats {
		isNew := !slices.ContainsFunc(old, func(l booking.Line) bool { return l.Seat == ids[n] })
		if kind, ok := findTicketType(offered, carried[ids[n]]); ok && isNew {
			types[i] = kind
		}
	}
	return types
}

// CarryTicketTypes says, by seat, which ticket types a party has once it sits in these seats. A seat that it
// keeps has its own, and the others take those of the seats given up, in order. Further seats are left out.
func CarryTicketTypes(old []booking.Line, seats []string) map[string]string {
	types := map[string]string{}
	var spare []string
	for _, line := range money.AppendKind(nil, old, booking.TicketLine) {
		if slices.Contains(seats, line.Seat) {
			types[line.Seat] = line.Name
		} else {
			spare = append(spare, line.Name)
		}
	}
	for _, seat := range seats {
		if types[seat] == "" && len(spare) > 0 {
			types[seat], spare = spare[0], spare[1:]
		}
	}
	return types
}
