package schedule_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
)

func TestMain(m *testing.M) {
	time.Local = time.UTC
	os.Exit(m.Run())
}

// venue is in Stockholm, whose clocks skip 02:30 on 30 March 2031, and repeat it on 26 October.
func venue(name, keys string) string {
	return fmt.Sprintf(`[[cinema]]
name = %q
city = "Stockholm"
timezone = "Europe/Stockholm"
currency = "SEK"
prices = { regular = "120", premium = "160" }
%s
[[cinema.screen]]
name = "1"
plan = "A rrrrrr.pp"
[[cinema.screen]]
name = "2"
plan = "A rrrr"
`, name, keys)
}

// fixture is the Saga, with a manager who works only there, on Monday 20 January 2031.
type fixture struct {
	*testsite.Site
	cinema  *catalog.Cinema
	path    string
	member  staff.Member
	manager testbrowser.Plain
}

func open(t *testing.T, db, keys string) *fixture {
	t.Helper()
	f := &fixture{Site: testsite.Open(t, db, app.Config{})}
	f.Import(venue("Saga", keys), "")
	cinemas, err := f.Search.Cinemas(t.Context(), "", "")
	f.Must(err)
	f.cinema = cinemas.Items[0]
	f.path, f.member = "/office/cinemas/"+f.cinema.ID.String(), f.Hire(staff.Manager, f.cinema.ID)
	f.manager = f.Browser(f.member)
	return f
}

func each(t *testing.T, keys string, test func(*fixture)) {
	t.Helper()
	testdb.Each(t, func(t *testing.T, db string) { test(open(t, db, keys)) })
}

// one is for what does not depend on the database.
func one(t *testing.T, keys string) *fixture {
	t.Helper()
	t.Parallel()
	return open(t, testdb.SQLite(t), keys)
}

func (f *fixture) get(path string) *testbrowser.Page { return f.manager.Get(f.URL + f.path + path) }

func (f *fixture) showPage(id catalog.ID, path string) *testbrowser.Page {
	return f.manager.Get(f.URL + "/office/shows/" + id.String() + path)
}

// schedule imports rows of screen, movie, start and minutes.
func (f *fixture) schedule(rows ...string) []catalog.ID {
	return f.Import("", "city,cinema,screen,movie,start,minutes\nStockholm,Saga,"+strings.Join(rows, "\nStockholm,Saga,"))
}

func (f *fixture) shows() []catalog.Listing {
	f.Helper()
	found, err := f.Search.Shows(f.Context(), catalog.Query{Limit: catalog.MaxPageSize})
	f.Must(err)
	return found.Items
}

// wantStarts checks the starts of all coming shows, written as "01-24 18:00+01".
func (f *fixture) wantStarts(want ...string) {
	f.Helper()
	var got []string
	for _, show := range f.shows() {
		got = append(got, show.StartsAt.Format("01-02 15:04-07"))
	}
	if !slices.Equal(got, want) {
		f.Fatalf("the shows start at %q, want %q", got, want)
	}
}

// form is the answer to an upload, which a plain browser of package testbrowser cannot make.
type form struct {
	*fixture
	client       *http.Client
	text, action string
	hidden       []string
}

// upload sends files, given as pairs of a name and a content, to the cinema's import.
func (f *fixture) upload(files ...string) form {
	f.Helper()
	return f.uploader(f.member, f.path+"/import").send(files)
}

func (f *fixture) uploader(m staff.Member, action string) form {
	jar, _ := cookiejar.New(nil)
	client := &http.Client{Jar: jar}
	response, err := client.Get(f.Link(m, ""))
	f.Must(err)
	f.Must(response.Body.Close())
	return form{fixture: f, client: client, action: action}
}

// press sends the page's form with these pairs of a field and its value.
func (p form) press(fields ...string) form {
	p.Helper()
	p.hidden = slices.Concat(fields, p.hidden)
	return p.send(nil)
}

func (p form) send(files []string) form {
	p.Helper()
	var body bytes.Buffer
	w := multipart.NewWriter(&body)
	for pair := range slices.Chunk(p.hidden, 2) {
		p.Must(w.WriteField(pair[0], pair[1]))
	}
	for pair := range slices.Chunk(files, 2) {
		part, err := w.CreateFormFile("files", pair[0])
		_, unwritten := io.WriteString(part, pair[1])
		p.Must(errors.Join(err, unwritten))
	}
	p.Must(w.Close())
	response, err := p.client.Post(p.URL+p.action, w.FormDataContentType(), &body)
	p.Must(err)
	defer response.Body.Close()
	root, err := html.Parse(response.Body)
	p.Must(err)
	next := form{fixture: p.fixture, client: p.client}
	var words []string
	for n := range root.Descendants() {
		attribute := func(name string) string { value, _ := testbrowser.Attribute(n, name); return value }
		switch {
		case n.Type == html.TextNode:
			words = append(words, strings.Fields(n.Data)...)
		case attribute("enctype") != "":
			next.action = attribute("action")
		case attribute("type") == "hidden":
			next.hidden = append(next.hidden, attribute("name"), attribute("value"))
		}
	}
	next.text = strings.Join(words, " ")
	return next
}

func (p form) says(phrases ...string) form {
	p.Helper()
	for _, phrase := range phrases {
		if wanted, absent := strings.CutPrefix(phrase, "!"); strings.Contains(p.text, wanted) == absent {
			p.Fatalf("want %q in:\n%.3000s", phrase, p.text)
		}
	}
	return p
}
