package programme

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/usher-cinema/usher/catalog"
)

// likeness is what a new show and a stored one of the same movie have in common.
type likeness struct {
	movie catalog.ID
	slot
}

// screenDay is a show's screen with its business day.
func (s *show) screenDay() slot { return slot{s.Screen, s.site.cinema.BusinessDay(s.Start).Unix()} }

// afterMidnight reports whether a show counts for the day before its date.
func (s *show) afterMidnight() bool { return s.site.cinema.BusinessDay(s.Start).Day() != s.Start.Day() }

// matchChangedTimes adds to matches, as [identify] returns them, the stored shows that rows without an id seem to move.
// Unless the operator has said that they do, each is a problem.
func (d *draft) matchChangedTimes(wanted, stored, matches []*show) {
	claimed := map[*show]bool{}
	for _, match := range matches {
		claimed[match] = true
	}
	for _, like := range resemblances(wanted, matches) {
		lacking := map[likeness][]*show{}
		for _, s := range stored {
			if common, ok := like(s); ok && !claimed[s] && d.coming(s) {
				key := likeness{s.Movie.ID, common}
				lacking[key] = append(lacking[key], s)
			}
		}
		for i, want := range wanted {
			common, ok := like(want)
			key := likeness{want.Movie.ID, common}
			if !ok || matches[i] != nil || want.Reference != "" || len(lacking[key]) == 0 || !d.coming(want) {
				continue
			}
			nearest := slices.MinFunc(lacking[key], func(a, b *show) int {
				return cmp.Compare(a.Start.Sub(want.Start).Abs(), b.Start.Sub(want.Start).Abs())
			})
			matches[i], claimed[nearest] = nearest, true
			lacking[key] = slices.DeleteFunc(lacking[key], func(s *show) bool { return s == nearest })
			if d.changedTimes == catalog.AskAboutTimes {
				d.problems = append(d.problems, catalog.Problem{Source: want.source(), Field: catalog.ChangedTimeField, Message: fmt.Sprintf(
					"%s in screen %s may be a new time for %s, which is not in this import",
					want.Start.Format("Mon 2 Jan 15:04"), want.Screen.Name, describe(nearest.was))})
			}
		}
	}
}

// resemblance says what a show must have in common with another of its movie to be taken for it, if it can be at all.
type resemblance func(*show) (common slot, can bool)

// resemblances lists the ways in which a row may be a stored show, the likeliest first.
func resemblances(wanted, matches []*show) []resemblance {
	// A day is restated if the input has some of its stored shows, and so is likely a new version of its programme.
	restated := map[int64]bool{}
	// A row for the night after its date may have been meant for the night before. These are both readings.
	nights := map[slot]bool{}
	for i, want := range wanted {
		if matches[i] != nil {
			restated[matches[i].screenDay().start] = true
		}
		if want.row.OnBusinessDay && want.afterMidnight() {
			nights[want.slot()], nights[slot{want.Screen, want.Start.AddDate(0, 0, -1).Unix()}] = true, true
		}
	}
	return []resemblance{
		func(s *show) (slot, bool) { return s.screenDay(), true },
		func(s *show) (slot, bool) { return slot{start: s.Start.Unix()}, true },
		func(s *show) (slot, bool) { return slot{screen: s.Screen}, nights[s.slot()] },
		func(s *show) (slot, bool) { return slot{}, restated[s.screenDay().start] },
	}
}

// noteReplaced names the coming shows that the input lacks, although it has their movie, and their screen on their day.
func (d *draft) noteReplaced(wanted, stored []*show) {
	if len(stored) == 0 {
		return
	}
	covered, movies := map[slot]*show{}, map[catalog.ID]bool{}
	for _, want := range slices.Backward(wanted) {
		covered[want.screenDay()], movies[want.Movie.ID] = want, true
	}
	for _, s := range stored {
		if s.row != nil || !movies[s.Movie.ID] || !d.coming(s) {
			continue
		}
		if near := covered[s.screenDay()]; near != nil {
			d.note("%s: that screen and day also have %s, which is not in this import and stays on sale; if it has been replaced, delete or cancel it in the office",
				near.source(), describe(&s.ShowRecord))
		}
	}
}
