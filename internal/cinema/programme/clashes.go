package programme

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// ClashField is the Field of a [catalog.Problem] that is a clash.
const ClashField = "clash"

// maxClashesPerShow keeps a file with every show at one time from taking quadratic work.
const maxClashesPerShow = 5

// longestUse is the longest that one show can keep a screen of the cinema.
func longestUse(c *catalogstore.CinemaRecord) time.Duration {
	return catalog.MaxMinutes*time.Minute + c.Adverts + c.Cleaning
}

// screenFree is when a show's adverts, film and cleaning are over.
func screenFree(s *catalogstore.ShowRecord) time.Time {
	return s.Screen.Cinema.ScreenFree(s.Start, s.Minutes)
}

// overlap is how far the later of two shows would have to move for them not to share a screen.
func overlap(a, b *catalogstore.ShowRecord) time.Duration {
	if b.Start.Before(a.Start) {
		a, b = b, a
	}
	if a.Screen != b.Screen {
		return 0
	}
	return max(0, screenFree(a).Sub(b.Start))
}

// clash is two shows that need one screen at once. The first starts no later than the second.
type clash struct{ first, second *show }

// standing reports whether the clash was there before the changes, as after the cleaning time has been
// lengthened: both are stored, and the changes bring them no closer.
func (c clash) standing() bool {
	return c.first.was != nil && c.second.was != nil && overlap(&c.first.ShowRecord, &c.second.ShowRecord) <= overlap(c.first.was, c.second.was)
}

// clashes finds the clashes among the shows of one cinema, screen by screen in the order of time.
func clashes(all []*show) iter.Seq[clash] {
	live := slices.DeleteFunc(slices.Clone(all), func(s *show) bool { return s.Cancelled })
	slices.SortStableFunc(live, func(a, b *show) int { return cmp.Or(cmp.Compare(a.Screen.ID, b.Screen.ID), byStart(a, b)) })
	return func(yield func(clash) bool) {
		for i, first := range live {
			made := 0
			for _, second := range live[i+1:] {
				if made == maxClashesPerShow || overlap(&first.ShowRecord, &second.ShowRecord) == 0 {
					break
				}
				c := clash{first, second}
				if !c.standing() {
					made++
				}
				if !yield(c) {
					return
				}
			}
		}
	}
}

// findClashes refuses the clashes that the changes make among the shows of one cinema, and notes those that stand.
func (d *draft) findClashes(all []*show) {
	var standing []clash
	for c := range clashes(all) {
		switch {
		case d.problems.Full():
			return
		case !c.standing():
			d.refuseClash(c)
		case c.second.Start.After(d.now) && (c.first.site.revised || c.first.row != nil || c.second.row != nil):
			standing = append(standing, c)
		}
	}
	if len(standing) > 0 {
		d.note("there is too little time for adverts and cleaning before %s, the first being %s",
			countShows(len(standing)), describe(&standing[0].second.ShowRecord))
	}
}

func (d *draft) refuseClash(c clash) {
	// The problem is put on the line that comes first, and names the other.
	here, other := c.first, c.second
	if here.row == nil || other.row != nil && other.row.index < here.row.index {
		here, other = other, here
	}
	where := i18n.Message("already stored")
	switch {
	case other.row != nil && other.row.source != "":
		where = i18n.Raw(other.row.source)
	case other.row != nil:
		where = i18n.Message("also new")
	case other.Reference != "":
		where = i18n.Message("already stored with the id %q", other.Reference)
	}
	until := i18n.Raw(screenFree(&c.first.ShowRecord).Format("15:04"))
	if cinema := c.first.Screen.Cinema; cinema.Adverts+cinema.Cleaning > 0 {
		until = i18n.Message("%s, with adverts and cleaning", until)
	}
	if c.first.Minutes == 0 {
		until = i18n.Message("%s, if it takes %d minutes; give its running time if it is shorter", until, catalog.AssumedMinutes)
	}
	d.problems = append(d.problems, catalog.NewProblem(here.source(), ClashField,
		"%s overlaps %q at %s (%s): the earlier one runs until %s",
		describe(&here.ShowRecord), other.Movie.Title, other.Start.Format("15:04"), where, until))
}
