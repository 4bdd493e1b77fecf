package tickets

import (
	"cmp"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/notify"
)

// assumedMinutes is the length of a show whose programme gives none.
const assumedMinutes = 120

// Entry is a booking as a calendar has it.
type Entry struct {
	Show    *catalog.Show
	Booking *booking.Booking
	// ShowCancelled comes a moment before the booking's own cancellation.
	ShowCancelled bool
	// RevisedAt is no earlier than the last change to either.
	RevisedAt time.Time
}

// Calendar makes the iCalendar file. Calendars get shared, so it holds neither codes nor the link.
//
// A calendar replaces the entry that has the same UID and a lower SEQUENCE, or else an earlier DTSTAMP. There is no METHOD:
// RFC 5546 would then demand an ORGANIZER, and without one RFC 5545 makes DTSTAMP the time of the last revision.
func (i *Issuer) Calendar(e Entry) notify.File {
	show, b := e.Show, e.Booking
	l := i.Languages.For(b.Language, show.Cinema.Locale)
	calendar := newCalendar()
	event := calendar.AddEvent("usher-" + b.ID.String())
	event.SetSequence(e.sequence())
	event.SetDtStampTime(e.stamp())
	setShow(l, event, show)
	summary, status := display.Line(l.Own(show.Movie.Title)), ics.ObjectStatusConfirmed
	if b.Test {
		summary = l.T("TEST: %s", summary)
	}
	switch {
	case e.cancelled():
		// The title says it too, for the calendars that ignore the status.
		summary, status = l.T("Cancelled: %s", summary), ics.ObjectStatusCancelled
		event.SetTimeTransparency(ics.TransparencyTransparent)
	case b.Status == booking.Pending:
		status = ics.ObjectStatusTentative
	}
	event.SetSummary(summary)
	event.SetStatus(status)
	list := display.Line(display.List(b.Seats).In(l))
	seats := l.T("Seats: %s", list)
	if b.Unreserved() {
		seats = l.T("Unreserved seating: %s", list)
	}
	event.SetDescription(seats + "\n" + l.T("Booking: %s", b.ID))
	return calendarFile("show.ics", calendar)
}

func newCalendar() *ics.Calendar {
	calendar := ics.NewCalendar()
	calendar.SetProductId("-//Usher//Tickets//EN")
	return calendar
}

// setShow says when and where an event is.
func setShow(l *i18n.Language, event *ics.VEvent, show *catalog.Show) {
	event.SetStartAt(show.Start)
	event.SetEndAt(show.Cinema.FilmEnds(show.Start, cmp.Or(show.Minutes, assumedMinutes)))
	event.SetLocation(strings.TrimSuffix(display.Where(show).In(l)+", "+display.Line(show.Cinema.City), ", "))
}

func calendarFile(name string, calendar *ics.Calendar) notify.File {
	content := []byte(calendar.Serialize(ics.WithNewLineWindows))
	return notify.File{Name: name, MediaType: "text/calendar; charset=utf-8", Content: content}
}

func (e Entry) cancelled() bool { return e.ShowCancelled || !e.Booking.Live() }

// sequence counts the moves and the cancelled tickets, neither of which is ever taken back.
func (e Entry) sequence() (count int) {
	if moves := e.Booking.Moves; moves != nil {
		count = moves.Count
	}
	for _, line := range e.Booking.Lines {
		if line.Kind == booking.TicketLine && (line.Cancelled || e.cancelled()) {
			count++
		}
	}
	return count
}

// stamp keeps apart the revisions of a booking's first seconds, since DTSTAMP has no fractions.
func (e Entry) stamp() time.Time {
	if earliest := e.Booking.CreatedAt.Add(time.Duration(e.sequence()) * time.Second); e.RevisedAt.Before(earliest) {
		return earliest
	}
	return e.RevisedAt
}
