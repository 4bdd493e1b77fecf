package schedule

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
)

// panel is some rows of the timeline under one heading: a day's screens, or a screen's days.
type panel struct {
	Title     string
	Today     bool
	Rows      []row
	Cancelled []link
}

// row is one screen during one business day.
type row struct {
	Label string
	// Add leads to the form for a show here, unless the day is over.
	Add   link
	Ticks []tick
	// Axis is set if the ticks differ from those of the row above, as on a night when the clocks change.
	Axis    bool
	Height  int
	Blocks  []block
	Clashes []span
}

type tick struct{ X, Label string }

// span is a stretch of a row, in percent of its width.
type span struct{ X, Width string }

// timeline draws a timetable's days to one scale.
type timeline struct {
	language *i18n.Language
	cinema   *catalog.Cinema
	days     []catalog.Day
	// today is zero in a preview, which offers no place to add a show.
	today   catalog.Day
	screens map[catalog.ID][]*programme.Entry
	// from and until are the ends of every row, in whole hours after its day's origin.
	from, until time.Duration
}

func newTimeline(l *i18n.Language, cinema *catalog.Cinema, entries []*programme.Entry, days []catalog.Day) *timeline {
	const narrowest, latestEnd = 8 * time.Hour, 27 * time.Hour
	t := &timeline{language: l, cinema: cinema, days: days, screens: map[catalog.ID][]*programme.Entry{}, from: latestEnd}
	for _, e := range entries {
		t.screens[e.Screen.ID] = append(t.screens[e.Screen.ID], e)
		if day := cinema.BusinessDay(e.Start); !e.Cancelled && slices.ContainsFunc(days, day.Equal) {
			t.from, t.until = min(t.from, e.Start.Sub(t.origin(day))), max(t.until, e.ScreenFree().Sub(t.origin(day)))
		}
	}
	if t.until == 0 {
		t.from, t.until = 7*time.Hour, 19*time.Hour
	}
	t.from, t.until = t.from.Truncate(time.Hour), min(latestEnd, (t.until+time.Hour-1).Truncate(time.Hour))
	t.from = max(0, min(t.from, t.until-narrowest))
	t.until = max(t.until, t.from+narrowest)
	return t
}

// origin is the full hour at or before which a business day begins.
func (t *timeline) origin(day catalog.Day) time.Time {
	return t.cinema.DayBegins(day).Add(-t.cinema.DayClock() % time.Hour)
}

// byDay has a panel for each day, with a row for each screen.
func (t *timeline) byDay(screens []*programme.ScreenRecord) (panels []panel) {
	for _, day := range t.days {
		p := panel{Title: t.language.Time(day, "Monday 2 January"), Today: day.Equal(t.today)}
		for _, screen := range screens {
			t.addRow(&p, display.Screen(screen.Name).In(t.language), screen, day)
		}
		panels = append(panels, p)
	}
	return panels
}

// byScreen has a panel for each screen, with a row for each day.
func (t *timeline) byScreen(screens ...*programme.ScreenRecord) (panels []panel) {
	for _, screen := range screens {
		p := panel{Title: display.Screen(screen.Name).In(t.language)}
		for _, day := range t.days {
			t.addRow(&p, t.language.Time(day, "Mon 2 Jan"), screen, day)
		}
		panels = append(panels, p)
	}
	return panels
}

func (t *timeline) addRow(p *panel, label string, screen *programme.ScreenRecord, day catalog.Day) {
	r, scale := row{Label: label, Height: laneHeight}, scale{t.origin(day).Add(t.from), t.origin(day).Add(t.until)}
	if !t.today.IsZero() && !day.Before(t.today) {
		r.Add.Text = t.language.T("Add a show in %s on %s", display.Screen(screen.Name), t.language.Time(day, "Monday 2 January"))
		r.Add.URL = programmePath(t.cinema) + "/add?" + url.Values{"day": {day.Format(time.DateOnly)}, "screen": {screen.Name}}.Encode()
	}
	for at := scale.from; at.Before(scale.until); at = at.Add(time.Hour) {
		r.Ticks = append(r.Ticks, tick{scale.span(at, at).X, strings.Replace(display.Clock(t.cinema, at).In(t.language), ":00 ", " ", 1)})
	}
	r.Axis = len(p.Rows) == 0 || !slices.Equal(r.Ticks, p.Rows[len(p.Rows)-1].Ticks)
	var lanes lanes
	for _, e := range t.screens[screen.ID] {
		switch own := t.cinema.BusinessDay(e.Start).Equal(day); {
		case e.Cancelled && own:
			name := i18n.Commas([]i18n.Text{i18n.Raw(e.Movie.Title), display.ShortWhen(t.cinema, e.Start)}).In(t.language)
			p.Cancelled = append(p.Cancelled, link{Text: name, URL: office.ShowPath(e.ID)})
		case !e.Cancelled && (own || e.Start.Before(scale.from) && e.ScreenFree().After(scale.from)):
			t.addBlock(&r, scale, e, lanes.take(e.Start, e.ScreenFree().Add(-t.cinema.Cleaning)))
		}
	}
	p.Rows = append(p.Rows, r)
}

// scale is the time that a row's width stands for.
type scale struct{ from, until time.Time }

// span cuts off what lies beyond the row.
func (s scale) span(from, until time.Time) span {
	percent := func(at time.Time) float64 {
		return min(100, max(0, 100*float64(at.Sub(s.from))/float64(s.until.Sub(s.from))))
	}
	return span{fmt.Sprintf("%.2f%%", percent(from)), fmt.Sprintf("%.2f%%", percent(until)-percent(from))}
}

// lanes has the end of the last film in each lane of a row, so that no show hides another.
type lanes []time.Time

func (l *lanes) take(from, until time.Time) int {
	lane := slices.IndexFunc(*l, func(end time.Time) bool { return !end.After(from) })
	if lane < 0 {
		lane, *l = len(*l), append(*l, until)
	}
	(*l)[lane] = until
	return lane
}

const (
	// laneHeight is in pixels, and leaves room for the parts of a block as parts.html draws them.
	laneHeight = 60
	// tints is the number of colours that schedule.css has for films.
	tints = 8
)

// block is a show as it is drawn.
type block struct {
	Y                                      int
	Whole, Adverts, Film, Cleaning, Filled span
	Class, URL, Title, Start, Share, About string
}

func (t *timeline) addBlock(r *row, s scale, e *programme.Entry, lane int) {
	until := e.ScreenFree()
	filmStarts, filmEnds := t.cinema.FilmEnds(e.Start, 0), until.Add(-t.cinema.Cleaning)
	b := block{
		Y: lane * laneHeight, Whole: s.span(e.Start, until),
		Adverts: s.span(e.Start, filmStarts), Film: s.span(filmStarts, filmEnds), Cleaning: s.span(filmEnds, until),
		Filled: s.span(e.Start, e.Start.Add(filmEnds.Sub(e.Start)/time.Duration(e.Plan.Capacity)*time.Duration(e.Booked))),
		Class:  fmt.Sprintf("tint-%d", e.Movie.ID%tints), Title: e.Movie.Title, Start: display.Clock(t.cinema, e.Start).In(t.language),
	}
	about := []string{e.Movie.Title, i18n.Commas([]i18n.Text{display.Screen(e.Screen.Name), display.ShortWhen(t.cinema, e.Start)}).In(t.language)}
	if e.Minutes == 0 {
		b.Class, about = b.Class+" untimed", append(about, t.language.T("Its length is not known"))
	} else {
		about = append(about, t.language.T("Ends at %s", display.Clock(t.cinema, filmEnds)))
	}
	switch preview := t.today.IsZero(); {
	case e.Proposed:
		b.Class += " proposed"
	case preview:
		b.Class += " stored"
	default:
		b.Share = fmt.Sprintf("%d%%", share(e.Booked, e.Plan.Capacity))
		about = append(about, t.language.N(e.Plan.Capacity, "%d of %d seat booked", "%d of %d seats booked", e.Booked, e.Plan.Capacity))
	}
	if !e.New {
		b.URL = office.ShowPath(e.ID)
	}
	for _, other := range e.Clashes {
		about = append(about, t.language.T("Clashes with %s at %s", other.Movie.Title, display.Clock(t.cinema, other.Start)))
		if !other.Start.After(e.Start) {
			r.Clashes = append(r.Clashes, s.span(e.Start, slices.MinFunc([]time.Time{e.ScreenFree(), other.ScreenFree()}, time.Time.Compare)))
		}
	}
	r.Clashes = slices.Compact(r.Clashes) // two shows that start together both draw theirs
	if len(e.Clashes) > 0 {
		b.Class += " clashing"
	}
	b.About = strings.Join(about, ". ") + "."
	r.Blocks, r.Height = append(r.Blocks, b), max(r.Height, b.Y+laneHeight)
}

// share is in percent. Only nothing is 0, and only everything 100.
func share(part, whole int) int {
	if part == 0 {
		return 0
	}
	return max(1, 100*part/whole)
}

// preview draws the days on which a proposed show has a clash, or if none has, its first days.
func preview(c *office.Call, p programme.Timetable) []panel {
	const mostDays = 7
	proposed := slices.DeleteFunc(slices.Clone(p.Entries), func(e *programme.Entry) bool { return !e.Proposed })
	if clashing := slices.DeleteFunc(slices.Clone(proposed), func(e *programme.Entry) bool { return len(e.Clashes) == 0 }); len(clashing) > 0 {
		proposed = clashing
	}
	var days []catalog.Day
	used := map[catalog.ID]bool{}
	for _, e := range proposed {
		if day := c.Cinema.BusinessDay(e.Start); len(days) < mostDays && !slices.ContainsFunc(days, day.Equal) {
			days = append(days, day)
		}
		used[e.Screen.ID] = true
	}
	var screens []*programme.ScreenRecord
	for _, screen := range p.Screens {
		if used[screen.ID] {
			screens = append(screens, screen)
		}
	}
	return newTimeline(c.Language, c.Cinema, onScreens(p.Entries, screens), days).byScreen(screens...)
}

func onScreens(entries []*programme.Entry, screens []*programme.ScreenRecord) []*programme.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e *programme.Entry) bool { return !slices.Contains(screens, e.Screen) })
}
