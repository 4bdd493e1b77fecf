package api_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

// soundBodies get past a route's checks of its body, so that only the key's reach can refuse it.
var soundBodies = map[string]string{
	"POST /v1/shows/{id}/bookings":             `{"count": 1}`,
	"POST /v1/shows/{id}/waitlist":             `{"count": 9, "email": "party@example.com"}`,
	"POST /v1/shows/{id}/block":                `{"seats": ["B8"]}`,
	"POST /v1/shows/{id}/unblock":              `{"seats": ["B8"]}`,
	"PUT /v1/shows/{id}/waiting-room":          `{"switch": "off"}`,
	"POST /v1/shows/{id}/move":                 `{"start": "2031-01-23 20:00"}`,
	"POST /v1/shows/{id}/move/preview":         `{"start": "2031-01-23 20:00"}`,
	"POST /v1/cinemas/{id}/out-of-use":         `{"screen": "1", "out_of_use": ["B7"]}`,
	"POST /v1/cinemas/{id}/out-of-use/preview": `{"screen": "1", "out_of_use": ["B7"]}`,
	"POST /v1/cinemas/{id}/copy-last-week":     `{"week": "2031-01-30"}`,
	"POST /v1/cinemas/{id}/shows":              `{"shows": [{"screen": "1", "movie": "Late", "start": "2031-01-25 18:00", "minutes": 90}]}`,
	"POST /v1/catalog/cinemas/{id}/screens":    `{"name": "2", "plan": "A rr"}`,
	"POST /v1/bookings/{id}/confirm":           `{"payment": {"id": "again", "status": "pending"}}`,
	"POST /v1/orders":                          `{"cinema": "CINEMA", "gift_cards": [1000]}`,
	"POST /v1/gift-cards/print":                `{"code": "CODE"}`,
	"POST /v1/gift-cards/freeze":               `{"code": "CODE"}`,
	"POST /v1/gift-cards/unfreeze":             `{"code": "CODE"}`,
	"POST /v1/customers/{id}/credits":          `{"points": 5, "currency": "INR", "reason": "Goodwill"}`,
	"POST /v1/imports":                         `{"files": [{"name": "a.csv", "text": "city,cinema,screen,movie,start,minutes\nPune,Regal,1,Late,2031-01-26 10:00,90"}]}`,
}

func TestAnotherCinemasKeyGetsNothingFromAnyRoute(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), "", app.Config{})
	booking, refunded := s.staff.hold(s.evening, "A1"), s.staff.hold(s.evening, "A2")
	s.pay(booking)
	s.pay(refunded)
	cinema := s.public.get(s.evening).at("cinema_id")
	ids := strings.NewReplacer(
		"/v1/shows/{id}", s.evening, "/v1/bookings/{id}", booking, "orders/{id}", "orders/"+strings.TrimPrefix(booking, "/v1/bookings/"),
		"payments/{id}", "payments/"+s.staff.get(booking).at("payments.0.id"), "cinemas/{id}", "cinemas/"+cinema, "{seat}", "A1", "{token}", "unknown",
		"{screen}", s.staff.get("/v1/catalog/cinemas/"+cinema+"/screens").at("items.0.id"),
		"refunds/{id}", "refunds/"+s.staff.post(refunded+"/cancel", "").at("refunds.0.id"),
		"waitlist/{id}", "waitlist/"+s.staff.post(s.evening+"/waitlist", `{"count": 7, "email": "party@example.com"}`).at("id"),
	)
	values := strings.NewReplacer("CINEMA", cinema, "CODE", s.issue(1000))
	other := s.staff.post("/v1/catalog/cinemas", `{"name": "Plaza", "city": "Pune", "timezone": "Asia/Kolkata", "currency": "INR", "prices": {"regular": 100}}`)
	plaza, err := catalog.ParseID(other.at("id"))
	if err != nil {
		t.Fatal(other)
	}
	theirs := s.key(keys.Scope{Cinemas: []catalog.ID{plaza}})
	state := func() string {
		return fmt.Sprint(s.staff.get("/v1/bookings").Body, s.public.get("/v1/shows").Body, s.public.get(s.evening+"/seats").Body,
			s.staff.get("/v1/catalog/cinemas/"+cinema).Body, s.staff.get("/v1/catalog/cinemas/"+cinema+"/screens").Body)
	}
	before := state()
	for _, route := range slices.Sorted(maps.Keys(whoMayCall)) {
		// Movies, customers and the newsletter belong to no cinema, and a gift card pays at any.
		if whoMayCall[route] == "anybody" || strings.HasPrefix(route, "GET /v1/catalog/movies") ||
			route == "POST /v1/gift-cards/check" || route == "POST /v1/gift-cards/find" ||
			strings.HasPrefix(route, "GET /v1/catalog/translations") ||
			route == "POST /v1/customers" || route == "PUT /v1/newsletter" {
			continue
		}
		method, path, _ := strings.Cut(route, " ")
		target := placeholder.ReplaceAllString(ids.Replace(path), "1")
		if strings.Contains(path, "/reports/") {
			target += "?from=2031-01-20&to=2031-01-24&cinema=" + cinema
		}
		caller := theirs
		if strings.Contains(path, "/queue") {
			caller = theirs.buyer("patron")
		}
		a := caller.do(method, target, values.Replace(soundBodies[route]))
		switch text := a.Body.String(); {
		case a.Code == 403, a.Code == 404:
		case route == "POST /v1/imports" && a.Code == 400 && strings.Contains(text, "Regal"):
		case method == "GET" && target == path && !strings.Contains(text, cinema) && !strings.Contains(text, strings.TrimPrefix(s.evening, "/v1/shows/")):
		default:
			t.Errorf("%s: %s", route, a)
		}
	}
	if after := state(); after != before {
		t.Errorf("it was %s\nand is now %s", before, after)
	}
}
