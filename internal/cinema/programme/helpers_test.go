package programme_test

import (
	"errors"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

// fixture is a service on an empty database, with a clock that stands at the start of 2031 until it is set.
type fixture struct {
	*testapp.App
	*programme.Service
}

func each(t *testing.T, test func(*fixture)) {
	t.Helper()
	testdb.Each(t, func(t *testing.T, location string) { test(newFixture(testapp.Setup{NoCinema: true}.Open(t, location))) })
}

func newFixture(a *testapp.App) *fixture {
	a.Clock.Set(time.Date(2031, 1, 1, 0, 0, 0, 0, time.UTC))
	return &fixture{a, a.Programme}
}

// rio has two screens, of 6 and of 3 seats.
func rio() catalog.Venue {
	return catalog.Venue{
		Name: "Rio", City: "London", Timezone: "Europe/London", Currency: "GBP",
		Policies: catalog.Policies{Prices: map[string]int64{"regular": 950, "premium": 1250}},
		Screens:  []catalog.Screen{{Name: "1", Plan: "A rrrr.pp"}, {Name: "2", Plan: "A rrr"}},
	}
}

// at is a show of 90 minutes at the Rio. The start is in 2031, as "01-23 18:00".
func at(screen, start, movie string) catalog.Screening {
	return catalog.Screening{City: "London", Cinema: "Rio", Screen: screen, Movie: movie, Start: "2031-" + start, Details: catalog.Details{Minutes: 90}}
}

func withID(id string, s catalog.Screening) catalog.Screening {
	s.Reference = id
	return s
}

func shows(screenings ...catalog.Screening) catalog.Changes {
	return catalog.Changes{Screenings: screenings}
}

func venue(v catalog.Venue, screenings ...catalog.Screening) catalog.Changes {
	return catalog.Changes{Venues: []catalog.Venue{v}, Screenings: screenings}
}

func (f *fixture) apply(changes catalog.Changes) catalog.Report {
	f.Helper()
	report, err := f.Apply(f.Context(), changes, false)
	f.Must(err)
	return report
}

// refuse checks that changes are refused with exactly as many problems as are given, each containing its text.
func (f *fixture) refuse(changes catalog.Changes, want ...string) {
	f.Helper()
	_, err := f.Apply(f.Context(), changes, false)
	problems, _ := errors.AsType[catalog.Problems](err)
	if len(problems) != len(want) || !errors.Is(err, fault.Invalid) {
		f.Fatalf("got %v\nwant %q", err, want)
	}
	for i, problem := range problems {
		testkit.Contains(f, problem.String(), want[i])
	}
}

func (f *fixture) number(sql string, args ...any) (n int64) {
	f.Helper()
	_, err := sqldb.Get(f.Context(), f.Store.DB(), []any{&n}, sql, args...)
	f.Must(err)
	return n
}

// wantRevisions checks the version of each show's head, and that the catalog made it.
func (f *fixture) wantRevisions(ids []catalog.ID, want ...int64) {
	f.Helper()
	for i, id := range ids {
		if got := f.number("SELECT revised FROM show_heads WHERE show_id = $1 AND revised = version", int64(id)); got != want[i] {
			f.Errorf("show %d is at revision %d, want %d", i+1, got, want[i])
		}
	}
}

// book leaves what a sale of so many seats would. With none, it is a hold that has lapsed.
func (f *fixture) book(id catalog.ID, seats int64) {
	f.Helper()
	f.Exec("UPDATE show_heads SET taken = $2, together = together - $2 WHERE show_id = $1", int64(id), seats)
	f.Exec(`INSERT INTO bookings (contact, show_id, number, status, buyer, account, created_at, expires_at, total, details, held_event, request)
		VALUES ('', $1, 1, 'pending', '', '', 1, 1, 0, '{}', 0, '')`, int64(id))
}

func (f *fixture) cancel(id catalog.ID) {
	f.Helper()
	f.Exec("UPDATE show_heads SET cancelled_at = 1 WHERE show_id = $1", int64(id))
}

// beginSale takes a seat in a transaction that it leaves open.
func (f *fixture) beginSale(id catalog.ID) sqldb.Tx {
	f.Helper()
	sale, err := f.Store.DB().Begin(f.Context(), sqldb.Write)
	f.Must(err)
	_, err = sale.Exec(f.Context(), "UPDATE show_heads SET taken = 1 WHERE show_id = $1", int64(id))
	f.Must(err)
	return sale
}
