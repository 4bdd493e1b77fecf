package importer

import (
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

// A time without AM or PM is not taken for one before the cinemas open, or for the night unless a late show precedes it.
const (
	dawn     = 5 * time.Hour
	opening  = 8 * time.Hour
	lateShow = 20 * time.Hour
)

// clockStyle is what the times of a sheet show about the clock that its author counts by.
type clockStyle struct{ twelve, twentyFour, afternoon bool }

func (h *clockStyle) observe(c clock) {
	h.twelve = h.twelve || c.form == twelveHour || c.form == bare && c.at < 10*time.Hour
	h.twentyFour = h.twentyFour || c.form == twentyFourHour
	h.afternoon = h.afternoon || c.at >= noon+time.Hour
}

// resolveAMPM puts the times of one film on one screen and day into their half of the day, and reports which it is sure of.
// A listing gives them in rising order, so "10:30, 1:00, 7:00, 9:45" can be read in one way only.
func (h clockStyle) resolveAMPM(run []clock) (sure []bool) {
	if slices.ContainsFunc(run, func(c clock) bool { return c.form == twelveHour }) {
		h.twentyFour = false
	}
	readings, open := make([][]time.Duration, len(run)), make([]bool, len(run))
	for i, c := range run {
		readings[i], open[i] = h.readings(run, i)
		if !open[i] {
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
func (h clockStyle) readings(run []clock, i int) (could []time.Duration, open bool) {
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

// ambiguityError is the error for a time that could be in either half of the day.
func (c clock) ambiguityError() error {
	remedy := i18n.Message("add am or pm, or use the 24-hour clock throughout")
	if c.stored {
		remedy = i18n.Message("type it again with pm, or with am after an apostrophe")
	}
	return i18n.Errorf("%q could be %s or %s; %s", c.written, walltime.Clock(c.at%noon), walltime.Clock(c.at%noon+noon), remedy)
}

// showtime is a start as its row has it, before the rest of the sheet has said what it means.
type showtime struct {
	day time.Time
	clock
	// apart is as in [moment].
	apart bool
}

// resolveTimes gives the sheet's screenings their starts, and drops those whose times stay in doubt.
func (s *sheetReader) resolveTimes() {
	own := s.screenings[len(s.screenings)-len(s.showtimes):]
	moved, firstMoved := 0, len(own)
	for _, run := range s.runs(own) {
		clocks := make([]clock, len(run))
		for i, at := range run {
			clocks[i] = s.showtimes[at].clock
		}
		for i, sure := range s.style.resolveAMPM(clocks) {
			screening, written := &own[run[i]], s.showtimes[run[i]]
			if !sure {
				s.problems.Add(screening.Source, "start %v", written.ambiguityError())
				screening.Start = ""
				continue
			}
			if clocks[i].at == written.at+noon {
				moved, firstMoved = moved+1, min(firstMoved, run[i])
			}
			screening.Start = clocks[i].on(written.day)
			screening.OnBusinessDay = written.apart && written.offset == "" && clocks[i].at < noon // no day begins later
		}
	}
	if moved > 0 {
		s.note("%s: %q is taken to be pm, as are the other times that only make sense so",
			own[firstMoved].Source, s.showtimes[firstMoved].written)
	}
	s.screenings = slices.DeleteFunc(s.screenings, func(s catalog.Screening) bool { return s.Start == "" })
}

// runs groups the indexes of the screenings by their film, screen and day.
func (s *sheetReader) runs(own []catalog.Screening) (runs [][]int) {
	type run struct {
		city, cinema, screen, movie string
		day                         int64
	}
	places := map[run]int{}
	for i, screening := range own {
		key := run{screening.City, screening.Cinema, screening.Screen, screening.Movie, s.showtimes[i].day.Unix()}
		place, known := places[key]
		if !known {
			place = len(runs)
			places[key], runs = place, append(runs, nil)
		}
		runs[place] = append(runs[place], i)
	}
	return runs
}
