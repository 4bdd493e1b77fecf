// Package testsite is the fixture of the pages: an application from package testapp, served on a real port, and signed-in staff.
package testsite

import (
	"crypto/rand"
	"crypto/sha256"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/store/staffstore"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/web/office"
	"github.com/usher-cinema/usher/internal/web/routes"
)

// Site is an application with its shop, office and API at URL.
type Site struct {
	*testapp.App
	URL    string
	Server *httptest.Server
	// Mux answers the requests.
	Mux atomic.Pointer[http.ServeMux]
}

// Setup is a [testapp.Setup] whose application is served.
type Setup testapp.Setup

// Each runs a script in parallel on both databases, and audits each afterwards.
func (s Setup) Each(t *testing.T, script func(*Site)) {
	t.Helper()
	testdb.Each(t, func(t *testing.T, location string) {
		site := s.Open(t, location)
		script(site)
		site.Audit()
	})
}

// One starts a parallel test on SQLite alone, for what does not depend on the database.
func (s Setup) One(t *testing.T) *Site {
	t.Helper()
	t.Parallel()
	return s.Open(t, testdb.SQLite(t))
}

// Open serves whatever a database from package testdb has, until the test ends.
func Open(t testing.TB, location string, c app.Config) *Site {
	t.Helper()
	return Setup{NoCinema: true, Config: c}.Open(t, location)
}

// Open starts the site on a database from package testdb.
func (s Setup) Open(t testing.TB, location string) *Site {
	t.Helper()
	site := &Site{}
	site.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site.Mux.Load().ServeHTTP(w, r)
	}))
	site.URL = "http://" + site.Server.Listener.Addr().String()
	s.Config.PublicURL = site.URL
	first := testapp.Setup(s).Open(t, location)
	site.Serve(first)
	site.Server.Start()
	t.Cleanup(func() {
		first.Drain()
		site.Server.Close()
	})
	return site
}

// Serve puts another application behind the same address, as a restart does.
func (s *Site) Serve(a *testapp.App) {
	mux := routes.All(a.App)
	mux.HandleFunc("GET /test/sign-in/{token}", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "usher-" + office.SessionCookie, Value: r.PathValue("token"), Path: "/"})
		if to := r.FormValue("to"); to != "" {
			http.Redirect(w, r, to, http.StatusSeeOther)
		}
	})
	s.App = a
	s.Mux.Store(mux)
}

// Hire adds a member, named for the role, who works at these cinemas or else at all.
func (s *Site) Hire(role staff.Role, cinemas ...catalog.ID) staff.Member {
	s.Helper()
	m, err := s.Staff.Add(s.Context(), staff.Member{Name: "The " + string(role), Email: rand.Text() + "@example.com", Role: role, Cinemas: cinemas})
	s.Must(err)
	return m
}

// Session stores a session for a member and returns its token, sparing the test a password's cost. It is never asked for one.
func (s *Site) Session(m staff.Member) string {
	s.Helper()
	token := rand.Text()
	digest := sha256.Sum256([]byte(token))
	err := staffstore.New(s.Store).Edit(s.Context(), func(tx *staffstore.Tx) error {
		end := s.Now().Add(16 * time.Hour)
		return tx.AddSession(s.Context(), staffstore.SessionRecord{
			Digest: digest[:], Member: m.ID, StartedAt: s.Now(), ExpiresAt: end, ConfirmedUntil: end,
		})
	})
	s.Must(err)
	return token
}

// Link is an address that signs a member in, and goes on to a path.
func (s *Site) Link(m staff.Member, path string) string {
	s.Helper()
	return s.URL + "/test/sign-in/" + s.Session(m) + "?" + url.Values{"to": {path}}.Encode()
}

// Browser is a browser without scripts in which a member is signed in.
func (s *Site) Browser(m staff.Member) testbrowser.Plain {
	s.Helper()
	browser := testbrowser.NewPlain(s.TB)
	browser.Get(s.Link(m, ""))
	return browser
}

// Visit opens a path in a new browser without scripts, as a member of the public.
func (s *Site) Visit(path string) *testbrowser.Page {
	s.Helper()
	return testbrowser.NewPlain(s.TB).Get(s.URL + path)
}
