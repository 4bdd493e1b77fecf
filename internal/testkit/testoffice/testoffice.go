// Package testoffice serves an application's pages for a test, and signs staff in to them.
package testoffice

import (
	"crypto/rand"
	"crypto/sha256"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/store/staffstore"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/web/office"
	"github.com/usher-cinema/usher/internal/web/routes"
)

// Office is an application with its pages at URL.
type Office struct {
	*testapp.App
	Clock *testapp.Clock
	URL   string
	t     *testing.T
}

// Open serves a database from package testdb until the test ends.
func Open(t *testing.T, location string, c app.Config) *Office {
	t.Helper()
	server := httptest.NewUnstartedServer(nil)
	o := &Office{Clock: &testapp.Clock{}, URL: "http://" + server.Listener.Addr().String(), t: t}
	c.PublicURL = o.URL
	o.App = testapp.Open(t, location, o.Clock, c)
	mux := routes.All(o.App.App)
	mux.HandleFunc("GET /test/sign-in/{token}", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "usher-" + office.SessionCookie, Value: r.PathValue("token"), Path: "/"})
		if to := r.FormValue("to"); to != "" {
			http.Redirect(w, r, to, http.StatusSeeOther)
		}
	})
	server.Config.Handler = mux
	server.Start()
	t.Cleanup(func() {
		o.Drain()
		server.Close()
	})
	return o
}

// Hire adds a member, named for the role, who works at these cinemas or else at all.
func (o *Office) Hire(role staff.Role, cinemas ...catalog.ID) staff.Member {
	o.t.Helper()
	m, err := o.Staff.Add(o.t.Context(), staff.Member{Name: "The " + string(role), Email: rand.Text() + "@example.com", Role: role, Cinemas: cinemas})
	if err != nil {
		o.t.Fatal(err)
	}
	return m
}

// Session stores a session for a member and returns its token, sparing the test a password's cost.
func (o *Office) Session(m staff.Member) string {
	o.t.Helper()
	token := rand.Text()
	digest := sha256.Sum256([]byte(token))
	err := staffstore.New(o.Store).Edit(o.t.Context(), func(tx *staffstore.Tx) error {
		return tx.AddSession(o.t.Context(), staffstore.Token{Digest: digest[:], Member: m.ID, ExpiresAt: o.Now().Add(16 * time.Hour)})
	})
	if err != nil {
		o.t.Fatal(err)
	}
	return token
}

// Link is an address that signs a member in, and goes on to a path.
func (o *Office) Link(m staff.Member, path string) string {
	o.t.Helper()
	return o.URL + "/test/sign-in/" + o.Session(m) + "?" + url.Values{"to": {path}}.Encode()
}

// Browser is a browser without scripts in which a member is signed in.
func (o *Office) Browser(m staff.Member) testbrowser.Plain {
	o.t.Helper()
	browser := testbrowser.NewPlain(o.t)
	browser.Get(o.Link(m, ""))
	return browser
}
