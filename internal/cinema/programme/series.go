package programme

import (
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

const (
	// maxAdded is the most shows that can be added at once without a file.
	maxAdded = 5000
	// maxRepeatDays is a year, even a leap year.
	maxRepeatDays = 366
)

// Series is a show to add, and perhaps its repeats.
type Series struct {
	Reference string `json:"id,omitempty" doc:"Your own id for a show that does not repeat, unique in its cinema"`
	Screen    string `json:"screen"`
	Movie     string `json:"movie" doc:"The title. A new one adds a movie"`
	Start     string `json:"start" doc:"Local to the cinema, as 2031-01-23 17:30, or RFC 3339"`
	catalog.Details
	catalog.Opening
	Repeat *Repeat `json:"repeat,omitempty"`
	// WrittenPrices and Source are as in [catalog.Screening].
	WrittenPrices map[string]string `json:"-"`
	Source        string            `json:"-"`
}

// Repeat puts a show on at the same time on the clock, from the business day of its start.
type Repeat struct {
	Until string   `json:"until" doc:"The last business day, as 2031-01-30"`
	Days  []string `json:"days,omitempty" doc:"Of mon, tue, wed, thu, fri, sat and sun. Default: every day"`
}

// DayName is a weekday as [Repeat] has it.
func DayName(day time.Weekday) string { return strings.ToLower(day.String()[:3]) }

// days lists the business days of a repeat that begins on first.
func (r *Repeat) days(first catalog.Day) (days []catalog.Day, err error) {
	last, err := time.Parse(time.DateOnly, r.Until)
	switch {
	case err != nil:
		return nil, fault.New(fault.Invalid, "the last day of a repeat must be a date such as 2031-01-30, not %.40q", r.Until)
	case last.Before(first) || last.After(first.AddDate(0, 0, maxRepeatDays)):
		return nil, fault.New(fault.Invalid, "the last day of a repeat must be within a year from its first, %s", first.Format(time.DateOnly))
	}
	for _, name := range r.Days {
		if !slices.Contains([]string{"mon", "tue", "wed", "thu", "fri", "sat", "sun"}, name) {
			return nil, fault.New(fault.Invalid, "%.40q is none of mon, tue, wed, thu, fri, sat and sun", name)
		}
	}
	for day := first; !day.After(last); day = day.AddDate(0, 0, 1) {
		if len(r.Days) == 0 || slices.Contains(r.Days, DayName(day.Weekday())) {
			days = append(days, day)
		}
	}
	if len(days) == 0 {
		return nil, fault.New(fault.Invalid, "none of the chosen weekdays is between %s and %s", first.Format(time.DateOnly), r.Until)
	}
	return days, nil
}

// showList gathers screenings for one cinema.
type showList struct {
	cinema     *catalog.Cinema
	now        time.Time
	screenings []catalog.Screening
	notes      []i18n.Text
	problems   catalog.Problems
}

func (l *showList) addSeries(s Series) error {
	screening := catalog.Screening{
		Reference: s.Reference, City: l.cinema.City, Cinema: l.cinema.Name, Screen: s.Screen, Movie: s.Movie, Start: s.Start,
		Details: s.Details, Opening: s.Opening, WrittenPrices: s.WrittenPrices, Source: s.Source,
	}
	if problems := screening.Check(); len(problems) > 0 {
		l.problems = append(l.problems, problems...)
		return nil
	}
	// Check has seen that it is a time on the clock, or else an instant.
	wall, notWall := time.Parse(walltime.Layout, strings.Replace(s.Start, "T", " ", 1))
	if notWall != nil {
		start, err := walltime.Parse(screening.Start, l.cinema.Zone)
		if err != nil {
			return err
		}
		wall = wallClock(start)
	}
	first := wall.Add(-l.cinema.DayClock()).Truncate(24 * time.Hour)
	switch {
	case first.Before(l.cinema.BusinessDay(l.now)):
		l.problems.Add(s.Source, "%s is over; see that the date is right", i18n.Time(first, "Monday 2 January 2006"))
	case s.Repeat == nil && l.passed(wall):
		l.problems.Add(s.Source, "%s has passed; see that the time is right", i18n.Time(wall, "15:04 on Monday 2 January 2006"))
	case s.Repeat != nil && s.Reference != "":
		l.problems.Add(s.Source, "a show that repeats cannot have an id, since each id is one show's")
	case s.Repeat != nil:
		days, err := s.Repeat.days(first)
		if err != nil {
			l.problems.Add(s.Source, "%v", err)
		}
		for _, day := range days {
			l.addAt(screening, day.Add(wall.Sub(first)))
		}
	case notWall == nil && len(walltime.Instants(wall, l.cinema.Zone)) > 0:
		l.addAt(screening, wall)
	default: // an instant stands as it is, and a time that the clocks skip is refused
		l.screenings = append(l.screenings, screening)
	}
	if len(l.screenings) > maxAdded {
		return fault.New(fault.TooLarge, "that is more than %d shows at once", maxAdded)
	}
	return nil
}

// wallClock is what the clocks show at an instant, in UTC, where every day has 24 hours.
func wallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// passed reports whether a show at a time on the clock would have begun, and be off sale, already.
func (l *showList) passed(wall time.Time) bool {
	return wall.Add(max(0, -l.cinema.SalesClose)).Before(wallClock(l.now.In(l.cinema.Zone)))
}

// addAt adds a screening at a time on the clock, and says what it does where that has passed, or the clocks skip or repeat it.
func (l *showList) addAt(s catalog.Screening, wall time.Time) {
	instants := walltime.Instants(wall, l.cinema.Zone)
	what := i18n.Message("%q at %s", names.Tidy(s.Movie), i18n.Time(wall, "15:04 on Monday 2 January"))
	switch {
	case l.passed(wall):
		l.notes = append(l.notes, i18n.Message("%s is left out, since that time has passed", what))
		return
	case len(instants) == 0:
		l.notes = append(l.notes, i18n.Message("%s is left out: the clocks go forward that night, and skip that time", what))
		return
	case len(instants) == 2:
		l.notes = append(l.notes,
			i18n.Message("%s starts before the clocks go back, at the first of the two times that they show %s", what, wall.Format("15:04")))
	}
	s.Start = walltime.Write(instants[0])
	l.screenings = append(l.screenings, s)
}

// screeningOf is the screening that describes a stored show exactly.
func screeningOf(s *catalogstore.ShowRecord) catalog.Screening {
	return catalog.Screening{
		Reference: s.Reference, City: s.Screen.Cinema.City, Cinema: s.Screen.Cinema.Name, Screen: s.Screen.Name,
		Movie: s.Movie.Title, Start: walltime.Write(s.Start), Details: s.Details, Opening: s.Opening,
	}
}

// input is that of screenings which no file has, and whose messages so name only the sources that they were given.
func (l *showList) input(how *Adding) (*input, error) {
	var noted catalog.Changes
	for _, note := range l.notes {
		noted.Notes = append(noted.Notes, noted.Wordings.Keep(note))
	}
	in, err := prepare(noted)
	if err != nil {
		return nil, err
	}
	in.screenings, in.adding, in.problems = len(l.screenings), how, l.problems
	for i := range l.screenings {
		in.addRow(i, l.screenings[i].Source, &l.screenings[i])
	}
	return in, nil
}
