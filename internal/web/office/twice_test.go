package office_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

var shownSecret = regexp.MustCompile(`<code id="\w+"[^>]*>([^<]+)<`)

// secretOf returns the link or the key that a page hands over.
func secretOf(t *testing.T, page *testbrowser.Page) string {
	t.Helper()
	found := shownSecret.FindStringSubmatch(page.Says("cannot be shown again").Source)
	return found[1]
}

func TestAFormThatIsSentTwiceGetsItsFirstAnswerTwice(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		o := testsite.Open(t, db, app.Config{})
		o.Staff.Cost = staff.Cost{KiB: 8, Passes: 1}
		first, err := o.Staff.FirstLink(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		const password, another = "three unrelated words", "four more plain words"
		// A second click drops the first answer, and its cookies with it.
		welcome := testbrowser.NewPlain(t).Get(first.URL)
		for range 2 {
			welcome.Plain = testbrowser.NewPlain(t)
			welcome.Press("Save", "name", "The owner", "email", "owner", "new", password, "again", password).Says("Sign out")
		}
		owner := welcome.Plain
		o.Regal("")

		programme := "city,cinema,screen,movie,start,minutes\nPune,Regal,1,The Long Road,2031-01-25 12:00,90\n"
		preview := owner.Get(o.URL+"/office/import").Upload("Preview", "files", "week.csv", []byte(programme))
		for range 2 {
			preview.Upload("Import", "", "", nil).Says("Imported week.csv", "1 show added")
		}

		owner.Get(o.URL+"/office/connections").Press("Create the key").Press("Confirm", "confirm_password", password)
		add, keys := owner.Get(o.URL+"/office/staff/add"), owner.Get(o.URL+"/office/connections")
		var secret string
		for _, press := range []func() *testbrowser.Page{
			func() *testbrowser.Page { return add.Press("Add", "name", "The usher", "email", "door1") },
			func() *testbrowser.Page { return keys.Press("Create the key", "name", "Kiosk", "right", "read") },
		} {
			secret = secretOf(t, press())
			if again := secretOf(t, press()); again != secret {
				t.Errorf("the first click gave %s, and the second %s", secret, again)
			}
		}
		answers, err := sqldb.Values[[]byte](t.Context(), o.Store.DB(), "SELECT answer FROM submissions")
		if err != nil || bytes.Contains(bytes.Join(answers, nil), []byte("Header")) {
			t.Errorf("an answer is stored in the clear: %v", err)
		}
		stolen := *keys
		stolen.Plain = o.Browser(o.Hire(staff.Owner))
		stolen.Press("Create the key", "name", "Kiosk", "right", "read").Says("!" + secret)
		o.Clock.Set(o.Now().Add(3 * time.Minute))
		keys.Press("Create the key", "name", "Kiosk", "right", "read").Says("!" + secret)

		member := owner.Get(o.URL + "/office/staff").Follow("The usher")
		member.Press("Disable").Get(member.URL.String()).Press("Enable")
		member.Press("Disable").Get(member.URL.String()).Says("Enable")

		account := owner.Get(o.URL + "/office/account")
		for range 2 {
			account.Press("Change password", "password", password, "new", another, "again", another).Says("Your password is changed")
			account.Plain = testbrowser.NewPlain(t)
		}
	})
}

func TestASecondClickOnAnotherServerWaitsForTheFirstWhichItDropped(t *testing.T) {
	page := office.NewPage(fstest.MapFS{"p.html": {Data: []byte(`{{define "title"}}{{end}}{{define "main"}}{{.}}{{end}}`)}}, "p.html")
	testdb.Each(t, func(t *testing.T, db string) {
		o := testsite.Open(t, db, app.Config{})
		var calls atomic.Int64
		secret, begun, arrived := rand.Text(), make(chan struct{}, 2), make(chan struct{})
		routes := []office.Route{{Pattern: "POST /office/sample", Role: staff.Door, Action: "Try it", Handle: func(c *office.Call) error {
			calls.Add(1)
			begun <- struct{}{}
			<-arrived
			return errors.Join(c.Context().Err(), c.Page(page, secret))
		}}}
		session := o.Session(o.Hire(staff.Door))
		send := func(ctx context.Context, answer *httptest.ResponseRecorder, done chan<- struct{}) {
			defer close(done)
			mux := http.NewServeMux()
			office.Register(web.NewSite(mux, o.App.App), o.App.App, routes)
			r := httptest.NewRequestWithContext(ctx, http.MethodPost, "/office/sample", strings.NewReader(url.Values{"once": {"1"}}.Encode()))
			r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
			r.Header.Set("Cookie", "usher-"+office.SessionCookie+"="+session)
			mux.ServeHTTP(answer, r)
		}
		ctx, drop := context.WithCancel(t.Context())
		second, firstDone, secondDone := httptest.NewRecorder(), make(chan struct{}), make(chan struct{})
		go send(ctx, httptest.NewRecorder(), firstDone)
		<-begun
		drop()
		go send(t.Context(), second, secondDone)
		close(arrived)
		<-firstDone
		<-secondDone
		if calls.Load() != 1 || second.Code != http.StatusOK || !strings.Contains(second.Body.String(), secret) {
			t.Errorf("the handler ran %d times, and the second click got %d:\n%s", calls.Load(), second.Code, second.Body)
		}
	})
}
