package rules

import (
	"slices"

	"github.com/usher-cinema/usher/booking"
)

// CarryTicketTypes says, by seat, which ticket types a party has once it sits in these seats. A seat that it
// keeps has its own, and the others take those of the seats given up, in order. Further seats are left out.
func CarryTicketTypes(old []booking.Line, seats []string) map[string]string {
	types := map[string]string{}
	var spare []string
	for _, line := range appendKind(nil, old, booking.TicketLine) {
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
