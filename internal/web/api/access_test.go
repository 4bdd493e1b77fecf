package api_test

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/sell/customers"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

var placeholder = regexp.MustCompile(`\{\w+\}`)

// whoMayCall says who may call each route: anybody, or a key with a right. After that come "local" for
// a key that is limited to some cinemas, "header" for one with Usher-Buyer, and "token" for a buyer token.
var whoMayCall = map[string]string{
	"GET /healthz":                         "anybody",
	"GET /readyz":                          "anybody",
	"GET /v1/cities":                       "anybody",
	"GET /v1/cinemas":                      "anybody",
	"GET /v1/movies":                       "anybody",
	"GET /v1/movies/{id}/poster":           "anybody",
	"GET /v1/movies/{id}/still":            "anybody",
	"GET /v1/shows":                        "anybody",
	"GET /v1/shows/{id}":                   "anybody",
	"GET /v1/shows/{id}/seats":             "anybody",
	"GET /v1/shows/{id}/events":            "anybody",
	"GET /v1/brand":                        "anybody",
	"GET /v1/brand/logo":                   "anybody",
	"POST /v1/sessions":                    "anybody",
	"POST /v1/providers/{account}/webhook": "anybody",

	"GET /v1/bookings":                            "read local header token",
	"GET /v1/bookings/{id}":                       "read local header token",
	"GET /v1/bookings/{id}/refund-quote":          "read local header token",
	"GET /v1/points":                              "read local header token",
	"POST /v1/shows/{id}/bookings":                "book local header token",
	"PATCH /v1/bookings/{id}":                     "book local header token",
	"POST /v1/bookings/{id}/cancel":               "book local header token",
	"POST /v1/bookings/{id}/payments":             "book local header token",
	"POST /v1/bookings/{id}/payments/check":       "book local header token",
	"GET /v1/bookings/{id}/tickets":               "book local header token",
	"GET /v1/bookings/{id}/tickets/{seat}/qr.png": "book local header token",
	"GET /v1/bookings/{id}/tickets.pdf":           "book local header token",
	"GET /v1/bookings/{id}/show.ics":              "book local header token",
	"POST /v1/shows/{id}/queue":                   "book local header token",
	"GET /v1/shows/{id}/queue/{token}":            "book local header token",
	"POST /v1/shows/{id}/waitlist":                "book local header token",
	"GET /v1/waitlist/{id}":                       "read local header token",
	"DELETE /v1/waitlist/{id}":                    "book local header token",
	"POST /v1/bookings/{id}/confirm":              "confirm local header",

	"GET /v1/bookings/{id}/exchange-quote":       "read local header token",
	"POST /v1/bookings/{id}/exchange":            "book local header token",
	"POST /v1/bookings/{id}/collect":             "admit local",
	"GET /v1/orders":                             "read local header token",
	"GET /v1/orders/{id}":                        "read local header token",
	"GET /v1/orders/{id}/refund-quote":           "read local header token",
	"POST /v1/orders":                            "book local header token",
	"GET /v1/orders/{id}/documents":              "read local header token",
	"GET /v1/orders/{id}/documents/{number}/pdf": "read local header token",
	"PATCH /v1/orders/{id}":                      "book local header token",
	"POST /v1/orders/{id}/cancel":                "book local header token",
	"POST /v1/orders/{id}/payments":              "book local header token",
	"POST /v1/orders/{id}/payments/check":        "book local header token",
	"POST /v1/orders/{id}/confirm":               "confirm local header",
	"POST /v1/orders/{id}/collect":               "admit local",
	"POST /v1/payments/{id}/return":              "book local header token",
	"POST /v1/payments/{id}/tender":              "confirm local",
	"GET /v1/cinemas/{id}/unpaid-invoices":       "read local",

	"POST /v1/cinemas/{id}/sales":       "counter local header",
	"POST /v1/orders/{id}/take-payment": "counter local header",
	"POST /v1/cinemas/{id}/look-up":     "counter local",
	"GET /v1/cinemas/{id}/pickups":      "counter local",
	"GET /v1/cinemas/{id}/cash-up":      "counter local",
	"POST /v1/cinemas/{id}/cash-up":     "counter local",
	"GET /v1/cashiers":                  "counter local",
	"POST /v1/bookings/{id}/refund":     "manage local",
	"POST /v1/orders/{id}/refund":       "manage local",
	"POST /v1/bookings/{id}/resend":     "book local",
	"POST /v1/orders/{id}/resend":       "book local",

	"GET /v1/changes": "read local",

	"GET /v1/webhooks":                        "manage",
	"POST /v1/webhooks":                       "manage",
	"GET /v1/webhooks/{name}":                 "manage",
	"DELETE /v1/webhooks/{name}":              "manage",
	"POST /v1/webhooks/{name}/replace-secret": "manage",
	"POST /v1/webhooks/{name}/enable":         "manage",
	"GET /v1/text-messages":                   "manage",
	"PUT /v1/text-messages":                   "manage",
	"DELETE /v1/text-messages":                "manage",
	"POST /v1/text-messages/trial":            "manage",
	"GET /v1/brand/pages":                     "anybody",
	"PATCH /v1/brand/pages":                   "manage",

	"POST /v1/gift-cards/print":               "manage local",
	"POST /v1/gift-cards/check":               "book local header token",
	"GET /v1/gift-cards/liability":            "read local",
	"POST /v1/gift-cards/find":                "manage local",
	"POST /v1/gift-cards/freeze":              "manage local",
	"POST /v1/gift-cards/unfreeze":            "manage local",
	"POST /v1/cinemas/{id}/gift-cards":        "manage local",
	"POST /v1/cinemas/{id}/gift-cards/import": "manage local",

	"GET /v1/reports/takings":          "read local",
	"GET /v1/reports/takings.csv":      "read local",
	"GET /v1/reports/takings.xlsx":     "read local",
	"GET /v1/reports/occupancy":        "read local",
	"GET /v1/reports/occupancy.csv":    "read local",
	"GET /v1/reports/occupancy.xlsx":   "read local",
	"GET /v1/reports/distributor":      "read local",
	"GET /v1/reports/distributor.csv":  "read local",
	"GET /v1/reports/distributor.xlsx": "read local",
	"GET /v1/reports/tax":              "read local",
	"GET /v1/reports/tax.csv":          "read local",
	"GET /v1/reports/tax.xlsx":         "read local",
	"GET /v1/reports/day":              "read local",
	"GET /v1/reports/day.csv":          "read local",
	"GET /v1/reports/day.xlsx":         "read local",
	"GET /v1/reports/products":         "read local",
	"GET /v1/reports/products.csv":     "read local",
	"GET /v1/reports/products.xlsx":    "read local",
	"GET /v1/reports/journal":          "read local",
	"GET /v1/reports/journal.csv":      "read local",
	"GET /v1/reports/journal.xlsx":     "read local",
	"GET /v1/reports/journal.ledger":   "read local",
	"GET /v1/reports/documents":        "read local",
	"GET /v1/reports/documents.csv":    "read local",
	"GET /v1/reports/documents.xlsx":   "read local",
	"GET /v1/reports/refunds":          "read local",
	"GET /v1/reports/refunds.csv":      "read local",
	"GET /v1/reports/refunds.xlsx":     "read local",
	"GET /v1/reports/bookings":         "read local",
	"GET /v1/reports/bookings.csv":     "read local",
	"GET /v1/reports/bookings.xlsx":    "read local",

	"GET /v1/memberships":                    "read local header token",
	"GET /v1/memberships/{id}":               "read local header token",
	"POST /v1/member-cards/find":             "manage local",
	"POST /v1/memberships/{id}/end":          "manage local",
	"POST /v1/memberships/{id}/resume":       "manage local",
	"POST /v1/memberships/{id}/replace-card": "manage local",
	"GET /v1/cinemas/{id}/memberships":       "read local",
	"POST /v1/cinemas/{id}/memberships":      "manage local",

	"GET /v1/refunds":                                      "read local",
	"GET /v1/shows/{id}/cancellation":                      "read local",
	"GET /v1/shows/{id}/waiting-room":                      "read local",
	"PUT /v1/shows/{id}/waiting-room":                      "manage local",
	"POST /v1/cinemas/{id}/scans":                          "admit local",
	"POST /v1/bookings/{id}/tickets/{seat}/undo-admission": "admit local",

	"POST /v1/refunds/{id}/paid":               "confirm local",
	"POST /v1/shows/{id}/cancel":               "manage local",
	"POST /v1/shows/{id}/hire":                 "manage local",
	"POST /v1/shows/{id}/replace-link":         "manage local",
	"POST /v1/shows/{id}/block":                "manage local",
	"PUT /v1/shows/{id}/blocked-places":        "manage local",
	"POST /v1/shows/{id}/unblock":              "manage local",
	"POST /v1/shows/{id}/move":                 "manage local",
	"POST /v1/shows/{id}/move/preview":         "manage local",
	"GET /v1/cinemas/{id}/out-of-use":          "read local",
	"POST /v1/cinemas/{id}/out-of-use":         "manage local",
	"POST /v1/cinemas/{id}/out-of-use/preview": "manage local",
	"POST /v1/imports":                         "manage local",
	"POST /v1/cinemas/{id}/shows":              "manage local",
	"POST /v1/cinemas/{id}/copy-last-week":     "manage local",
	"PATCH /v1/shows/{id}":                     "manage local",
	"DELETE /v1/shows/{id}":                    "manage local",
	"GET /v1/coupons":                          "manage",
	"GET /v1/coupons/{code}/codes":             "manage",
	"GET /v1/coupons/{code}/codes.csv":         "manage",
	"PUT /v1/coupons/{code}":                   "manage",
	"DELETE /v1/coupons/{code}":                "manage",
	"GET /v1/deliveries":                       "manage",
	"POST /v1/deliveries/{id}/retry":           "manage",
	"POST /v1/personal-data/export":            "manage",
	"POST /v1/personal-data/erase":             "manage",
	"PATCH /v1/brand":                          "manage",
	"PUT /v1/brand/logo":                       "manage",
	"DELETE /v1/brand/logo":                    "manage",
	"PUT /v1/movies/{id}/poster":               "manage",
	"PUT /v1/movies/{id}/still":                "manage",
	"DELETE /v1/movies/{id}/poster":            "manage",
	"DELETE /v1/movies/{id}/still":             "manage",

	"GET /v1/reports/channels":       "read local",
	"GET /v1/reports/channels.csv":   "read local",
	"GET /v1/reports/channels.xlsx":  "read local",
	"GET /v1/shows/{id}/allocations": "read local",

	"GET /v1/coupons/{code}":                "manage",
	"GET /v1/catalog/seasons/{name}":        "manage local",
	"GET /v1/distributors/{name}":           "manage",
	"GET /v1/newsletter":                    "read local",
	"GET /v1/price-lists/{currency}/{name}": "manage local",
	"GET /v1/shows/{id}/blocked-places":     "manage local",
	"GET /v1/web-apps":                      "manage",
	"PUT /v1/web-apps":                      "manage",

	"GET /v1/shows/{id}/prices":                "read local header token",
	"GET /v1/price-lists":                      "manage local",
	"PUT /v1/price-lists/{currency}/{name}":    "manage",
	"DELETE /v1/price-lists/{currency}/{name}": "manage",

	"GET /v1/catalog/movies/{id}/terms":                 "manage",
	"PUT /v1/catalog/movies/{id}/terms":                 "manage",
	"GET /v1/distributors":                              "manage",
	"PUT /v1/distributors/{name}":                       "manage",
	"GET /v1/cinemas/{id}/returns":                      "manage local",
	"GET /v1/cinemas/{id}/next-returns":                 "manage local",
	"GET /v1/cinemas/{id}/return-schedule":              "manage local",
	"PUT /v1/cinemas/{id}/return-schedule":              "manage local",
	"GET /v1/cinemas/{id}/returns/{return}":             "manage local",
	"GET /v1/cinemas/{id}/returns/{return}/return.xlsx": "manage local",
	"POST /v1/cinemas/{id}/returns/{return}/send":       "manage local",

	"GET /v1/customers":               "manage local",
	"POST /v1/customers":              "manage local",
	"GET /v1/customers/{id}":          "manage local",
	"PATCH /v1/customers/{id}":        "manage local",
	"GET /v1/customers/{id}/orders":   "manage local",
	"GET /v1/customers/{id}/credits":  "manage local",
	"POST /v1/customers/{id}/credits": "manage local",
	"POST /v1/customers/{id}/merge":   "manage",
	"PUT /v1/newsletter":              "book local",
	"GET /v1/newsletter.csv":          "manage",
	"POST /v1/cinemas/{id}/move-in":   "manage local",

	"GET /v1/catalog/cinemas":                          "manage local",
	"POST /v1/catalog/cinemas":                         "manage",
	"GET /v1/catalog/cinemas/{id}":                     "manage local",
	"PUT /v1/catalog/cinemas/{id}":                     "manage local",
	"GET /v1/catalog/cinemas/{id}/screens":             "manage local",
	"POST /v1/catalog/cinemas/{id}/screens":            "manage local",
	"GET /v1/catalog/cinemas/{id}/screens/{screen}":    "manage local",
	"PATCH /v1/catalog/cinemas/{id}/screens/{screen}":  "manage local",
	"DELETE /v1/catalog/cinemas/{id}/screens/{screen}": "manage local",
	"GET /v1/catalog/movies":                           "manage local",
	"GET /v1/catalog/translations/{language}":          "manage local",
	"GET /v1/catalog/seasons":                          "manage local",
	"POST /v1/catalog/movies":                          "manage",
	"GET /v1/catalog/movies/{id}":                      "manage local",
	"POST /v1/catalog/movies/{id}/merge":               "manage",
	"DELETE /v1/catalog/movies/{id}":                   "manage",
	"DELETE /v1/catalog/seasons/{name}":                "manage",
	"PUT /v1/catalog/movies/{id}":                      "manage",
	"PUT /v1/catalog/seasons/{name}":                   "manage",
}

func TestEveryRouteHasItsAccessDecidedAndDescribed(t *testing.T) {
	for path, item := range described().Paths.Map() {
		for method, operation := range item.Operations() {
			rule, schemes := whoMayCall[method+" "+path], 1
			switch {
			case rule == "":
				t.Errorf("%s %s is not in the table of access", method, path)
			case rule == "anybody":
				schemes = 0
			case strings.Contains(rule, "token"):
				schemes = 2
			}
			if len(*operation.Security) != schemes {
				t.Errorf("%s %s is described with %v", method, path, *operation.Security)
			}
		}
	}
}

func TestEachCredentialReachesItsRoutesAndNoOthers(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		expired := s.guest()
		s.Clock.Advance(customers.SessionLifetime)
		strangers := []client{
			s.public, expired, s.bearer(""), s.bearer(keys.Prefix + "wrong"), s.bearer(customers.Prefix + "wrong.wrong"), s.public.buyer("patron"),
			s.public.with("Authorization", strings.Replace(s.staff.header.Get("Authorization"), "Bearer", "Basic", 1)),
		}
		callers := map[string]client{
			"local": s.key(keys.Scope{Cinemas: []catalog.ID{1}}), "header": s.staff.buyer("patron"), "token": s.guest(),
			"token and header": s.guest().buyer("patron"),
		}
		for _, right := range keys.Rights {
			callers[string(right)] = s.key(keys.Scope{Rights: []keys.Right{right, keys.Read}}) // channels_test.go tries those without it
		}

		for route, rule := range whoMayCall {
			s.Clock.Advance(time.Minute) // or the strangers would reach their network's limit
			// Nothing has the id 1, so a call that is let through changes nothing.
			method, target, _ := strings.Cut(placeholder.ReplaceAllString(route, "1"), " ")
			for _, stranger := range strangers {
				if a := stranger.do(method, target, ""); rule == "anybody" {
					a.letThrough("a stranger")
				} else if a.refused(401, "unauthorized").Header().Get("WWW-Authenticate") != "Bearer" {
					t.Errorf("%s without a challenge", a)
				}
			}
			allowed := strings.Fields(rule)
			for name, caller := range callers {
				readsToo := allowed[0] == "read" && slices.Contains(keys.Rights, keys.Right(name))
				if a := caller.do(method, target, ""); rule == "anybody" || readsToo || slices.Contains(allowed, name) {
					a.letThrough(name)
				} else {
					a.refused(403, "forbidden")
				}
			}
		}
	})
}

func (a answer) letThrough(who string) {
	a.t.Helper()
	if a.Code == 401 || a.Code == 403 || a.Code == 405 || a.Code >= 500 {
		a.t.Errorf("for %s, %s", who, a)
	}
}

func TestAnotherBuyersOrCinemasBookingIsNotFound(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		owner, patron := s.guest(), s.staff.buyer("patron")
		bookings := []string{owner.hold(s.evening, "A1"), patron.hold(s.matinee, "A1"), s.staff.hold(s.evening, "A2")}
		s.pay(bookings[0])
		before := s.staff.get("/v1/bookings").Body.String()

		for name, other := range map[string]client{
			"token": s.guest(), "header": s.staff.buyer("stranger"), "local": s.key(keys.Scope{Cinemas: []catalog.ID{1}}),
		} {
			other.get("/v1/bookings").is(200).has("items", "[]")
			other.get("/v1/orders").is(200).has("items", "[]")
			for route, rule := range whoMayCall {
				method, rest, onBooking := strings.Cut(strings.Replace(route, "{seat}", "A1", 1), " /v1/bookings/{id}")
				for i := 0; onBooking && strings.Contains(rule, name) && i < len(bookings); i++ {
					other.do(method, bookings[i]+rest, "").refused(404, "not-found").saying("no booking")
				}
				method, rest, onOrder := strings.Cut(route, " /v1/orders/{id}")
				if onOrder && strings.Contains(rule, name) {
					other.do(method, "/v1/orders/"+path.Base(bookings[0])+rest, "").refused(404, "not-found").saying("no order")
				}
			}
		}
		if after := s.staff.get("/v1/bookings").Body.String(); after != before {
			t.Errorf("the bookings changed from %s to %s", before, after)
		}
		owner.get("/v1/bookings").has("items.*.id", path.Base(bookings[0]))
		patron.get("/v1/bookings").has("items.*.id", path.Base(bookings[1]))
	})
}

func TestAKeyForOneCinemaActsThereAndNowhereElse(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		regal, err := catalog.ParseID(s.public.get(s.evening).at("cinema_id"))
		if err != nil {
			t.Fatal(err)
		}
		here, elsewhere := s.key(keys.Scope{Cinemas: []catalog.ID{regal}}), s.key(keys.Scope{Cinemas: []catalog.ID{1}})
		elsewhere.post(s.evening+"/bookings", seatsBody("A1")).refused(403, "forbidden")
		elsewhere.post(s.evening+"/cancel", "").refused(403, "forbidden")
		elsewhere.get(s.evening+"/cancellation").refused(403, "forbidden")

		booking := here.hold(s.evening, "A1")
		s.pay(booking)
		refund := "/v1/refunds/" + here.post(booking+"/cancel", "").is(200).at("refunds.0.id")
		elsewhere.get("/v1/refunds").has("items", "[]")
		elsewhere.post(refund+"/paid", "").refused(404, "not-found")
		here.get("/v1/refunds").has("items.*.amount", "20000")
		here.post(refund+"/paid", "").is(200)
	})
}

func TestAKeyCannotPassForOneOfTheShopsBuyers(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), "", app.Config{})
	guest := s.guest()
	booking := guest.hold(s.evening, "A1")
	for _, caller := range []client{s.staff.buyer(guest.get(booking).at("buyer")), s.staff.buyer(""), s.staff.buyer("patron").buyer("stranger")} {
		caller.get(booking).refused(400, "invalid-request")
	}
}
