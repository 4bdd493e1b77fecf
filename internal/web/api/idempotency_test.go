package api_test

import (
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestARetryOnAnyServerHasOneEffect(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		other := s.start()
		var retries sync.WaitGroup
		answers := make([]answer, 8)
		for i := range answers {
			caller, body := s.staff.keyed("k"), `{"count": 2, "class": "premium"}`
			if i%2 == 1 {
				caller, body = other.staff.keyed(`"k"`), `{ "class":"premium", "count":2 }`
			}
			retries.Go(func() { answers[i] = caller.post(s.evening+"/bookings", body) })
		}
		retries.Wait()
		id := s.staff.get("/v1/bookings").at("items.*.id")
		for _, a := range answers {
			a.is(201).has("id", id)
		}

		booking := "/v1/bookings/" + id
		s.pay(booking)
		oneSeat := seatsBody(answers[0].at("seats.0"))
		for _, server := range []*site{s, other} {
			server.staff.keyed("c").post(booking+"/cancel", oneSeat).is(200).has("refund_total", "35000")
		}
		restarted := s.start()
		restarted.staff.keyed("k").post(s.evening+"/bookings", `{"count": 2, "class": "premium"}`).is(201).has("id", id).has("status", "confirmed")
	})
}

func TestAKeyBelongsToOneMethodPathAndBody(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		first, second := s.staff.keyed("hold").hold(s.evening, "A1"), s.staff.hold(s.evening, "A2")
		s.staff.keyed("change").do("PATCH", first, `{"name": "Patron"}`).is(200)
		s.staff.keyed("import").post("/v1/imports", importBody(london, "2031-02-01 20:00")).is(200)
		before := s.state()

		for _, test := range [][4]string{
			{"hold", "POST", s.evening + "/bookings", seatsBody("A3")},
			{"hold", "POST", s.evening + "/bookings", seatsBody("A2")}, // which is taken, too
			{"hold", "PATCH", first, seatsBody("A1")},
			{"hold", "POST", first + "/cancel", ""},
			{"hold", "POST", first + "/payments/check", ""},
			{"hold", "POST", s.evening + "/cancel", ""},
			{"change", "PATCH", second, `{"name": "Patron"}`},
			{"import", "POST", "/v1/imports", importBody(london, "2031-02-02 20:00")},
			{"import", "PATCH", "/v1/brand", `{"name": "Rio"}`},
		} {
			s.staff.keyed(test[0]).do(test[1], test[2], test[3]).refused(422, "idempotency-mismatch")
		}
		if s.state() != before {
			t.Error("something changed")
		}
	})
}

func TestAKeyIsScopedToTheCallerTheBuyerAndTheShow(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		for _, caller := range []client{s.staff, s.key(keys.Scope{}), s.staff.buyer("patron"), s.staff.buyer("stranger"), s.guest(), s.guest()} {
			for _, show := range []string{s.evening, s.matinee} {
				id := caller.keyed("k").post(show+"/bookings", `{"count": 1}`).is(201).has("show", path.Base(show)).at("id")
				caller.keyed("k").post(show+"/bookings", `{"count": 1}`).is(201).has("id", id)
			}
		}
		if ids := strings.Fields(s.staff.get("/v1/bookings").at("items.*.id")); len(ids) != 12 {
			t.Errorf("six callers at two shows made %d bookings", len(ids))
		}
	})
}

func TestARefusalOfSeatsIsNotRemembered(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		rival := s.staff.hold(s.evening, "A1")
		for _, key := range []string{"same", "other"} {
			s.staff.keyed(key).post(s.evening+"/bookings", seatsBody("A1")).refused(409, "seats-taken")
		}
		s.staff.post(rival+"/cancel", "").is(200)
		s.staff.keyed("same").hold(s.evening, "A1")
		s.staff.keyed("other").hold(s.evening, "A2")
	})
}

func TestAKeyIsKeptForSevenDays(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		caller := s.staff.keyed("k")
		show := "/v1/shows/" + caller.post("/v1/imports", importBody(london, "2031-06-01 20:00")).is(200).at("show_ids.0")
		booking := caller.hold(show, "A1")

		s.Clock.Advance(7*24*time.Hour - time.Second)
		caller.post(show+"/bookings", seatsBody("A1")).is(201).has("id", path.Base(booking)).has("status", "expired")
		caller.do("PATCH", "/v1/brand", `{"name": "Rio"}`).refused(422, "idempotency-mismatch")
		s.Clock.Advance(2 * time.Second)
		caller.post(show+"/bookings", seatsBody("A2")).is(201).has("status", "pending")
		caller.do("PATCH", "/v1/brand", `{"name": "Rio"}`).is(200)
	})
}
