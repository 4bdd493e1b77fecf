package api_test

import (
	"encoding/json"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

const london = `[[cinema]]
name = "Rio"
city = "London"
timezone = "Europe/London"
currency = "GBP"
prices = { regular = "12" }
[[cinema.screen]]
name = "1"
plan = "A rrrr"
`

// importBody has a venue file, and a programme at the Rio with a show at each start.
func importBody(venue string, starts ...string) string {
	programme := "city,cinema,screen,movie,start,minutes\n"
	for _, start := range starts {
		programme += "London,Rio,1,Night Bus," + start + ",30\n"
	}
	type file = map[string]string
	body, _ := json.Marshal(map[string][]file{"files": {{"name": "rio.toml", "text": venue}, {"name": "week.csv", "text": programme}}})
	return string(body)
}

// state is all that a refused request might have changed.
func (s *site) state() (state string) {
	for _, target := range []string{s.evening + "/seats", "/v1/bookings", "/v1/cinemas", "/v1/shows", "/v1/coupons", "/v1/brand"} {
		state += s.staff.get(target).is(200).Body.String()
	}
	return state
}

func TestBadInputNamesItsCauseAndChangesNothing(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		s.Clock.Advance(3*24*time.Hour + 3*time.Hour) // half an hour into the matinee
		hold, booking := s.evening+"/bookings", s.staff.hold(s.evening, "B1")
		before := s.state()

		const invalid = "invalid-request"
		for _, test := range []struct {
			method, target, body string
			status               int
			problem, words       string
		}{
			{"POST", hold, seatsBody("A1 Z9"), 422, "unknown-seat", "Z9"},
			{"POST", hold, seatsBody("A1 A2 A1"), 422, "repeated-seat", "A1"},
			{"POST", hold, `{"count": 11}`, 422, "too-many-seats", "at most 10"},
			{"POST", hold, `{"count": 5}`, 409, "no-seats-together", "5"},
			{"POST", s.matinee + "/bookings", seatsBody("A1"), 409, "sales-closed", "14:00"},
			{"POST", hold, `{"seats": []}`, 400, invalid, "no seats"},
			{"POST", hold, ``, 400, invalid, "no seats"},
			{"POST", hold, `null`, 400, invalid, "no seats"},
			{"POST", hold, `{"count": -1}`, 400, invalid, "no seats"},
			{"POST", hold, `{"seats": ["A1"], "count": 1}`, 400, invalid, "either"},
			{"POST", hold, `{"count": 1, "class": "royal"}`, 400, invalid, "royal"},
			{"POST", hold, `{"count": 1, "email": "patron"}`, 400, invalid, "email"},
			{"POST", hold, `{"count": 1, "phone": "12"}`, 400, invalid, "phone"},
			{"POST", hold, `{"count": 1, "name": "a\u0000"}`, 400, invalid, "name"},
			{"POST", hold, `{"count": 1, "coupon": "NONE"}`, 409, "coupon-refused", "NONE"},
			{"POST", hold, `{"count": 1, "add_ons": {"caviar": 1}}`, 400, invalid, "caviar"},
			{"POST", hold, `{"seats": ["A1"], "colour": "red"}`, 400, invalid, "colour"},
			{"POST", hold, `{"seats": "A1"}`, 400, invalid, "seats"},
			{"POST", hold, `{"count": 1.5}`, 400, invalid, "count"},
			{"POST", hold, `{"seats": ["A1"]`, 400, invalid, "JSON"},
			{"POST", hold, `{"seats": ["A1"]} {}`, 400, invalid, "JSON"},
			{"POST", hold, `["A1"]`, 400, invalid, "array"},
			{"POST", "/v1/shows/nonesuch/bookings", seatsBody("A1"), 404, "not-found", "nonesuch"},
			{"POST", "/v1/shows/%00/bookings", seatsBody("A1"), 404, "not-found", "id"},

			{"PATCH", booking, seatsBody("A1 Z9"), 422, "unknown-seat", "Z9"},
			{"PATCH", booking, `{"seats": []}`, 400, invalid, "no seats"},
			{"POST", booking + "/confirm", ``, 400, invalid, "id"},
			{"POST", booking + "/confirm", paymentBody("p", "maybe", "1"), 400, invalid, "maybe"},
			{"POST", booking + "/confirm", paymentBody("p", "success", "-1"), 400, invalid, "amount"},
			{"POST", booking + "/confirm", paymentBody("p", "success", "1e30"), 400, invalid, "amount"},
			{"POST", booking + "/payments", ``, 400, invalid, "no way of paying"},
			{"GET", booking + "/tickets", ``, 409, "not-paid", "pending"},
			{"DELETE", booking, ``, 405, "method-not-allowed", "GET or PATCH"},
			{"GET", "/v1/nothing", ``, 404, "not-found", "/docs"},

			{"GET", "/v1/shows?date=tomorrow", ``, 400, invalid, "date"},
			{"GET", "/v1/shows?together=four", ``, 400, invalid, "together"},
			{"GET", "/v1/shows?cursor=%00", ``, 400, invalid, "cursor"},
			{"GET", "/v1/cities?cursor=%21", ``, 400, invalid, "cursor"},
			{"GET", "/v1/bookings?cursor=x", ``, 400, invalid, "cursor"},
			{"GET", "/v1/refunds?status=lost", ``, 400, invalid, "status"},
			{"GET", "/v1/deliveries?status=lost", ``, 400, invalid, "status"},
			{"GET", "/v1/points?currency=INR", ``, 400, invalid, "email"},
			{"GET", "/v1/points?email=patron@example.com", ``, 400, invalid, "currency"},

			{"POST", "/v1/imports", ``, 400, invalid, "no files"},
			{"POST", "/v1/imports", importBody(london+"sofas = 2\n", "2031-02-01 20:00"), 400, invalid, "rio.toml:10"},
			{"POST", "/v1/imports", importBody(london, "2031-02-01 20:00", "2031-03-30 01:30"), 400, invalid, "week.csv:3"},
			{"POST", "/v1/imports", importBody(london, "2031-10-26 01:30"), 400, invalid, "week.csv:2"},
			{"PUT", "/v1/coupons/HALF", `{"percent": 150}`, 400, invalid, "percent"},
			{"PUT", "/v1/coupons/HALF", `{"code": "ALL", "percent": 50}`, 400, invalid, "path"},
			{"PATCH", "/v1/brand", `{"name": "Regal", "colour": "red"}`, 400, invalid, "colour"},
			{"PUT", "/v1/brand/logo", `<svg/>`, 400, invalid, "PNG"},
			{"POST", "/v1/sessions", `{"code": "12345678"}`, 400, invalid, "email"},
			{"POST", "/v1/sessions", `{"email": "patron@example.com", "link": "x"}`, 400, invalid, "alone"},
			{"POST", "/v1/sessions", `{"email": "patron@example.com"}`, 403, "forbidden", "sends no email"},
		} {
			s.staff.do(test.method, test.target, test.body).refused(test.status, test.problem).saying(test.words)
		}
		s.staff.keyed(strings.Repeat("k", 256)).post(hold, seatsBody("A1")).refused(400, invalid).saying("idempotency key")

		if after := s.state(); after != before {
			t.Errorf("the state changed from\n%s\nto\n%s", before, after)
		}
	})
}

// PostgreSQL refuses text with a NUL or invalid UTF-8, where SQLite takes it.
func TestNoParameterMakesTheServerFail(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		for path, item := range described().Paths.Map() {
			for method, operation := range item.Operations() {
				for _, odd := range []string{"%00", "%ff", "-99999999999", "eyJSZWNlaXZlciI6Ilx1MDAwMCJ9"} {
					target := placeholder.ReplaceAllLiteralString(path, odd)
					s.staff.do(method, target, "").letThrough("staff")
					for _, p := range operation.Parameters {
						if p.Value.In == "query" {
							s.staff.do(method, target+"?"+p.Value.Name+"="+odd, "").letThrough("staff")
						}
					}
				}
			}
		}
	})
}

func TestAnOversizedBodyIsRefusedWhetherOrNotItsLengthIsDeclared(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), "", app.Config{})
	before := s.state()
	for _, test := range []struct {
		method, target, start string
		limit                 int
	}{
		{"POST", s.evening + "/bookings", seatsBody("A1"), 64 << 10},
		{"POST", "/v1/sessions", "{}", 64 << 10},
		{"POST", "/v1/providers/stripe/webhook", "{}", 1 << 20},
		{"PUT", "/v1/brand/logo", "", 2 << 20},
	} {
		body := test.start + strings.Repeat(" ", test.limit+1-len(test.start))
		s.staff.do(test.method, test.target, body).refused(413, "too-large")
		s.staff.send(test.method, test.target, io.MultiReader(strings.NewReader(body))).refused(413, "too-large")
	}
	if s.state() != before {
		t.Error("something changed")
	}
	s.staff.post(s.evening+"/bookings", strings.Repeat(" ", 64<<10-len(seatsBody("A1")))+seatsBody("A1")).is(201)
}
