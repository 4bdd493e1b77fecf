package programme

import (
	"cmp"
	"slices"
	"time"
)

// maxClashesPerShow keeps a file with every show at one time from taking quadratic work.
const maxClashesPerShow = 5

// end is when the screen is free again. A show of unknown length takes up the minute in which it starts.
func (s *show) end() time.Time { return s.Start.Add(time.Duration(max(s.Minutes, 1)) * time.Minute) }

// findClashes reports the shows of one cinema that overlap on a screen.
func (d *draft) findClashes(all []*show) {
	live := slices.DeleteFunc(slices.Clone(all), func(s *show) bool { return s.Cancelled })
	slices.SortStableFunc(live, func(a, b *show) int { return cmp.Or(cmp.Compare(a.Screen.ID, b.Screen.ID), byStart(a, b)) })
	for i, first := range live {
		for _, second := range live[i+1 : min(i+1+maxClashesPerShow, len(live))] {
			if second.Screen != first.Screen || !second.Start.Before(first.end()) {
				break
			}
			d.clash(first, second)
		}
	}
}

func (d *draft) clash(first, second *show) {
	// The problem is put on the line that comes first, and names the other.
	here, other := first, second
	if here.row == nil || other.row != nil && other.row.index < here.row.index {
		here, other = other, here
	}
	where := "already stored"
	if other.row != nil {
		where = other.row.source
	}
	d.problems.Add(here.source(), "%s overlaps %q at %s (%s): the earlier one runs until %s",
		describe(&here.ShowRecord), other.Movie.Title, other.Start.Format("15:04"), where, first.end().Format("15:04"))
}
