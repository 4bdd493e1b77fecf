package api_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

const (
	venues = "/v1/catalog/cinemas"
	roxy   = `{"name": "Roxy", "city": "Pune", "timezone": "Asia/Kolkata", "currency": "INR", "prices": {"regular": 9000}, "refunds": []}`
)

func TestACinemaThatIsReadAndWrittenBackIsUnchanged(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), `
surcharges = [{ days = ["sat"], from = "22:00", until = "02:00", percent = 10 }]
demand = { from = 60, cap = 25 }
ticket_types = [{ name = "child", percent = -30 }, { name = "school", price = "0", prices = { premium = "80" }, channels = ["counter"] }]
family_tickets = [{ name = "Twins", tickets = { child = 2 }, price = "250" }]
price_rules = [{ list = "Opera", days = "sun", from = "12:00", until = "17:00", format = "Live", tag = "opera" }]
formats = [{ name = "3D", surcharge = "40", add_on = "Tea" }]
tax = 18
tax_included = false
tax_code = "9996"
tax_bands = [{ up_to = "105", parts = {} }, { parts = { CGST = 9, SGST = 9 } }]
tax_classes = [{ name = "Food", from = "2031-04-01", parts = { VAT = 5 } }]
fee = { amount = "20", tax = 5 }
add_ons = [{ name = "Tea", price = "50" }]
loyalty = 2
refunds = [{ before = "1h", percent = 50 }]
hold = "90s"
payment_window = "8m"
max_hold = "20m"
max_seats = 6
sales_close = "-15m"
held_per_buyer = 8
held_per_address = 30
reserved_share = 75
reserved_per_buyer = 12
reserved_per_address = 50
no_lone_seats = true
companion_release = "3h"
payments = ["counter"]
tenders = ["cash", "UPI"]
classes = { v = "premium" }
accounts = { "income:tickets" = "4000" }
gift_cards = ["250", "500"]
memberships = [{ name = "Friend", price = "1000", days = 365, early_hours = 48 }]
channels = [
  { name = "Hub", fee = "15", quota = 6, kept_seats = ["A", "B1-B2"], kept_places = 4, release = "2h", screens = ["1"], movies = ["Up, Up"], days = ["sun"] },
  { name = "hub", format = "3D", tag = "opera", closed = true },
]
adverts = "20m"
cleaning = "10m"
address = "1 Station Road"
directions = "Bus 4. No parking."
access = "Level entry."
phone = "020 0000"
postcode = "411001"
region = "MH"
country = "IN"
seller = { name = "Regal Ltd", tax_id = "27A", invoice_prefix = "RG", year_start = 7 }
day_start = "00:00"
week_start = "sun"
[[price_list]]
name = "Opera"`, app.Config{})
	id, _ := catalog.ParseID(s.public.get(s.evening).at("cinema_id"))
	before, _ := showstore.New(s.Store).Cinema(t.Context(), id)
	for field, value := range reflect.ValueOf(before.Policies).Fields() {
		if value.IsZero() {
			t.Fatalf("%s needs a member in the API, and a place in this test", field.Name)
		}
	}
	regal := venues + "/" + id.String()
	read := s.staff.get(regal).has("hold_seconds", "90").Body.String()
	s.staff.do("PUT", regal, read).is(200)
	if after, err := showstore.New(s.Store).Cinema(t.Context(), id); !reflect.DeepEqual(after, before) {
		t.Errorf("%+v became %+v (%v)", before, after, err)
	}
	// This many seconds are one minute, once they have overflowed.
	s.staff.do("PUT", regal, strings.Replace(read, `"hold_seconds":90`, `"hold_seconds":36028797018964028`, 1)).refused(400, "invalid-request")
}

func TestAKeyForOneCinemaSetsUpThatAlone(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		added := s.staff.post(venues, roxy).is(201).has("refunds", "[]").at("id")
		s.staff.post(venues, roxy).is(201).has("id", added)
		s.staff.post(venues, strings.Replace(roxy, "9000", "1", 1)).refused(400, "invalid-request").saying("already a cinema")

		id, _ := catalog.ParseID(added)
		local, own, regal := s.key(keys.Scope{Cinemas: []catalog.ID{id}}), venues+"/"+added, venues+"/"+s.public.get(s.evening).at("cinema_id")
		screen := "/screens/" + s.staff.get(regal+"/screens").has("items.*.capacity", "24").at("items.0.id")
		local.get(venues).has("items.*.name", "Roxy")
		for _, route := range []string{"GET ", "PUT ", "GET /screens", "POST /screens", "GET " + screen, "PATCH " + screen, "DELETE " + screen} {
			method, rest, _ := strings.Cut(route, " ")
			local.do(method, regal+rest, map[string]string{"POST": `{"name": "9", "plan": "A r"}`}[method]).refused(403, "forbidden")
		}
		local.do("PATCH", own+screen, `{"name": "Mine"}`).refused(404, "not-found")
		local.do("PUT", own, strings.Replace(roxy, "Roxy", "Regal", 1)).refused(400, "invalid-request").saying("already a cinema")
		local.do("PUT", own, strings.Replace(roxy, `"refunds": []`, `"payments": ["stripe-north"]`, 1)).refused(403, "forbidden")
		local.do("PUT", own, strings.Replace(roxy, "Roxy", "Rex", 1)).is(200).has("name", "Rex")

		local.post(own+"/screens", `{"name": "1", "plan": "A ll"}`).refused(400, "invalid-request").saying(`"recliner" seats`)
		mine := own + "/screens/" + local.post(own+"/screens", `{"name": "1", "plan": "A llr", "prices": {"recliner": 500, "regular": 1}}`).is(201).at("id")
		local.get(own).has("prices.recliner", "500").has("prices.regular", "9000")
		local.do("PATCH", mine, `{"seats": [{"id": "X", "class": "regular"}]}`).has("name", "1").has("seats.*.id", "X")
		local.do("DELETE", mine, "").is(204)

		s.pay(s.staff.hold(s.evening, "C8"))
		s.staff.do("PATCH", regal+screen, `{"plan": "A rr"}`).has("plan", "A rr").has("shows_on_old_plans.*", strings.TrimPrefix(s.evening, "/v1/shows/"))
		s.staff.do("DELETE", regal+screen, "").refused(400, "invalid-request")
	})
}

func TestMoviesAreAddedListedAndReplaced(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), "", app.Config{})
	const movies = "/v1/catalog/movies"
	movie := movies + "/" + s.staff.post(movies, `{"title": "Dawn", "waiting_room": true}`).is(201).at("id")
	s.staff.post(movies, `{"title": "dawn"}`).refused(400, "invalid-request")
	s.staff.do("PUT", movie, `{"title": "Dusk", "on_sale": "2031-02-01 10:00"}`).is(200).has("waiting_room", "")
	s.staff.get(movies).has("items.*.title", "Dusk Monsoon Café")
	s.staff.get(movies+"?title=usk").has("items.*.on_sale", "2031-02-01 10:00")

	s.staff.post(movies, `{"title": "Monsoon Cafe"}`).refused(400, "invalid-request").saying("much like")
	twin := s.staff.post(movies, `{"title": "Monsoon Cafe", "distinct": true}`).is(201).at("id")
	shown := movies + "/" + s.public.get(s.evening).at("movie_id")
	s.staff.do("DELETE", shown, "").refused(400, "invalid-request")
	s.staff.post(shown+"/merge", `{"into": "`+twin+`"}`).is(200).has("id", twin)
	s.public.get(s.evening).has("movie", "Monsoon Cafe")
	s.staff.do("DELETE", movie, "").is(204)
	s.staff.get(movies).has("items.*.title", "Monsoon Cafe")
}
