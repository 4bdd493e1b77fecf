// Package testapp is the fixture of most tests: the whole application with a small cinema, on a clock that the test moves.
//
//	func TestALapsedHoldFreesItsSeat(t *testing.T) {
//		testapp.Setup{Settings: "tax = 7"}.Each(t, func(a *testapp.App) {
//			hold := a.Hold("A1")
//			a.Wait(time.Hour)
//			a.Equal("the status", a.Reload(hold).Status, booking.Expired)
//			a.Buy("A1")
//		})
//	}
//
// Package testsite adds the shop and the office.
package testapp

import (
	"cmp"
	"log/slog"
	"maps"
	"net/http/httptest"
	"testing"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/demo/pretend"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
	"github.com/usher-cinema/usher/payment"
)

// App is an application whose background work is off, unless the test calls Start. It is also its test.
// Its helpers end the test on an error, but for those named Try.
type App struct {
	*app.App
	testing.TB
	Clock *Clock
	Store *store.Store
	// Location and Config are what it was opened with.
	Location string
	Config   app.Config
	// Cinema and its two shows are set by [App.Regal].
	Cinema, Evening, Matinee catalog.ID
	// Provider is set by [Setup.Online].
	Provider *pretend.Provider
}

// Setup says how a test's application differs from the usual one, which has the cinema of [App.Regal].
type Setup struct {
	// Settings are more lines for the cinema's venue file.
	Settings string
	// NoCinema leaves the catalog empty.
	NoCinema bool
	// Online adds the payment account "pretend", whose pages are on an origin of their own.
	Online bool
	Config app.Config
}

// Each runs a script in parallel on both databases, and audits each afterwards.
func (s Setup) Each(t *testing.T, script func(*App)) {
	t.Helper()
	testdb.Each(t, func(t *testing.T, location string) {
		a := s.Open(t, location)
		script(a)
		a.Audit()
	})
}

// One starts a parallel test on SQLite alone, for what does not depend on the database.
func (s Setup) One(t *testing.T) *App {
	t.Helper()
	t.Parallel()
	return s.Open(t, testdb.SQLite(t))
}

// Open starts the application on a database from package testdb.
func (s Setup) Open(t testing.TB, location string) *App {
	t.Helper()
	var provider *pretend.Provider
	if s.Online {
		provider = servePretend(t)
		providers := map[string]payment.Provider{"pretend": provider}
		maps.Copy(providers, s.Config.Providers)
		s.Config.Providers = providers
	}
	a := Open(t, location, new(Clock), s.Config)
	a.Provider = provider
	if !s.NoCinema {
		a.Regal(s.Settings)
	}
	return a
}

func servePretend(t testing.TB) *pretend.Provider {
	server := httptest.NewUnstartedServer(nil)
	provider := pretend.New("http://" + server.Listener.Addr().String())
	server.Config.Handler = provider
	server.Start()
	t.Cleanup(server.Close)
	return provider
}

// Open starts an application on whatever a database has, and closes it when the test ends.
func Open(t testing.TB, location string, clock *Clock, c app.Config) *App {
	t.Helper()
	st, err := store.Open(t.Context(), location)
	testkit.Must(t, err)
	a := On(t, st, clock, c)
	a.Location = location
	return a
}

// OpenTapped is Open with a database whose calls the test can come between.
func OpenTapped(t testing.TB, location string, clock *Clock, c app.Config) (*App, *testengine.DB) {
	t.Helper()
	st, db := testengine.Open(t, location)
	a := On(t, st, clock, c)
	a.Location = location
	return a, db
}

// On is Open on a store that the test has made. A nil clock leaves the real one.
func On(t testing.TB, st *store.Store, clock *Clock, c app.Config) *App {
	t.Helper()
	a := &App{TB: t, Clock: clock, Store: st, Config: c}
	if clock != nil {
		c.Engine.Clock = clock.Now
	}
	c.Engine.Logger = cmp.Or(c.Engine.Logger, slog.New(slog.NewTextHandler(t.Output(), nil)))
	c.PublicURL = cmp.Or(c.PublicURL, "https://tickets.example.com")
	var err error
	a.App, err = app.New(t.Context(), st, c)
	a.Must(err)
	a.Staff.Cost = staff.Cost{KiB: 8, Passes: 1}
	started := a.App
	t.Cleanup(func() {
		if err := started.Close(); err != nil {
			t.Error(err)
		}
	})
	return a
}

// Another starts a further server like this one, on the same database and clock.
func (a *App) Another() *App {
	a.Helper()
	return a.AnotherWith(a.Config)
}

// AnotherWith is Another with its own configuration.
func (a *App) AnotherWith(c app.Config) *App {
	a.Helper()
	other := *a
	started := Open(a.TB, a.Location, a.Clock, c)
	other.App, other.Store, other.Config = started.App, started.Store, c
	return &other
}
