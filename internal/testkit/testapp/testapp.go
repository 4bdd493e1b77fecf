// Package testapp starts the whole application for a test, on a clock that the test moves.
package testapp

import (
	"cmp"
	"fmt"
	"log/slog"
	"sync/atomic"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/audit"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/store"
)

// Epoch is where a Clock starts: Monday 20 January 2031, 11:30 in Pune.
var Epoch = time.Date(2031, time.January, 20, 6, 0, 0, 0, time.UTC)

// Clock stands still until it is moved. The zero Clock is at Epoch.
type Clock struct{ elapsed atomic.Int64 }

// Now returns the clock's time.
func (c *Clock) Now() time.Time { return Epoch.Add(time.Duration(c.elapsed.Load())) }

// Advance moves the clock on.
func (c *Clock) Advance(by time.Duration) { c.elapsed.Add(int64(by)) }

// Set moves the clock to an instant.
func (c *Clock) Set(to time.Time) { c.elapsed.Store(int64(to.Sub(Epoch))) }

// App is an application whose background work is off, unless the test calls Start.
type App struct {
	*app.App
	t testing.TB
}

// Open opens an application on a database from package testdb, and closes it when the test ends.
// Several may share a database and a clock, as servers do.
func Open(t testing.TB, location string, clock *Clock, c app.Config) *App {
	t.Helper()
	st, err := store.Open(t.Context(), location)
	if err != nil {
		t.Fatal(err)
	}
	return On(t, st, clock, c)
}

// On is Open on a store that the test has made. A nil clock leaves the real one.
func On(t testing.TB, st *store.Store, clock *Clock, c app.Config) *App {
	t.Helper()
	if clock != nil {
		c.Engine.Clock = clock.Now
	}
	c.Engine.Logger = cmp.Or(c.Engine.Logger, slog.New(slog.NewTextHandler(t.Output(), nil)))
	c.PublicURL = cmp.Or(c.PublicURL, "https://tickets.example.com")
	a, err := app.New(t.Context(), st, c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := a.Close(); err != nil {
			t.Error(err)
		}
	})
	return &App{a, t}
}

// Import loads the text of a venue file and of a CSV programme, either of which may be
// empty, and returns the show of each row.
func (a *App) Import(venue, programme string) []catalog.ID {
	a.t.Helper()
	var files []importer.File
	for _, file := range []importer.File{{Name: "venue.toml", Data: []byte(venue)}, {Name: "shows.csv", Data: []byte(programme)}} {
		if len(file.Data) > 0 {
			files = append(files, file)
		}
	}
	changes, err := importer.Read(importer.Options{}, files)
	if err != nil {
		a.t.Fatal(err)
	}
	report, err := a.Programme.Apply(a.t.Context(), changes, false)
	if err != nil {
		a.t.Fatal(err)
	}
	return report.ShowIDs
}

// Regal loads a small cinema in Pune with more keys for its venue file, and returns its two shows:
// at 19:00 and at 14:00 on Thursday 23 January 2031, on the same screen.
//
// Row A has eight regular seats at 200 rupees, B eight premium ones at 350, and C, at 200,
// a wheelchair space, its companion and six more. Each row has aisles after seats 2 and 6.
func (a *App) Regal(keys string) (evening, matinee catalog.ID) {
	a.t.Helper()
	shows := a.Import(fmt.Sprintf(`
[[cinema]]
name = "Regal"
city = "Pune"
timezone = "Asia/Kolkata"
currency = "INR"
prices = { regular = "200", premium = "350" }
%s

[[cinema.screen]]
name = "1"
plan = """
A rr.rrrr.rr
B pp.pppp.pp
C wc.rrrr.rr
"""
`, keys), `city,cinema,screen,movie,start,minutes
Pune,Regal,1,Monsoon Café,2031-01-23 19:00,120
Pune,Regal,1,Monsoon Café,2031-01-23 14:00,120
`)
	return shows[0], shows[1]
}

// Work runs the jobs that are due until none is.
func (a *App) Work() {
	a.t.Helper()
	if err := a.Outbox.Drain(a.t.Context()); err != nil {
		a.t.Fatal(err)
	}
}

// Audit fails the test for each breach that an audit finds.
func (a *App) Audit() {
	a.t.Helper()
	if _, err := audit.Run(a.t.Context(), a.Store, func(breach string) { a.t.Error("audit:", breach) }); err != nil {
		a.t.Fatal(err)
	}
}
