package catalog

import (
	"cmp"
	"time"

	"github.com/usher-cinema/usher/fault"
)

// ParseDay reads a day such as "2031-01-23", which an error calls by a name. An empty text is the zero Day.
func ParseDay(name, text string) (Day, error) {
	if text == "" {
		return Day{}, nil
	}
	day, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return day, fault.New(fault.Invalid, `%s must be a day such as "2031-01-23", not %.40q`, name, text)
	}
	return day, nil
}

// ParseDays is ParseDay for the two ends of a range, of which either can be left open.
func ParseDays(fromName, from, toName, to string) (first, last Day, err error) {
	first, badFirst := ParseDay(fromName, from)
	last, badLast := ParseDay(toName, to)
	err = cmp.Or(badFirst, badLast)
	if err == nil && to != "" && last.Before(first) {
		err = fault.New(fault.Invalid, "%s must not be before %s", toName, fromName)
	}
	return first, last, err
}
