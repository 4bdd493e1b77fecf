package members

import (
	"fmt"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

// Date writes one of a membership's days, such as "19 Apr 2031".
func Date(day string) i18n.Text {
	parsed, _ := time.Parse(time.DateOnly, day) // describe wrote it
	return i18n.Time(parsed, "2 Jan 2006")
}

// Standing says how a membership stands, such as "until 19 Apr 2031, 3 tickets left".
func Standing(m booking.Membership) i18n.Text {
	switch m.Status {
	case booking.MembershipEnded:
		return i18n.Message("ended|a membership")
	case booking.MembershipExpired:
		return i18n.Message("ran out on %s", Date(m.Until))
	case booking.MembershipUpcoming, booking.MembershipActive:
	}
	days := i18n.Message("until %s|a day", Date(m.Until))
	if m.Status == booking.MembershipUpcoming {
		days = i18n.Message("from %s until %s|days", Date(m.From), Date(m.Until))
	}
	if m.TicketsLeft == nil {
		return days
	}
	return i18n.Commas([]i18n.Text{days, i18n.Plural(*m.TicketsLeft, "%d ticket left", "%d tickets left", *m.TicketsLeft)})
}

// Benefits lists what one of a cinema's memberships gives.
func Benefits(cinema *catalog.Cinema, m catalog.Membership) []i18n.Text {
	benefits := []i18n.Text{i18n.Plural(m.Days, "Lasts %d day", "Lasts %d days", m.Days)}
	var limited []i18n.Text
	for _, kind := range cinema.TicketTypes {
		switch text := ticketsAt(cinema, &kind); {
		case !strings.EqualFold(kind.Requires, m.Name):
		case m.Tickets > 0 && m.CountsType(kind.Name):
			limited = append(limited, text)
		default:
			benefits = append(benefits, text)
		}
	}
	if limited != nil {
		benefits = append(benefits, i18n.Message("%s (%d in all)", i18n.Join(limited, "; "), m.Tickets))
	}
	if m.EarlyHours > 0 {
		benefits = append(benefits, i18n.Message("Book %s before a sale opens", walltime.InWords(m.EarlyBooking())))
	}
	return benefits
}

func ticketsAt(cinema *catalog.Cinema, kind *catalog.TicketType) i18n.Text {
	switch name := display.Name(kind.Name); {
	case len(kind.Prices) > 0:
		return i18n.Message("%s tickets at members’ prices", name)
	case kind.Percent == -100, kind.Price != nil && *kind.Price == 0:
		return i18n.Message("%s tickets, free", name)
	case kind.Price != nil:
		return i18n.Message("%s tickets at %s", name, display.Price(cinema, *kind.Price))
	case kind.Percent < 0:
		return i18n.Message("%s tickets at %s off", name, fmt.Sprintf("%v%%", -kind.Percent))
	default:
		return i18n.Message("%s tickets|of a type, such as Member", name)
	}
}
