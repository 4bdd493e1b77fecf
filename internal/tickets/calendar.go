package tickets

import (
	"cmp"
	"fmt"
	"strings"

	ics "github.com/arran4/golang-ical"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/display"
)

// assumedMinutes is the length of a show whose programme gives none.
const assumedMinutes = 120

// Calendar makes an iCalendar file for a booking. Calendars get shared, so it holds neither codes nor the link.
func Calendar(show *catalog.Show, b *booking.Booking) []byte {
	calendar := ics.NewCalendar()
	calendar.SetProductId("-//Usher//Tickets//EN")
	event := calendar.AddEvent("usher-" + b.ID.String())
	event.SetDtStampTime(b.CreatedAt)
	if b.Moves != nil {
		event.SetSequence(b.Moves.Count) // so that a calendar replaces the entry that it has
	}
	event.SetStartAt(show.Start)
	event.SetEndAt(show.Cinema.FilmEnds(show.Start, cmp.Or(show.Minutes, assumedMinutes)))
	summary := display.Line(show.Movie.Title)
	if b.Test {
		summary = "TEST: " + summary
	}
	event.SetSummary(summary)
	event.SetLocation(strings.TrimSuffix(display.Where(show)+", "+display.Line(show.Cinema.City), ", "))
	event.SetDescription(fmt.Sprintf("Seats: %s\nBooking: %s", display.Line(strings.Join(b.Seats, ", ")), b.ID))
	return []byte(calendar.Serialize(ics.WithNewLineWindows))
}
