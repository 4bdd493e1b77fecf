package catalog

import (
	"cmp"
	"time"

	"github.com/usher-cinema/usher/internal/core/settings"
)

// Day is a date on a cinema's calendar, as midnight in UTC, so that adding days never meets a change of the clocks.
type Day = time.Time

// BusinessDay is the day that an instant counts for. The small hours belong to the evening before.
func (c *Cinema) BusinessDay(at time.Time) Day {
	year, month, date := at.In(c.Zone).Date()
	day := time.Date(year, month, date, 0, 0, 0, 0, time.UTC)
	if at.Before(c.DayBegins(day)) {
		return day.AddDate(0, 0, -1)
	}
	return day
}

// DayBegins is the first instant of a business day.
func (c *Cinema) DayBegins(day Day) time.Time {
	return time.Date(day.Year(), day.Month(), day.Day(), 0, int(c.DayClock().Minutes()), 0, 0, c.Zone)
}

// ClockOn is the date and time on the clock, as if in UTC, of an offset from midnight on a business day.
// One that is before the day begins lies in the night after it.
func (p *Policies) ClockOn(day Day, clock time.Duration) time.Time {
	if clock < p.DayClock() {
		day = day.AddDate(0, 0, 1)
	}
	return day.Add(clock)
}

// DayClock is what the clock shows when a business day begins, as an offset from midnight.
func (p *Policies) DayClock() time.Duration {
	if p.DayStart != nil {
		return *p.DayStart
	}
	return settings.DefaultDayStart
}

// WeekOf is the first day of the cinema's week that a day lies in.
func (c *Cinema) WeekOf(day Day) Day {
	return day.AddDate(0, 0, -int(day.Weekday()-c.FirstWeekday()+7)%7)
}

// FirstWeekday is WeekStart, or its default.
func (p *Policies) FirstWeekday() time.Weekday {
	if p.WeekStart != nil {
		return *p.WeekStart
	}
	return settings.DefaultWeekStart
}

// AssumedMinutes is how long a film of unknown length keeps its screen. Few features are shorter.
const AssumedMinutes = 90

// FilmEnds is when the audience leaves a show with this start and running time.
func (p *Policies) FilmEnds(start time.Time, minutes int) time.Time {
	return start.Add(p.Adverts + time.Duration(minutes)*time.Minute)
}

// Over is when a show is surely over. A film of unknown length is given three and a half hours.
func (p *Policies) Over(start time.Time, minutes int) time.Time {
	return p.FilmEnds(start, cmp.Or(minutes, 210))
}

// ScreenFree is when the next show can start. A film of unknown length is given [AssumedMinutes].
func (p *Policies) ScreenFree(start time.Time, minutes int) time.Time {
	return p.FilmEnds(start, cmp.Or(minutes, AssumedMinutes)).Add(p.Cleaning)
}
