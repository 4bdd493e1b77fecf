package programme_test

import (
	"errors"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/testkit"
)

// wantShows checks the coming shows, each written as its screen, start and movie.
func (f *fixture) wantShows(want ...string) {
	f.Helper()
	found, err := f.Search.Shows(f.Context(), catalog.Query{})
	f.Must(err)
	var got []string
	for _, s := range found.Items {
		got = append(got, s.Screen+" "+s.StartsAt.Format("01-02 15:04 ")+s.Movie)
	}
	if !slices.Equal(got, want) {
		f.Errorf("the shows are %q, want %q", got, want)
	}
}

func TestATimeBesideADateIsOnThatBusinessDay(t *testing.T) {
	each(t, func(f *fixture) {
		f.apply(venue(rio()))
		const apart = "city,cinema,screen,movie,date,time\nLondon,Rio,1,A,2031-01-24,00:30\nLondon,Rio,1,B,2031-01-24,05:00\nLondon,Rio,1,C,2031-01-24,26:30"
		f.imports(apart)
		testkit.Contains(f, f.imports(apart).String(), "Nothing changed.")
		testkit.Contains(f, f.imports(sixColumns+"\nLondon,Rio,2,D,2031-01-24 00:30,90").String(), "in the night after Thursday 23 January")
		f.wantShows("2 01-24 00:30 D", "1 01-24 05:00 B", "1 01-25 00:30 A", "1 01-25 02:30 C")
		f.refusesFile("city,cinema,screen,movie,date,time\nLondon,Rio,2,D,2031-01-24,00:30", `may be a new time for "D" (Rio, screen 2, 2031-01-24 00:30)`)
	})
}

func TestAPriceWithoutAClassIsForTheOnlyOneThatIsLeft(t *testing.T) {
	each(t, func(f *fixture) {
		f.apply(venue(rio()))
		for _, c := range []struct {
			columns, screen, cells string
			want                   map[string]int64
		}{
			{"Price", "2", "20", map[string]int64{"regular": 2000}},
			{"Ticket price (£)", "2", "21", map[string]int64{"regular": 2100}},
			{"Price GBP,Premium price", "1", "22,30", map[string]int64{"regular": 2200, "premium": 3000}},
			{"Price", "2", "", nil},
		} {
			id := f.imports(sixColumns + "," + c.columns + "\nLondon,Rio," + c.screen + ",Film " + c.screen + ",2031-01-24 18:00,90," + c.cells).ShowIDs[0]
			if got := f.App.Show(id).Prices; !maps.Equal(got, c.want) {
				f.Errorf("%s: got %v", c.columns, got)
			}
		}
		f.refusesFile(sixColumns+",Price\nLondon,Rio,1,A,2031-01-25 18:00,90,20", "1.csv:2", "price_premium, price_regular")
		f.refusesFile(sixColumns+",Price ($)\nLondon,Rio,2,A,2031-01-25 18:00,90,20", `"20 $" is not an amount in GBP`)
	})
}

func TestAFilmOfUnknownLengthKeepsItsScreenForAnHourAndAHalf(t *testing.T) {
	each(t, func(f *fixture) {
		untimed := at("1", "01-23 18:00", "Untimed")
		untimed.Minutes = 0
		f.refuse(venue(rio(), untimed, at("1", "01-23 18:05", "Next")), "runs until 19:30, if it takes 90 minutes; give its running time")
		f.apply(venue(rio(), untimed, at("1", "01-23 19:30", "Next")))
	})
}

func TestAShowWhoseTimeHasPassedTodayIsNotAdded(t *testing.T) {
	each(t, func(f *fixture) {
		f.apply(venue(rio()))
		f.Clock.Set(time.Date(2031, 1, 23, 15, 0, 0, 0, time.UTC))
		series := programme.Series{Screen: "1", Movie: "A", Start: "2031-01-23 14:00", Details: catalog.Details{Minutes: 90}}
		if _, err := f.AddShows(f.Context(), f.onlyCinema().ID, programme.Adding{}, series); err == nil {
			f.Fatal("a show was added in the past")
		} else {
			testkit.Contains(f, err.Error(), "14:00 on Thursday 23 January 2031 has passed")
		}
		series.Repeat = &programme.Repeat{Until: "2031-01-24"}
		added, err := f.AddShows(f.Context(), f.onlyCinema().ID, programme.Adding{}, series)
		f.Must(err)
		testkit.Contains(f, added.String(), "Shows:   1 added", "is left out, since that time has passed")
	})
}

func TestClashesAreCountedOnlySoFar(t *testing.T) {
	each(t, func(f *fixture) {
		_, err := f.Apply(f.Context(), venue(rio(), slices.Repeat([]catalog.Screening{at("1", "01-23 18:00", "A")}, 3000)...), true)
		if problems, _ := errors.AsType[catalog.Problems](err); len(problems) != 10_000 {
			f.Errorf("there are %d problems", len(problems))
		}
	})
}
