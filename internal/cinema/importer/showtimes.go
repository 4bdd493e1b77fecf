package importer

import (
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
)

// showtime is a start as its row has it, before the rest of the sheet has said what it means.
type showtime struct {
	day time.Time
	clock
	// apart is as in [moment].
	apart bool
}

// settleTimes gives the sheet's screenings their starts, and drops those whose times stay in doubt.
func (s *sheetReader) settleTimes() {
	own := s.screenings[len(s.screenings)-len(s.showtimes):]
	moved, firstMoved := 0, len(own)
	for _, run := range s.runs(own) {
		clocks := make([]clock, len(run))
		for i, at := range run {
			clocks[i] = s.showtimes[at].clock
		}
		for i, sure := range s.habits.settle(clocks) {
			screening, written := &own[run[i]], s.showtimes[run[i]]
			if !sure {
				s.problems.Add(screening.Source, "start %v", written.doubt())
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
		s.note("%s: %q is taken to be pm, as are the other times that only make sense so", own[firstMoved].Source, s.showtimes[firstMoved].written)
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
			place, places[key], runs = len(runs), len(runs), append(runs, nil)
		}
		runs[place] = append(runs[place], i)
	}
	return runs
}
