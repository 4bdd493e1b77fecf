// Package walltime reads and writes times as a cinema's clock shows them, which skips or repeats an hour twice a year.
package walltime

import (
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/fault"
)

// Layout is how the start of a show is written on its cinema's clock.
const Layout = "2006-01-02 15:04"

// PickerLayout is how a browser's field for a date and time writes them.
const PickerLayout = "2006-01-02T15:04"

const offsetLayout = "Z07:00"

var startLayouts = []string{Layout, time.DateTime, Layout + offsetLayout, time.DateTime + offsetLayout}

// Parse returns the instant that a date and time, with or without an offset, is at a cinema in zone.
func Parse(text string, zone *time.Location) (time.Time, error) {
	written := strings.Replace(text, "T", " ", 1)
	for _, layout := range startLayouts {
		start, err := time.Parse(layout, written)
		switch {
		case err != nil:
			continue
		case start.Unix() <= 0 || start.Year() >= 3000:
			return time.Time{}, fault.New(fault.Invalid, "%q is not between the years 1970 and 2999", text)
		case strings.HasSuffix(layout, offsetLayout):
			return start.Truncate(time.Second).In(zone), nil
		}
		return Local(start, zone)
	}
	return time.Time{}, fault.New(fault.Invalid, `%.40q is not a date and time such as "2031-01-23 17:30"`, text)
}

// Guess is [Parse] that takes one of the two instants that could be meant where the clocks skip or repeat a time.
// It is zero for what is no date and time.
func Guess(text string, zone *time.Location) time.Time {
	for _, layout := range startLayouts {
		if instant, err := time.ParseInLocation(layout, strings.Replace(text, "T", " ", 1), zone); err == nil {
			return instant.In(zone)
		}
	}
	return time.Time{}
}

// Write writes an instant as [Parse] reads it: on the clock of its zone, with no more than it needs to be exact.
func Write(start time.Time) string {
	layout := Layout
	if start.Second() != 0 {
		layout = time.DateTime
	}
	if len(Instants(start, start.Location())) > 1 {
		layout += "-07:00"
	}
	return start.Format(layout)
}

// Local returns the instant at which the clocks of zone show the same date and time as wall does
// in its own. Where [time.Date] would guess, because the clocks skip or repeat that time, it fails.
func Local(wall time.Time, zone *time.Location) (time.Time, error) {
	found := Instants(wall, zone)
	switch len(found) {
	case 0:
		return time.Time{}, fault.New(fault.Invalid, "%s does not exist in %s: the clocks skip it when they go forward",
			wall.Format(Layout), zone)
	case 2:
		return time.Time{}, fault.New(fault.Invalid,
			"%s is ambiguous in %s: the clocks repeat it when they go back; write %s for the first or %s for the second",
			wall.Format(Layout), zone, found[0].Format("15:04-07:00"), found[1].Format("15:04-07:00"))
	}
	return found[0], nil
}

// Instants is [Local] with every answer, in order: none for a time that the clocks skip, and two for one that they repeat.
func Instants(wall time.Time, zone *time.Location) (found []time.Time) {
	_, own := wall.Zone()
	reading := wall.Unix() + int64(own)
	// The offsets of a day before and a day after are the only ones that can apply.
	for _, around := range []time.Duration{-24 * time.Hour, 24 * time.Hour} {
		_, offset := time.Unix(reading, 0).Add(around).In(zone).Zone()
		instant := time.Unix(reading-int64(offset), 0).In(zone)
		if _, actual := instant.Zone(); actual == offset {
			found = append(found, instant)
		}
	}
	return slices.CompactFunc(found, time.Time.Equal)
}
