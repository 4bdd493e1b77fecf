package shop_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/access"
)

// mailedCalendar sends what is due, and returns the calendar entry of the first message with these words in its subject.
func (f *fixture) mailedCalendar(subject string) string {
	f.Helper()
	f.Work()
	m := f.inbox.Next(f.TB)
	for !strings.Contains(m.Subject, subject) {
		m = f.inbox.Next(f.TB)
	}
	for _, file := range m.Attachments {
		if file.Name == "show.ics" {
			return string(file.Content)
		}
	}
	return ""
}

func wantProperties(t *testing.T, entry string, properties ...string) {
	t.Helper()
	for _, property := range properties {
		if !regexp.MustCompile(`(?m)^` + property).MatchString(entry) {
			t.Errorf("want %s in the calendar entry:\n%s", property, entry)
		}
	}
}

func TestACalendarEntryFollowsItsBooking(t *testing.T) {
	for _, ending := range []string{"by the buyer", "with the show"} {
		t.Run(ending, func(t *testing.T) {
			f := newRegal(t)
			page := f.buy("patron@example.com", "A3", "A4")
			wantEntry := func(subject string, properties ...string) {
				t.Helper()
				properties = append(properties, "UID:usher-"+f.bookings(1)[0].ID.String())
				wantProperties(t, f.mailedCalendar(subject), properties...)
				wantProperties(t, page.Get(page.URL.String()+"/show.ics").Source, properties...)
				f.Clock.Advance(time.Hour)
			}
			wantEntry("Your tickets", "DTSTAMP:20310120T060000Z")

			if _, err := f.Moves.Move(t.Context(), access.Program(), f.Evening, booking.Move{Start: "2031-01-23 21:00"}, false); err != nil {
				t.Fatal(err)
			}
			wantEntry("new time", "SEQUENCE:1", "DTSTAMP:20310120T070000Z", "DTSTART:20310123T153000Z")
			page.Follow("Cancel A3 only").Press("Cancel 1 ticket")
			wantEntry("cancelled", "SEQUENCE:2", "DTSTAMP:20310120T080000Z", "STATUS:CONFIRMED", "DESCRIPTION:Seats: A4")

			if ending == "by the buyer" {
				page.Follow("Cancel this booking").Press("Cancel 1 ticket")
			} else if _, err := f.Sales.CancelShow(t.Context(), access.Program(), f.Evening); err != nil {
				t.Fatal(err)
			}
			cancelled := []string{"SEQUENCE:3", "DTSTAMP:20310120T090000Z", "STATUS:CANCELLED", "SUMMARY:Cancelled: Monsoon"}
			wantProperties(t, page.Get(page.URL.String()+"/show.ics").Source, cancelled...)
			wantEntry("cancelled", cancelled...)
			page.Get(page.URL.String()).Follow("Update your calendar")
		})
	}
}
