package office_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

func TestTheFrameGuardsLogsAndSaysWhatWasDone(t *testing.T) {
	page := office.NewPage(fstest.MapFS{"p.html": {Data: []byte(
		`{{define "title"}}Of {{.}}{{end}}{{define "main"}}<form method="post">{{template "key"}}<input name="x"><button>Go</button></form>{{end}}`,
	)}}, "p.html")
	routes := []office.Route{
		{Pattern: "GET /office/cinemas/{cinema}/sample", Role: staff.Cashier, Menu: "Sample", Handle: func(c *office.Call) error {
			return c.Page(page, c.Cinema.Name)
		}},
		{Pattern: "POST /office/cinemas/{cinema}/sample", Role: staff.Cashier, Action: "Try it", Handle: func(c *office.Call) error {
			if x := c.FormValue("x"); x != "" {
				return c.Refuse(fault.New(fault.Invalid, "%s is wrong", x), page, c.Cinema.Name)
			}
			return c.Done(c.URL.Path, "Tried <b>")
		}},
		{Pattern: "GET /office/shared", Role: staff.Door, Menu: "Shared", Handle: func(c *office.Call) error { return c.Page(page, "all") }},
	}
	testdb.Each(t, func(t *testing.T, db string) {
		o := testsite.Open(t, db, app.Config{})
		evening, _ := o.Regal("")
		show, _ := showstore.New(o.Store).Show(t.Context(), evening)
		mux := http.NewServeMux()
		office.Register(web.NewSite(mux, o.App.App), o.App.App, routes)
		server := httptest.NewServer(mux)
		defer server.Close()
		sample := server.URL + "/office/cinemas/" + show.Cinema.ID.String() + "/sample"

		cashier := o.Browser(o.Hire(staff.Cashier, show.Cinema.ID))
		form := cashier.Get(server.URL+"/office").Says("Of Regal", "Sample", "!Shared")
		form.Press("Go").Says("Tried <b>").Get(sample).Says("!Tried")
		form.Press("Go", "x", "a secret").Says("A secret is wrong.")
		cashier.Get(server.URL + "/office/shared").Says("you work at only some")
		o.Browser(o.Hire(staff.Door)).Send("POST", sample, url.Values{}).Says("it needs the role Cashier")
		o.Browser(o.Hire(staff.Owner, show.Cinema.ID+1)).Send("POST", sample, url.Values{}).Says("You do not work at this cinema")

		logged, err := sqldb.List(t.Context(), o.Store.DB(), func(row sqldb.Row, line *string) error { return row.Scan(line) },
			"SELECT action || ': ' || outcome || ', failed ' || failed FROM activity ORDER BY 1")
		if want := []string{"Try it: Refused: invalid request, failed 1", "Try it: Tried <b>, failed 0"}; err != nil || !slices.Equal(logged, want) {
			t.Errorf("the log has %q, %v", logged, err)
		}
	})
}
