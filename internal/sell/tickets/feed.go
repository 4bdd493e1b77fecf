package tickets

import (
	"cmp"
	"slices"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/notify"
)

// feedRefresh is how often a subscriber is asked to fetch the feed.
const feedRefresh = "PT1H"

// Feed is a programme that calendars subscribe to. They drop the shows that it no longer has.
type Feed struct {
	Name   string
	Shows  []FeedShow
	MadeAt time.Time
	// Language is English if it is nil.
	Language *i18n.Language
}

// FeedShow is a show with its cinema, what sets it apart, such as "3D", and the address of its seats, if that is known.
type FeedShow struct {
	catalog.Listing
	Venue  *catalog.Cinema
	Labels []string
	URL    string
}

// File makes the iCalendar file.
func (f Feed) File() notify.File {
	calendar, l := newCalendar(), cmp.Or(f.Language, i18n.Source)
	calendar.SetName(display.Line(f.Name))
	calendar.SetRefreshInterval(feedRefresh)
	calendar.SetXPublishedTTL(feedRefresh)
	for _, show := range f.Shows {
		event := calendar.AddEvent("usher-show-" + show.ID.String())
		event.SetDtStampTime(f.MadeAt) // a show keeps no time of its last change, and this is never earlier
		setShow(l, event, &catalog.Show{Cinema: show.Venue, Screen: show.Screen, Start: show.StartsAt, Details: show.Details})
		event.SetSummary(display.Line(l.Own(show.Movie)))
		event.SetTimeTransparency(ics.TransparencyTransparent) // a programme makes nobody busy
		lines := []string{display.Line(strings.Join(show.Labels, ", ")), display.Line(l.Own(show.Note)), show.URL}
		event.SetDescription(strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n"))
		if show.URL != "" {
			event.SetURL(show.URL)
		}
	}
	if len(f.Shows) == 0 {
		addUTC(calendar)
	}
	return calendarFile("programme.ics", calendar)
}

// addUTC gives a calendar without events the one component that RFC 5545 demands.
func addUTC(calendar *ics.Calendar) {
	standard := calendar.AddTimezone("UTC").AddStandard()
	standard.SetProperty(ics.ComponentPropertyDtStart, "19700101T000000")
	standard.SetProperty(ics.ComponentProperty(ics.PropertyTzoffsetfrom), "+0000")
	standard.SetProperty(ics.ComponentProperty(ics.PropertyTzoffsetto), "+0000")
}
