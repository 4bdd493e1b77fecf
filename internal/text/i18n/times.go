package i18n

import (
	"regexp"
	"strings"
	"time"
)

var (
	weekdays = [7]Text{
		Message("Sunday"), Message("Monday"), Message("Tuesday"), Message("Wednesday"),
		Message("Thursday"), Message("Friday"), Message("Saturday"),
	}
	shortWeekdays = [7]Text{
		Message("Sun"), Message("Mon"), Message("Tue"), Message("Wed"), Message("Thu"), Message("Fri"), Message("Sat"),
	}
	months = [12]Text{
		Message("January"), Message("February"), Message("March"), Message("April"), Message("May"), Message("June"),
		Message("July"), Message("August"), Message("September"), Message("October"), Message("November"), Message("December"),
	}
	shortMonths = [12]Text{
		Message("Jan"), Message("Feb"), Message("Mar"), Message("Apr"), Message("May|short"), Message("Jun"),
		Message("Jul"), Message("Aug"), Message("Sep"), Message("Oct"), Message("Nov"), Message("Dec"),
	}
	halvesOfDay = [2]Text{Message("am|before noon"), Message("pm|after noon")}

	// namesInLayout matches the parts of a layout that package time writes only in English.
	namesInLayout = regexp.MustCompile(`Monday|Mon|January|Jan|pm`)
)

// LayoutHint sets a layout apart from a message with the same words.
const LayoutHint = "|time layout"

// Weekday names a day of the week.
func Weekday(day time.Weekday) Text { return weekdays[day] }

// ShortWeekday is [Weekday] for tight places.
func ShortWeekday(day time.Weekday) Text { return shortWeekdays[day] }

// Time writes t in its own zone. The layout is that of package time, and a catalogue gives the language's own for it.
func Time(t time.Time, layout string) Text {
	return func(l *Language) string { return l.Time(t, layout) }
}

// Time is the function [Time] for a known language.
func (l *Language) Time(t time.Time, layout string) string {
	if len(l.catalogue()) == 0 {
		return t.Format(layout)
	}
	layout = l.Translation(layout + LayoutHint)
	var text strings.Builder
	done := 0
	for _, at := range namesInLayout.FindAllStringIndex(layout, -1) {
		text.WriteString(t.Format(layout[done:at[0]]))
		text.WriteString(nameOf(t, layout[at[0]:at[1]]).In(l))
		done = at[1]
	}
	return text.String() + t.Format(layout[done:])
}

func nameOf(t time.Time, part string) Text {
	switch part {
	case "Monday":
		return weekdays[t.Weekday()]
	case "Mon":
		return shortWeekdays[t.Weekday()]
	case "January":
		return months[t.Month()-1]
	case "Jan":
		return shortMonths[t.Month()-1]
	}
	return halvesOfDay[t.Hour()/12]
}
