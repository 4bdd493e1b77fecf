package api_test

import (
	"strings"
	"testing"

	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestEveryRouteRefusesAnUnknownQueryParameter(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), "", app.Config{})
	for path, item := range described().Paths.Map() {
		for method := range item.Operations() {
			a := s.staff.do(method, placeholder.ReplaceAllLiteralString(path, "1")+"?shade=red", "")
			if strings.HasPrefix(path, "/v1/") {
				a.refused(400, "invalid-request").saying(`"shade"`)
			} else {
				a.is(200) // a load balancer may add what it likes to a health check
			}
		}
	}
}

func TestAQueryThatCannotMeanWhatItSaysChangesNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), "", app.Config{})
	booking := s.staff.hold(s.evening, "A1 A2")
	s.pay(booking)
	before := s.state()
	for _, test := range []struct{ method, target, body, words string }{
		{"POST", booking + "/cancel?seats=A1", "", "JSON body"},
		{"POST", "/v1/imports?dry_run=true", importBody(london, "2031-02-01 20:00"), "dry_run"},
		{"POST", "/v1/imports?dry_run", importBody(london, "2031-02-01 20:00"), "dry_run"},
		{"POST", booking + "/cancel?seats=A1;A2", "", "semicolon"},
		{"POST", booking + "/cancel?seats=%zz", "", "%zz"},
		{"GET", booking + "/refund-quote?seat=A1", "", "it takes seats"},
		{"GET", booking + "/refund-quote?seats=A1&seats=A2", "", "more than once"},
		{"GET", "/v1/shows?City=pune", "", "City"},
		{"GET", "/v1/shows?city=pune&city=london", "", "more than once"},
		{"GET", "/v1/shows?movie=100%", "", "%"},
		{"GET", "/v1/reports/takings?by=movie", "", `"by"`},
	} {
		s.staff.do(test.method, test.target, test.body).refused(400, "invalid-request").saying(test.words)
	}
	if after := s.state(); after != before {
		t.Errorf("the state changed from\n%s\nto\n%s", before, after)
	}
	cinema := s.public.get(s.evening).at("cinema_id")
	for _, target := range []string{"/v1/shows?", "/v1/shows?city=&&limit=1&", "/v1/reports/takings?cinema=" + cinema + "&cinema=" + cinema} {
		s.staff.get(target).is(200)
	}
}
