package api_test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

const rivalsBuyer = `"name": "Zebedee", "email": "zebedee@rival.example", "phone": "+919876500000"`

// rivalsSales has a partner make one sale of each kind, and returns their ids by the path that takes them.
func rivalsSales(s *site, rival client) map[string][]string {
	hold := func(seat string) string {
		return rival.post(s.evening+"/bookings", `{"seats": ["`+seat+`"], `+rivalsBuyer+`}`).is(201).at("id")
	}
	paid, cancelled, held, inOrder := hold("A1"), hold("A2"), hold("A3"), hold("A4")
	payment := rival.post("/v1/bookings/"+paid+"/confirm", paymentBody("1", "success", "20000")).is(200).at("payments.0.id")
	rival.post("/v1/bookings/"+cancelled+"/confirm", paymentBody("2", "success", "20000")).is(200)
	refund := rival.post("/v1/bookings/"+cancelled+"/cancel", "").is(200).at("refunds.0.id")
	rival.place(`"bookings": ["` + inOrder + `"], "gift_cards": [50000]`).is(201)
	cards := rival.place(`"gift_cards": [50000], ` + rivalsBuyer).is(201).at("id")
	party := rival.post(s.evening+"/waitlist", `{"count": 4, "class": "premium", `+rivalsBuyer+`}`).is(201).at("id")
	return map[string][]string{
		"/v1/bookings/": {paid, held}, "/v1/orders/": {paid, inOrder, cards},
		"/v1/payments/": {payment}, "/v1/refunds/": {refund}, "/v1/waitlist/": {party},
	}
}

// partnersRoutes are those that a partner's key can call besides the public's, the buyers' and those that name a sale.
var partnersRoutes = []string{
	"GET /v1/refunds", "GET /v1/changes", "POST /v1/cinemas/{id}/scans", "GET /v1/shows/{id}/allocations",
	"GET /v1/reports/channels", "GET /v1/reports/channels.csv", "GET /v1/reports/channels.xlsx",
}

// Every route is in whoMayCall, so a new one is tried here too.
func TestNoRightButReadReachesAnotherChannelsSales(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), "loyalty = 10", app.Config{})
	theirs := rivalsSales(s, s.key(keys.Scope{Channel: "rival"}).buyer("42"))
	everything := func() string {
		return s.staff.get("/v1/bookings").Body.String() + s.staff.get("/v1/orders").Body.String()
	}
	before := everything()

	allButRead := slices.DeleteFunc(slices.Clone(keys.Rights), func(r keys.Right) bool { return r == keys.Read })
	var scopes []keys.Scope
	for _, right := range allButRead {
		scopes = append(scopes, keys.Scope{Rights: []keys.Right{right}, Channel: "ours"}, keys.Scope{Rights: []keys.Right{right}})
	}
	for _, scope := range append(scopes, keys.Scope{Rights: allButRead, Channel: "ours"}) {
		key, who := s.key(scope), fmt.Sprint(scope.Rights, scope.Channel)
		for route, rule := range whoMayCall {
			right := keys.Right(strings.Fields(rule)[0])
			ownDoor := right == keys.Admit && scope.Channel == "" && scope.Allows(keys.Admit)
			if rule == "anybody" || ownDoor {
				continue
			}
			hasRight := scope.Allows(right) || right == keys.Read && slices.ContainsFunc(scope.Rights, func(r keys.Right) bool {
				return r == keys.Book || r == keys.Confirm || r == keys.Manage
			})
			method, pattern, _ := strings.Cut(route, " ")
			prefix, _, _ := strings.Cut(pattern, "{id}")
			if ids := theirs[prefix]; ids != nil {
				for _, id := range ids {
					target := placeholder.ReplaceAllString(strings.NewReplacer("{id}", id, "{seat}", "A1").Replace(pattern), "1")
					if a := key.do(method, target, ""); !hasRight || right == keys.Counter {
						a.refused(403, "forbidden")
					} else if a.Code != 404 {
						t.Errorf("for %s, %s", who, a)
					}
				}
				continue
			}
			show := s.Evening
			if method != "GET" { // a manager may cancel it
				show = 1
			}
			target := strings.NewReplacer("shows/{id}", "shows/"+show.String(), "cinemas/{id}", "cinemas/"+s.Cinema.String()).Replace(pattern)
			a := key.do(method, placeholder.ReplaceAllString(target, "1"), "")
			open := strings.Contains(rule, "header") || slices.Contains(partnersRoutes, route)
			if !hasRight || scope.Channel != "" && !open {
				a.refused(403, "forbidden")
			}
			// The rival's are the only sales, and each has one of these.
			for _, trace := range []string{"ebedee", "9876500000", "rival", s.Evening.String() + "-", s.Cinema.String() + "-"} {
				if a.Code >= 500 || strings.Contains(a.Body.String(), trace) {
					t.Errorf("for %s, %s", who, a)
				}
			}
			if a.Code == 200 && strings.HasPrefix(pattern, "/v1/reports/") && !slices.Contains(partnersRoutes, route) {
				t.Errorf("for %s, %s", who, a)
			}
		}
	}
	if after := everything(); after != before {
		t.Errorf("the sales changed from %s to %s", before, after)
	}
}

func TestPartnersLearnNothingOfEachOtherByChoosingTheSameNames(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "loyalty = 10", app.Config{})
		s.staff.post(s.evening+"/block", seatsBody("B4")).is(204)
		selling := []keys.Right{keys.Book, keys.Confirm, keys.Admit}
		rival := s.key(keys.Scope{Channel: "rival"})
		theirs := rivalsSales(s, rival.buyer("42"))
		paid, held := theirs["/v1/bookings/"][0], theirs["/v1/bookings/"][1]
		s.Work()
		rival.buyer("42").get("/v1/points?currency=INR").is(200).has("points", "2000")
		scan := `{"code": "` + rival.get("/v1/bookings/"+paid+"/tickets").is(200).at("items.0.code") + `"}`
		scans := "/v1/cinemas/" + s.Cinema.String() + "/scans"

		for i, scope := range []keys.Scope{{Rights: selling, Channel: "Ours"}, {Rights: selling}, {Rights: selling}} {
			key := s.key(scope)
			buyer := key.buyer("42").keyed("first")
			key.get("/v1/bookings?email=zebedee@rival.example").has("items", "[]")
			key.buyer("42").get("/v1/orders").has("items", "[]")
			key.get("/v1/refunds").has("items", "[]")
			key.get("/v1/reports/channels?channel=rival").is(200).has("items", "[]")
			key.get("/v1/points?currency=INR&email=zebedee@rival.example").refused(403, "forbidden")
			key.post(s.matinee+"/bookings", `{"count": 1, "points": 100, "email": "ann@example.com"}`).refused(409, "not-enough-points").saying("signed in")
			key.get(s.evening+"/prices?channel=counter").refused(403, "forbidden")
			key.place(`"bookings": ["`+held+`"]`).refused(404, "not-found")

			own := buyer.post(s.evening+"/bookings", seatsBody(fmt.Sprint("C", 3+i))).is(201).has("buyer", "42").at("id")
			key.place(`"bookings": ["`+own+`", "`+held+`"]`).refused(404, "not-found")
			key.post("/v1/bookings/"+own+"/confirm", paymentBody("1", "success", "20000")).is(200)
			again := key.hold(s.matinee, fmt.Sprint("A", 1+i))
			key.post(again+"/confirm", paymentBody("1", "success", "20000")).refused(409, "payment-conflict")
			key.get("/v1/bookings/"+own).has("payments.0.reference", "1")
			key.buyer("42").post(s.evening+"/waitlist", `{"count": 4, "class": "premium", `+rivalsBuyer+`}`).is(201).has("buyer", "42")
			key.buyer("42").get("/v1/bookings").has("items.*.id", own)
			key.get("/v1/reports/channels").has("totals.*.total", "20000")

			if scope.Channel == "" {
				key.buyer("partner:rival/42").get("/v1/bookings").refused(400, "invalid-request")
				key.post(scans, scan).is(200).has("booking", paid)
				continue
			}
			key.post(scans, scan).is(200).has("verdict", "not-a-ticket").has("booking", "")
			key.buyer("42").get("/v1/points?currency=INR").is(200).has("points", "0")
			s.key(keys.Scope{Channel: "ours"}).get("/v1/bookings").has("items.*.channel", "ours ours")
			s.staff.place(`"bookings": ["`+path.Base(again)+`", "`+s.staff.post(s.matinee+"/bookings", seatsBody("B1")).at("id")+`"]`).
				refused(400, "invalid-request").saying("another channel")
		}
		rival.get("/v1/refunds").has("items.*.id", theirs["/v1/refunds/"][0])
		s.staff.get("/v1/bookings/"+paid).has("channel", "rival").has("buyer", "partner:rival/42")
		s.Audit()
	})
}
