package importer

import (
	"fmt"
	"slices"
	"time"
)

// A time without AM or PM is not taken for one before the cinemas open, or for the night unless a late show precedes it.
const (
	dawn     = 5 * time.Hour
	opening  = 8 * time.Hour
	lateShow = 20 * time.Hour
)

// clockHabits is what the times of a sheet show about the clock that its author counts by.
type clockHabits struct{ twelve, twentyFour, afternoon bool }

func (h *clockHabits) observe(c clock) {
	h.twelve = h.twelve || c.form == twelveHour || c.form == bare && c.at < 10*time.Hour
	h.twentyFour = h.twentyFour || c.form == twentyFourHour
	h.afternoon = h.afternoon || c.at >= noon+time.Hour
}

// settle puts the times of one film on one screen and day into their half of the day, and reports which it is sure of.
// A listing gives them in rising order, so "10:30, 1:00, 7:00, 9:45" can be read in one way only.
func (h clockHabits) settle(run []clock) (sure []bool) {
	if slices.ContainsFunc(run, func(c clock) bool { return c.form == twelveHour }) {
		h.twentyFour = false
	}
	readings, open := make([][]time.Duration, len(run)), make([]bool, len(run))
	for i, c := range run {
		if readings[i], open[i] = h.readings(run, i); !open[i] {
			readings[i] = []time.Duration{inOrderOfDay(c.at)}
		}
	}
	earliest, latest := risingBounds(readings)
	sure = make([]bool, len(run))
	for i := range run {
		sure[i] = !open[i] || earliest != nil && earliest[i] == latest[i]
		if open[i] && sure[i] {
			run[i].at = earliest[i]
		}
	}
	return sure
}

// readings lists, in rising order, what a time of a run could mean, if that is open.
func (h clockHabits) readings(run []clock, i int) (could []time.Duration, open bool) {
	c, before := run[i], time.Duration(0)
	if i > 0 {
		before = run[i-1].at
	}
	switch {
	case c.stored && c.form != bare && !h.afternoon && c.at >= time.Hour && c.at < opening:
		// A spreadsheet shows a typed 2:45 as 02:45 or as 2:45 AM, so only a show that follows at noon proves the morning.
		return nil, !slices.ContainsFunc(run[i:], func(later clock) bool { return later.at >= noon })
	case c.form == padded && !h.twelve && !h.twentyFour:
		// A spreadsheet pads what is typed, and so makes "12:30, 02:45, 05:10" of an afternoon.
		return nil, c.at < opening && before >= 10*time.Hour || c.at < dawn && len(run) > 2
	case c.form != bare, !h.twelve, h.twentyFour && (c.stored || c.at >= 10*time.Hour):
		return nil, false
	}
	if c.at >= opening {
		could = append(could, c.at)
	}
	if c.at < noon && !h.twentyFour {
		could = append(could, c.at+noon)
	}
	if c.at < dawn && before >= lateShow {
		could = append(could, c.at+midnight)
	}
	return could, true
}

// inOrderOfDay puts the small hours after the evening.
func inOrderOfDay(at time.Duration) time.Duration {
	if at < dawn {
		return at + midnight
	}
	return at
}

// risingBounds returns the earliest and the latest way to pick one of each list in rising order, or nil if there is none.
func risingBounds(lists [][]time.Duration) (earliest, latest []time.Duration) {
	var bound time.Duration
	for _, list := range lists {
		i, _ := slices.BinarySearch(list, bound)
		if i == len(list) {
			return nil, nil
		}
		bound, earliest = list[i], append(earliest, list[i])
	}
	bound, latest = 2*midnight, make([]time.Duration, len(lists))
	for at, list := range slices.Backward(lists) {
		i, _ := slices.BinarySearch(list, bound+1)
		bound, latest[at] = list[i-1], list[i-1]
	}
	return earliest, latest
}

// doubt is the error for a time that could be in either half of the day.
func (c clock) doubt() error {
	write := func(at time.Duration) string { return time.Time{}.Add(at).Format("15:04") }
	remedy := "add am or pm, or use the 24-hour clock throughout"
	if c.stored {
		remedy = "type it again with pm, or with am after an apostrophe"
	}
	return fmt.Errorf("%q could be %s or %s; %s", c.written, write(c.at%noon), write(c.at%noon+noon), remedy)
}
