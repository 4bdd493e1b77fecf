package schedule

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/web/office"
)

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
		Class:  fmt.Sprintf("tint-%d", e.Movie.ID%tints), Title: e.Movie.Title, Start: display.Clock(t.cinema, e.Start),
	}
	about := []string{e.Movie.Title, display.Screen(e.Screen.Name) + ", " + display.ShortWhen(t.cinema, e.Start)}
	if e.Minutes == 0 {
		b.Class, about = b.Class+" untimed", append(about, "Its length is not known")
	} else {
		about = append(about, "Ends at "+display.Clock(t.cinema, filmEnds))
	}
	switch preview := t.today.IsZero(); {
	case e.Proposed:
		b.Class += " proposed"
	case preview:
		b.Class += " stored"
	default:
		b.Share = fmt.Sprintf("%d%%", share(e.Booked, e.Plan.Capacity))
		about = append(about, fmt.Sprintf("%d of %d seats booked", e.Booked, e.Plan.Capacity))
	}
	if !e.New {
		b.URL = office.ShowPath(e.ID)
	}
	for _, other := range e.Clashes {
		about = append(about, "Clashes with "+other.Movie.Title+" at "+display.Clock(t.cinema, other.Start))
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
func preview(cinema *catalog.Cinema, p programme.Timetable) []panel {
	const mostDays = 7
	proposed := slices.DeleteFunc(slices.Clone(p.Entries), func(e *programme.Entry) bool { return !e.Proposed })
	if clashing := slices.DeleteFunc(slices.Clone(proposed), func(e *programme.Entry) bool { return len(e.Clashes) == 0 }); len(clashing) > 0 {
		proposed = clashing
	}
	var days []catalog.Day
	used := map[catalog.ID]bool{}
	for _, e := range proposed {
		if day := cinema.BusinessDay(e.Start); len(days) < mostDays && !slices.ContainsFunc(days, day.Equal) {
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
	return newTimeline(cinema, onScreens(p.Entries, screens), days).byScreen(screens...)
}

func onScreens(entries []*programme.Entry, screens []*programme.ScreenRecord) []*programme.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e *programme.Entry) bool { return !slices.Contains(screens, e.Screen) })
}
