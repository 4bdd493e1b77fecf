package programme_test

import (
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/testkit"
)

func rioWith(adverts, cleaning time.Duration) catalog.Venue {
	v := rio()
	v.Adverts, v.Cleaning = adverts*time.Minute, cleaning*time.Minute
	return v
}

func TestClashesCountAdvertsAndCleaningButStandingOnesStopNothing(t *testing.T) {
	each(t, func(f *fixture) {
		first, next := at("1", "01-23 18:00", "First"), withID("n", at("1", "01-23 20:00", "Next"))
		f.refuse(venue(rioWith(20, 11), first, next), "runs until 20:01, with adverts and cleaning")
		f.apply(venue(rioWith(20, 10), first, next))

		testkit.Contains(f, f.apply(venue(rioWith(20, 30))).String(), `too little time for adverts and cleaning before 1 show, the first being "Next"`)
		testkit.Contains(f, f.apply(shows(first, next)).String(), "Nothing changed.")
		first.Rating = "15"
		f.apply(shows(first, at("1", "01-23 15:40", "Earlier")))

		first.Minutes++
		f.refuse(shows(first), `overlaps "Next"`)
		f.refuse(shows(withID("n", at("1", "01-23 19:59", "Next"))), `overlaps "First"`)
		f.apply(shows(withID("n", at("1", "01-23 20:10", "Next")))) // better, although not enough

		marathon := at("2", "02-01 10:00", "Marathon")
		marathon.Minutes = catalog.MaxMinutes
		f.apply(shows(marathon))
		f.refuse(shows(at("2", "02-03 10:45", "After")), `overlaps "Marathon"`)
	})
}

func TestNamesMatchAsPeopleAndSpreadsheetsWriteThem(t *testing.T) {
	each(t, func(f *fixture) {
		f.apply(venue(rio(), at("1", "01-23 18:00", "Bill's Day - Part 2"), at("2", "01-23 18:00", "Bill's Day - Part 2")))
		testkit.Contains(f, f.apply(shows(at("Screen 1", "01-23 18:00", "Bill’s Day – Part 2"), at("2.0", "01-23 18:00", "bill's day - part 2"))).String(), "Nothing changed.")
		testkit.Contains(f, f.apply(shows(at("Auditorium 2", "01-23 18:00", "Bill's Day - Part 2"))).String(), "Nothing changed.")
	})
}

func TestAddingLeavesOutAClashOnlyForAShowThatStays(t *testing.T) {
	each(t, func(f *fixture) {
		cinema := f.App.Show(f.apply(venue(rio(), at("1", "01-23 17:00", "Stored"))).ShowIDs[0]).Cinema.ID
		var series []programme.Series
		for _, clock := range []string{"18:00", "19:00", "20:00", "21:00"} {
			series = append(series, programme.Series{Screen: "1", Movie: "New", Start: "2031-01-23 " + clock, Details: catalog.Details{Minutes: 90}})
		}
		added, err := f.AddShows(f.Context(), cinema, programme.Adding{SkipClashes: true}, series...)
		if f.Must(err); len(added.ShowIDs) != 2 || f.App.Show(added.ShowIDs[0]).Start.Hour() != 19 || f.App.Show(added.ShowIDs[1]).Start.Hour() != 21 {
			f.Errorf("got %v", added.Report)
		}
	})
}
