package programme_test

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/testkit"
)

func TestApplyingAgainChangesNothing(t *testing.T) {
	each(t, func(f *fixture) {
		shouted := catalog.Screening{City: "LONDON", Cinema: " rio", Screen: "2", Movie: "BADLANDS", Start: "2031-07-23 18:00"}
		shouted.Tags, shouted.WrittenPrices = []string{"relaxed"}, map[string]string{"Regular": "5"}
		changes := venue(rio(), withID("a", at("1", "01-23 18:00", "Badlands")), shouted)
		first := f.apply(changes)
		testkit.Contains(f, first.String(), "Cinemas: 1 added", "Screens: 2 added", "Movies:  1 added", "Shows:   2 added", `"Badlands" has no running time in 1 show`)

		show := f.App.Show(first.ShowIDs[1])
		if show.Movie.Title != "Badlands" || show.Start.Format(time.RFC3339) != "2031-07-23T18:00:00+01:00" ||
			show.Prices["regular"] != 500 || show.Cinema.Hold != 5*time.Minute || show.Cinema.Locale != "en-GB" || len(show.Plan.Seats()) != 3 {
			f.Errorf("stored %+v at %+v", show, show.Cinema)
		}

		again := f.apply(changes)
		testkit.Contains(f, again.String(), "Shows:   0 added, 0 updated, 2 unchanged", "Nothing changed.")
		if !slices.Equal(again.ShowIDs, first.ShowIDs) {
			f.Errorf("the ids %v became %v", first.ShowIDs, again.ShowIDs)
		}
		f.wantRevisions(first.ShowIDs, 1, 1)
	})
}

func TestDryRunAndRefusalStoreNothing(t *testing.T) {
	each(t, func(f *fixture) {
		report, err := f.Apply(f.Context(), venue(rio(), at("1", "01-23 18:00", "Badlands")), true)
		if f.Must(err); report.Shows.Added != 1 || !report.DryRun || report.ShowIDs != nil {
			f.Errorf("got %+v", report)
		}
		elsewhere, dear := at("1", "01-23 18:00", "A"), at("2", "01-25 18:00", "A")
		elsewhere.Cinema, dear.WrittenPrices = "Ritzy", map[string]string{"regular": "9.505"}
		f.refuse(venue(rio(), withID("x", at("1", "01-23 18:00", "Sound")), at("1", "01-24 18:00", ""), at("3", "01-23 18:00", "A"),
			at("1", "03-30 01:30", "A"), at("1", "10-26 01:30", "A"), withID("x", at("2", "01-23 18:00", "A")), dear, elsewhere),
			"screening 2: movie is missing", `screening 3: Rio has no screen "3"`, "clocks skip", "clocks repeat",
			`"x" is already used at screening 1`, "too many decimals", `no cinema "Ritzy"`)
		if stored := f.number("SELECT (SELECT count(*) FROM cities) + (SELECT count(*) FROM movies) + last_id FROM installation"); stored != 0 {
			f.Error("something was stored")
		}
	})
}

func TestShowsMayNotOverlapOnAScreen(t *testing.T) {
	each(t, func(f *fixture) {
		double, untimed := at("1", "01-23 23:00", "Double Bill"), at("1", "01-23 23:00", "Untimed")
		double.Minutes, untimed.Minutes = 240, 0
		f.refuse(venue(rio(), double, at("1", "01-23 23:30", "First"), at("1", "01-24 01:30", "Second"), at("2", "01-23 23:00", "Next Door")),
			`screening 1: "Double Bill" (Rio, screen 1, 2031-01-23 23:00) overlaps "First" at 23:30 (screening 2)`,
			`"Second" at 01:30 (screening 3): the earlier one runs until 03:00`)
		f.refuse(venue(rio(), untimed, untimed), "(screening 2)")

		ids := f.apply(venue(rio(), double, at("1", "01-24 03:00", "Straight After"))).ShowIDs
		late := at("1", "01-24 01:30", "Late")
		f.refuse(shows(late), `"Double Bill" at 23:00 (already stored)`)
		f.cancel(ids[0])
		f.apply(shows(late))
	})
}

func TestCorrectionsUpdateShowsAndAreListed(t *testing.T) {
	each(t, func(f *fixture) {
		ids := f.apply(venue(rio(), at("1", "01-23 18:00", "Badlands"), withID("b", at("1", "01-23 20:00", "Wicked")), at("2", "01-23 18:00", "Left Out"))).ShowIDs
		corrected := withID("a", at("1", "01-23 18:00", "Nosferatu"))
		corrected.Rating = "15"
		report := f.apply(shows(corrected, withID("b", at("2", "06-01 20:00", "Wicked")), at("1", "01-23 20:00", "In Its Place")))

		testkit.Contains(f, report.String(), "1 added, 2 updated", `movie from "Badlands" to "Nosferatu", id from none to "a", rating from none to "15"`,
			`start from "2031-01-23 20:00" to "2031-06-01 20:00", screen from "1" to "2"`)
		moved, err := f.Search.Listing(f.Context(), ids[1])
		if f.Must(err); !slices.Equal(report.ShowIDs[:2], ids[:2]) || moved.Seats != 3 || moved.SeatsTogether != 3 || moved.StartsAt.Month() != time.June {
			f.Errorf("moved to %+v", moved)
		}
		f.wantRevisions(ids, 2, 2, 1)

		if back := f.apply(shows(withID("b", at("2", "01-10 20:00", "Wicked")))); back.ShowIDs[0] != ids[1] {
			f.Error("a show that moved far away was not known by its id")
		}
		testkit.Contains(f, f.apply(shows(at("2", "01-10 20:00", "Wicked"))).String(), "Nothing changed.")
		f.refuse(shows(withID("c", at("2", "01-10 20:00", "Wicked"))), "already stored")
	})
}

func TestTwoShowsCanChangePlaces(t *testing.T) {
	each(t, func(f *fixture) {
		f.apply(venue(rio(), withID("a", at("1", "01-23 18:00", "A")), withID("b", at("1", "01-23 20:00", "B"))))
		report := f.apply(shows(withID("a", at("1", "01-23 20:00", "A")), withID("b", at("1", "01-23 18:00", "B"))))
		testkit.Contains(f, report.String(), "0 added, 2 updated")
	})
}

func TestShowWithSalesKeepsItsTimeScreenAndFilm(t *testing.T) {
	each(t, func(f *fixture) {
		sold := withID("a", at("1", "01-23 18:00", "Badlands"))
		ids := f.apply(venue(rio(), sold)).ShowIDs
		f.book(ids[0], 2)
		const named = `"Badlands" (Rio, screen 1, 2031-01-23 18:00) has seats sold or held, so this cannot change its `
		f.refuse(shows(withID("a", at("1", "01-23 18:15", "Badlands"))), named+"start")
		f.refuse(shows(withID("a", at("2", "01-23 18:00", "Badlands"))), named+"screen")
		f.refuse(shows(at("1", "01-23 18:00", "Wicked")), named+"movie")
		f.wantRevisions(ids, 1)

		sold.Minutes, sold.Prices = 94, map[string]int64{"regular": 700}
		testkit.Contains(f, f.apply(shows(sold)).String(), `minutes from "90" to "94", prices from none to "regular £7.00"`)
		f.wantRevisions(ids, 2)
	})
}

func TestSaleAfterTheRehearsalStillStopsAMove(t *testing.T) {
	each(t, func(f *fixture) {
		id := f.apply(venue(rio(), withID("a", at("1", "01-23 18:00", "Badlands")))).ShowIDs[0]
		sale := f.beginSale(id)
		defer sale.Rollback()
		// The clock is first read once the rehearsal has its snapshot, so that only the real attempt can see the sale.
		commit := sync.OnceFunc(func() { f.Must(sale.Commit(f.Context())) })
		f.Service = programme.New(f.Store, func() time.Time { commit(); return f.Clock.Now() })
		f.refuse(shows(withID("a", at("1", "01-23 19:00", "Badlands"))), "has seats sold or held")
	})
}

func TestMoveWaitsForASaleInFlight(t *testing.T) {
	each(t, func(f *fixture) {
		id := f.apply(venue(rio(), withID("a", at("1", "01-23 18:00", "Badlands")))).ShowIDs[0]
		sale := f.beginSale(id)
		defer sale.Rollback()
		// Nothing signals that the import has reached the lock. If it is slower than this, it finds the sale all the same.
		committed := make(chan error)
		time.AfterFunc(200*time.Millisecond, func() { committed <- sale.Commit(f.Context()) })
		defer func() { f.Must(<-committed) }()
		f.refuse(shows(withID("a", at("1", "01-23 19:00", "Badlands"))), "has seats sold or held")
	})
}

func TestCancelledShowIsNotBroughtBack(t *testing.T) {
	each(t, func(f *fixture) {
		week := shows(at("1", "01-23 18:00", "Badlands"), withID("b", at("2", "01-23 18:00", "Wicked")))
		ids := f.apply(venue(rio(), week.Screenings...)).ShowIDs
		f.cancel(ids[0])
		f.cancel(ids[1])
		testkit.Contains(f, f.apply(week).String(), "was cancelled, and stays so", "Nothing changed.")

		replacements := shows(at("1", "01-23 18:00", "Nosferatu"), withID("c", at("2", "01-23 18:00", "Wicked")))
		testkit.Contains(f, f.apply(replacements).String(), "Shows:   2 added")
		testkit.Contains(f, f.apply(replacements).String(), "Nothing changed.")
	})
}

func TestRacingImportsCannotBothTakeASlot(t *testing.T) {
	each(t, func(f *fixture) {
		f.apply(venue(rio()))
		// The clock is read inside each transaction. There the two wait for each other, unless a lock keeps one out.
		meet := make(chan struct{})
		f.Service = programme.New(f.Store, func() time.Time {
			select {
			case meet <- struct{}{}:
			case <-meet:
			case <-time.After(300 * time.Millisecond):
			}
			return f.Clock.Now()
		})
		errs := make([]error, 2)
		var racers sync.WaitGroup
		for i := range errs {
			racers.Go(func() {
				_, errs[i] = f.Apply(f.Context(), shows(at("1", fmt.Sprintf("01-23 18:0%d", i), "Badlands")), false)
			})
		}
		racers.Wait()
		losers := slices.DeleteFunc(errs, func(err error) bool { return err == nil })
		if stored := f.number("SELECT count(*) FROM shows"); stored != 1 || len(losers) != 1 {
			f.Fatalf("%d shows, and the errors %v", stored, losers)
		}
		testkit.Contains(f, losers[0].Error(), "already stored")
	})
}

func TestIDsRiseWithTheClockAndNeverGoBack(t *testing.T) {
	each(t, func(f *fixture) {
		first := f.apply(venue(rio(), at("1", "01-23 18:00", "A"))).ShowIDs[0]
		begun := f.Clock.Now().UnixMicro()
		f.Clock.Set(f.Clock.Now().Add(-time.Hour))
		if second := f.apply(shows(at("2", "01-23 18:00", "A"))).ShowIDs[0]; int64(first) < begun || second != first+1 {
			f.Errorf("ids %d and %d at %d", first, second, begun)
		}
	})
}

func TestLargeProgrammeIsStoredWhole(t *testing.T) {
	each(t, func(f *fixture) {
		changes := venue(rio())
		for i := range 5000 {
			s := at("1", "", fmt.Sprint("Film ", i%300))
			s.Start = f.Clock.Now().Add(time.Duration(i) * 2 * time.Hour).Format(time.RFC3339)
			changes.Screenings = append(changes.Screenings, s)
		}
		f.apply(changes)
		if stored := f.number("SELECT count(*) FROM shows JOIN show_heads ON show_id = id"); stored != 5000 {
			f.Errorf("%d shows", stored)
		}
		f.Must(catalogstore.New(f.Store).Analyze(f.Context()))
		testkit.Contains(f, f.apply(changes).String(), "5000 unchanged")
	})
}

func TestPricesOfOneShowTakeTheCinemasCurrencyAndClasses(t *testing.T) {
	each(t, func(f *fixture) {
		v, s := rio(), at("1", "01-23 18:00", "A")
		v.Prices["Front Stalls"] = 1
		s.Details = catalog.Details{Rating: " PG ", Tags: []string{"relaxed", "Relaxed "}, Prices: map[string]int64{"REGULAR": 700}}
		s.WrittenPrices = map[string]string{"front_stalls": "12.5"}
		want := catalog.Details{Rating: "PG", Tags: []string{"relaxed"}, Prices: map[string]int64{"regular": 700, "Front Stalls": 1250}}
		if got := f.App.Show(f.apply(venue(v, s)).ShowIDs[0]).Details; !reflect.DeepEqual(got, want) {
			f.Errorf("got %+v", got)
		}
		s.WrittenPrices = map[string]string{"balcony": "1", "front stalls": "2000000000", "premium": "-1"}
		f.refuse(shows(s), "no such class", "too large", "must not be negative")
	})
}
