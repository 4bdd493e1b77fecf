package reports

import (
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
)

// Day is a business day, counted from 1 January 1970. Zero stands for none.
type Day int

const secondsInDay = 24 * 60 * 60

func dayOf(day catalog.Day) Day { return Day(day.Unix() / secondsInDay) }

func dayAt(cinema *catalog.Cinema, at time.Time) Day { return dayOf(cinema.BusinessDay(at)) }

// Date is the day as the catalog has it.
func (d Day) Date() catalog.Day { return time.Unix(int64(d)*secondsInDay, 0).UTC() }

func (d Day) String() string { return d.Date().Format(time.DateOnly) }

// MarshalText implements [encoding.TextMarshaler].
func (d Day) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (d *Day) UnmarshalText(text []byte) error {
	date, err := time.Parse(time.DateOnly, string(text))
	if err != nil || date.Year() < 2000 {
		return fault.New(fault.Invalid, "%.20q is not a date such as 2031-01-23, in the year 2000 or later", text)
	}
	*d = dayOf(date)
	return nil
}
