package display

import (
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// Where a booking has the ids of seats, one for an unreserved show has those of its tickets. Whatever names them goes through here.

// Unreserved reports whether these are tickets for an unreserved show, and not seats.
func Unreserved(seats ...string) bool { return len(seats) > 0 && catalog.IsTicketID(seats[0]) }

// SeatName is a seat's id, or at an unreserved show such as "Ticket 1".
func SeatName(seat string) i18n.Text {
	if line, _, ok := catalog.ParseTicketID(seat); ok {
		return i18n.Message("Ticket %d", line+1)
	}
	return i18n.Raw(seat)
}

// List writes items one after another, such as "A1, A2", but only counts the tickets for an unreserved show: "2 tickets".
func List(items []string) i18n.Text {
	var others []i18n.Text
	tickets, wheelchairs := 0, 0
	for _, item := range items {
		switch _, wheelchair, ok := catalog.ParseTicketID(item); {
		case !ok:
			others = append(others, i18n.Raw(item))
		case wheelchair:
			tickets, wheelchairs = tickets+1, wheelchairs+1
		default:
			tickets++
		}
	}
	if tickets > 0 {
		others = append(others, countTickets(tickets, wheelchairs))
	}
	return i18n.Commas(others)
}

func countTickets(tickets, wheelchairs int) i18n.Text {
	all := i18n.Plural(tickets, "%d ticket", "%d tickets", tickets)
	if wheelchairs == 0 {
		return all
	}
	return i18n.Plural(wheelchairs, "%s (%d wheelchair space)", "%s (%d wheelchair spaces)", all, wheelchairs)
}

// Place is what a ticket says under the heading "Seat".
func Place(seat string) i18n.Text {
	if Unreserved(seat) {
		return i18n.Message("Unreserved")
	}
	return i18n.Raw(seat)
}

// Words is [List] with only spaces between seats, for where every character counts.
func Words(seats []string) i18n.Text {
	if Unreserved(seats...) {
		return List(seats)
	}
	return i18n.Join(seats, " ")
}

// Brief is [List] for a heading or a cell, which has no room for all the seats of a hire: "A1, A2, A3 and 93 more".
func Brief(items []string) i18n.Text {
	const most, named = 20, 3
	if len(items) <= most || Unreserved(items...) {
		return List(items)
	}
	return i18n.Message("%s and %d more", List(items[:named]), len(items)-named)
}

// MergedTickets names a receipt's one row for several tickets of a type: "Hire, 96 tickets".
func MergedTickets(kind string, count int64) i18n.Text {
	return i18n.Plural(count, "%s, %d ticket", "%s, %d tickets", Name(kind), count)
}
