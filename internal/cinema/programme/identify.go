package programme

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// slot is what a show without a reference is known by.
type slot struct {
	screen *ScreenRecord
	start  int64
}

func slotOf(s *catalogstore.ShowRecord) slot { return slot{s.Screen, s.Start.Unix()} }

func (s *show) slot() slot { return slotOf(&s.ShowRecord) }

// exportPrefix begins the id that an export gives to a show without a reference. It also keeps a spreadsheet from reading a number.
const exportPrefix = "usher:"

// exportedID returns the show that such an id stands for, and zero for any other.
func exportedID(reference string) (id catalog.ID) {
	if text, ok := strings.CutPrefix(reference, exportPrefix); ok {
		id, _ = catalog.ParseID(text)
	}
	return id
}

// identify returns, for each wanted show, the stored show that it is, or nil.
func identify(wanted, stored []*show, now time.Time) []*show {
	byReference, byID := map[string]*show{}, make(map[catalog.ID]*show, len(stored))
	for _, s := range stored {
		byID[s.ID] = s
		if s.Reference != "" {
			byReference[s.Reference] = s
		}
	}
	matches, claimed := make([]*show, len(wanted)), map[*show]bool{}
	for i, want := range wanted {
		matches[i] = byReference[want.Reference]
		claimed[matches[i]] = true
	}
	// An export's id of a show that is gone, or of another cinema's, counts as none.
	// So does that of one which has begun: whoever shifts last week's dates means new shows.
	for i, want := range wanted {
		if s := byID[want.exported]; s != nil && !claimed[s] && s.Start.After(now) {
			matches[i], claimed[s] = s, true
		}
	}

	// A slot has one live show at most, and perhaps cancelled ones, which give way to it.
	bySlot := make(map[slot][]*show, len(stored))
	for _, cancelled := range []bool{false, true} {
		for _, s := range stored {
			if s.Cancelled == cancelled && !claimed[s] {
				bySlot[s.slot()] = append(bySlot[s.slot()], s)
			}
		}
	}
	for i, want := range wanted {
		for _, s := range bySlot[want.slot()] {
			if matches[i] == nil && !claimed[s] && want.canBe(s) {
				matches[i], claimed[s] = s, true
			}
		}
	}
	return matches
}

// canBe reports whether a wanted show may be the stored show that is in its slot.
func (s *show) canBe(stored *show) bool {
	if stored.Cancelled {
		// Another film, or an id of its own, makes it a replacement.
		return s.Reference == "" && s.Movie.ID == stored.Movie.ID
	}
	return s.Reference == "" || stored.Reference == ""
}

// matchKey is what a new show and a stored one of the same movie have in common.
type matchKey struct {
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
	for _, like := range matchRules(wanted, matches) {
		lacking := map[matchKey][]*show{}
		for _, s := range stored {
			if common, ok := like(s); ok && !claimed[s] && d.coming(s) {
				key := matchKey{s.Movie.ID, common}
				lacking[key] = append(lacking[key], s)
			}
		}
		for i, want := range wanted {
			common, ok := like(want)
			key := matchKey{want.Movie.ID, common}
			if !ok || matches[i] != nil || want.Reference != "" || len(lacking[key]) == 0 || !d.coming(want) {
				continue
			}
			nearest := slices.MinFunc(lacking[key], func(a, b *show) int {
				return cmp.Compare(a.Start.Sub(want.Start).Abs(), b.Start.Sub(want.Start).Abs())
			})
			matches[i], claimed[nearest] = nearest, true
			lacking[key] = slices.DeleteFunc(lacking[key], func(s *show) bool { return s == nearest })
			if d.changedTimes == catalog.AskAboutTimes {
				d.problems = append(d.problems, catalog.NewProblem(want.source(), catalog.ChangedTimeField,
					"%s in screen %s may be a new time for %s, which is not in this import",
					i18n.Time(want.Start, "Mon 2 Jan 15:04"), want.Screen.Name, describe(nearest.was)))
			}
		}
	}
}

// matchRule says what a show must have in common with another of its movie to be taken for it, if it can be at all.
type matchRule func(*show) (common slot, can bool)

// matchRules lists the ways in which a row may be a stored show, the likeliest first.
func matchRules(wanted, matches []*show) []matchRule {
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
	return []matchRule{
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
			d.note("%s: that screen and day also have %s, which is not in this import and stays on sale; "+
				"if it has been replaced, delete or cancel it in the office",
				near.source(), describe(&s.ShowRecord))
		}
	}
}
