package api_test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

// lists wants the items of a list in any order. They are given by their paths.
func (a answer) lists(want ...string) {
	a.t.Helper()
	ids := make([]string, len(want))
	for i, target := range want {
		ids[i] = path.Base(target)
	}
	if got := strings.Fields(a.is(200).at("items.*.id")); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(ids))) {
		a.t.Errorf("%s lists %v, want %v", a.request, got, ids)
	}
}

func TestListsAreNarrowedByChannelAndByEachCinemasOwnDays(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, bar, app.Config{})
		shows := s.Import(`[[cinema]]
name = "Roxy"
city = "Lima"
timezone = "America/Lima"
currency = "PEN"
prices = { regular = "20" }
screen = [{ name = "1", capacity = 9 }]`, `id,city,cinema,screen,movie,start,minutes
pos-7,Lima,Roxy,1,Dune,2031-01-24 23:00,120
pos-8,Pune,Regal,1,Dune,2031-01-25 19:00,120`)
		lima, later := "/v1/shows/"+shows[0].String(), "/v1/shows/"+shows[1].String()
		partner := s.key(keys.Scope{Rights: []keys.Right{keys.Book}, Channel: "tickets4u"})

		s.Clock.Set(time.Date(2031, 1, 20, 12, 0, 0, 0, time.UTC))
		online, counter := s.guest().hold(s.evening, "A1"), s.staff.with("Usher-Counter", "true").hold(later, "A1")
		s.pay(counter)
		s.Clock.Advance(14 * time.Hour) // the morning of the 21st in Pune, and the evening of the 20th in Lima
		theirs, snacks := partner.hold(s.evening, "A2"), s.staff.place(`"add_ons": {"Popcorn": 1}`).is(201).order()
		abroad := s.staff.post(lima+"/bookings", `{"count": 1, "email": "ana@example.com"}`).is(201).at("id")

		for query, want := range map[string][]string{
			"bookings?channel=online":                          {online},
			"bookings?channel=counter&status=confirmed":        {counter},
			"bookings?channel=Tickets4U":                       {theirs},
			"orders?channel=api":                               {snacks, abroad},
			"bookings?to=2031-01-20":                           {online, counter, abroad},
			"orders?from=2031-01-21":                           {theirs, snacks},
			"orders?from=2031-01-20&to=2031-01-20&channel=api": {abroad},
			"orders?from=2031-01-22":                           nil,
			"bookings?email=ana@example.com&to=2031-01-20":     {abroad},
			"bookings?email=ana@example.com&channel=online":    nil,
			"bookings?show_from=2031-01-24&show_to=2031-01-24": {abroad},
			"bookings?show_to=2031-01-23&from=2031-01-21":      {theirs},
			"bookings?show_from=2031-01-25&show_to=9999-12-31": {counter},
			"shows?from=2031-01-24":                            {lima, later},
			"shows?to=2031-01-24":                              {s.matinee, s.evening, lima},
			"shows?from=2031-01-24&to=2031-01-24":              {lima},
			"shows?reference=pos-8":                            {later},
			"shows?reference=pos-8&city=lima":                  nil,
		} {
			s.staff.get("/v1/" + query).lists(want...)
		}
		partner.get("/v1/orders?from=2031-01-01").lists(theirs)
		partner.get("/v1/orders?channel=online").lists()
		for _, query := range []string{
			"orders?from=today", "bookings?from=2031-01-02&to=2031-01-01", "bookings?channel=a/b", "orders?show_to=2031-01-01",
			"shows?date=2031-01-23&to=2031-01-24", "shows?to=24", "shows?cancelled=perhaps", "shows?reference=%00",
		} {
			s.staff.get("/v1/"+query).refused(400, "invalid-request")
		}

		s.public.get("/v1/shows?tag=gala").lists()
		for _, show := range []string{later, s.matinee, s.evening} { // the last to start comes first
			s.staff.do("PATCH", show, `{"tags": ["Gala"]}`).is(200)
		}
		s.public.get("/v1/shows?tag=gala&together=2").lists(s.matinee, s.evening, later)

		s.staff.post(later+"/cancel", "").is(202)
		s.public.get("/v1/shows?from=2031-01-25").lists()
		s.public.get("/v1/shows?from=2031-01-25&cancelled=true").has("items.*.reference", "pos-8").has("items.*.cancelled", "true")
		s.Clock.Advance(30 * 24 * time.Hour)
		s.public.get("/v1/shows?reference=pos-7").lists(lima)
		s.public.get("/v1/movies?from=2031-01-24").has("items.*.title", "Dune")
	})
}

func TestARareChannelIsFoundPageByPageInALongHistory(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, bar, app.Config{})
		counter := s.staff.with("Usher-Counter", "true")
		snacks := counter.place(`"add_ons": {"Popcorn": 1}`).is(201).order()
		var sold []string
		for _, seat := range []string{"A1", "A2", "A3"} {
			s.Clock.Advance(time.Second)
			sold = append(sold, counter.hold(s.evening, seat))
		}
		// The first page then stops just at the second of the three.
		s.Exec(`WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < $1)
			INSERT INTO bookings (show_id, number, status, buyer, account, created_at, expires_at, total, details, contact, held_event, request)
			SELECT show_id, number + n, 'expired', '', '', created_at, 0, 0, '{}', '', 0, request FROM bookings, copies
			WHERE number = (SELECT max(number) FROM bookings)`, int64(bookingstore.MaxSifted-2))

		for list, rest := range map[string][]string{"bookings": {sold[0]}, "orders": {sold[0], snacks}} {
			first := s.staff.get("/v1/" + list + "?channel=counter")
			first.lists(sold[1:]...)
			second := s.staff.get("/v1/" + list + "?channel=counter&cursor=" + first.at("next"))
			second.lists(rest...)
			s.Equal("the cursor after the last page", second.at("next"), s.staff.get("/v1/bookings?status=pending").at("next"))
		}
	})
}

func TestMetadataStaysWithItsOrderUntilItsBuyerIsErased(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, bar, app.Config{})
		note := func(value string) string { return fmt.Sprintf(`{"metadata": {"seat": %q}}`, value) }
		// An unreserved show's tickets would be renamed like this one.
		first := s.staff.post(s.evening+"/bookings", `{"count": 1, "email": "ana@example.com", "metadata": {"seat": "ticket-1"}}`).
			is(201).has("metadata.seat", "ticket-1").order()
		second := s.staff.hold(s.matinee, "A1")
		s.staff.do("PATCH", first, "{"+basket(first, second)+"}").is(200).has("bookings.*.metadata.seat", "ticket-1 ticket-1")
		s.staff.do("PATCH", second, note("two")).is(200)
		s.staff.post(first+"/confirm", paymentBody("p", "success", s.staff.get(first).has("metadata.seat", "two").at("total"))).is(200)
		s.staff.do("PATCH", first, note("three")).is(200).has("status", "confirmed").has("balance_due", "0")
		s.staff.post(second+"/exchange", `{"to": ["A2"]}`).is(201).has("metadata.seat", "three")
		s.start().staff.get(first).has("metadata.seat", "three")

		var many []string
		for i := range 21 {
			many = append(many, fmt.Sprintf(`"%d": ""`, i))
		}
		for _, entries := range []string{
			strings.Join(many, ","), `"": "a"`, `"a": 1`, `"a": "\u0000"`, `"` + strings.Repeat("k", 41) + `": ""`, `"a": "` + strings.Repeat("é", 501) + `"`,
		} {
			s.staff.do("PATCH", first, `{"metadata": {`+entries+"}}").refused(400, "invalid-request")
		}

		guest := s.guest()
		lone := guest.hold(s.evening, "C3")
		guest.do("PATCH", lone, note("mine")).refused(403, "forbidden")
		s.pay(lone)
		s.staff.do("PATCH", orderOf(lone), note(strings.Repeat("é", 500))).is(200)
		s.start().staff.get(lone).has("metadata.seat", strings.Repeat("é", 500))
		guest.get(orderOf(lone)).is(200).has("metadata", "").has("bookings.0.metadata", "")
		s.staff.do("PATCH", orderOf(lone), `{"metadata": {}}`).is(200).has("metadata", "")

		s.Wait(60 * 24 * time.Hour)
		const ana = `{"email": "ana@example.com"}`
		s.staff.post("/v1/personal-data/export", ana).has("orders.0.order.metadata.seat", "three")
		s.staff.post("/v1/personal-data/erase", ana).is(200)
		s.Equal("the rows that keep it", s.Count("bookings WHERE details LIKE '%three%'")+s.Count("orders WHERE details LIKE '%three%'"), 0)
		s.Audit()
	})
}
