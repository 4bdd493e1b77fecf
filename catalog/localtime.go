package catalog

import (
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/fault"
)

// StartLayout is how the start of a show is written on its cinema's clock.
const StartLayout = "2006-01-02 15:04"

const offsetLayout = "Z07:00"

var startLayouts = []string{StartLayout, time.DateTime, StartLayout + offsetLayout, time.DateTime + offsetLayout}

// StartIn returns the instant at which s starts at a cinema in zone.
func (s Screening) StartIn(zone *time.Location) (time.Time, error) {
	written := strings.Replace(s.Start, "T", " ", 1)
	for _, layout := range startLayouts {
		start, err := time.Parse(layout, written)
		switch {
		case err != nil:
			continue
		case start.Unix() <= 0 || start.Year() >= 3000:
			return time.Time{}, fault.New(fault.Invalid, "%q is not between the years 1970 and 2999", s.Start)
		case strings.HasSuffix(layout, offsetLayout):
			return start.Truncate(time.Second).In(zone), nil
		}
		return LocalTime(start, zone)
	}
	return time.Time{}, fault.New(fault.Invalid, `%.40q is not a date and time such as "2031-01-23 17:30"`, s.Start)
}

// WriteStart writes an instant as [Screening.Start] has it: on the clock of its zone, with no more than it needs to be exact.
func WriteStart(start time.Time) string {
	layout := StartLayout
	if start.Second() != 0 {
		layout = time.DateTime
	}
	if len(Instants(start, start.Location())) > 1 {
		layout += "-07:00"
	}
	return start.Format(layout)
}

// LocalTime returns the instant at which the clocks of zone show the same date and time as wall does
// in its own. Where [time.Date] would guess, because the clocks skip or repeat that time, it fails.
func LocalTime(wall time.Time, zone *time.Location) (time.Time, error) {
	found := Instants(wall, zone)
	switch len(found) {
	case 0:
		return time.Time{}, fault.New(fault.Invalid, "%s does not exist in %s: the clocks skip it when they go forward",
			wall.Format(StartLayout), zone)
	case 2:
		return time.Time{}, fault.New(fault.Invalid, "%s is ambiguous in %s: the clocks repeat it when they go back; write %s for the first or %s for the second",
			wall.Format(StartLayout), zone, found[0].Format("15:04-07:00"), found[1].Format("15:04-07:00"))
	}
	return found[0], nil
}

// Instants is [LocalTime] with every answer, in order: none for a time that the clocks skip, and two for one that they repeat.
func Instants(wall time.Time, zone *time.Location) (found []time.Time) {
	_, own := wall.Zone()
	reading := wall.Unix() + int64(own)
	// The offsets of a day before and a day after are the only ones that can apply.
	for _, around := range []time.Duration{-day, day} {
		_, offset := time.Unix(reading, 0).Add(around).In(zone).Zone()
		instant := time.Unix(reading-int64(offset), 0).In(zone)
		if _, actual := instant.Zone(); actual == offset {
			found = append(found, instant)
		}
	}
	return slices.CompactFunc(found, time.Time.Equal)
}
