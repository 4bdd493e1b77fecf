package api_test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestAServerSearchesHoldsConfirmsAndCancels(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, `surcharges = [{ from = "18:00", percent = 20 }]`, app.Config{})
		s.public.get("/v1/cities").has("items.*.name", "Pune")
		s.public.get("/v1/cinemas?city=PUNE").has("items.*.prices.premium", "35000")
		s.public.get("/v1/movies?city=pune").has("items.*.title", "Monsoon Café")
		s.public.get("/v1/shows?city=pune&movie=CAFE&date=2031-01-23&together=4").
			has("items.*.starts_at", "2031-01-23T14:00:00+05:30 2031-01-23T19:00:00+05:30")
		s.public.get("/v1/shows?together=5").has("items", "[]")

		held := s.staff.buyer("patron").post(s.evening+"/bookings", seatsBody("B2 B1")).is(201).
			has("status", "pending").has("seats.*", "B1 B2").has("total", "84000").has("currency", "INR").
			has("created_at", "2031-01-20T11:30:00+05:30").has("expires_at", "2031-01-20T11:35:00+05:30")
		booking := "/v1/bookings/" + held.at("id")
		s.staff.buyer("stranger").post(s.evening+"/bookings", seatsBody("B3 B2")).refused(409, "seats-taken").has("seats.*", "B2")
		s.public.get(s.evening+"/seats").has("seats.9.id", "B2").has("seats.9.status", "held").has("seats.10.status", "available")

		s.staff.post(booking+"/confirm", paymentBody("p", "pending", "0")).is(200).has("expires_at", "2031-01-20T11:40:00+05:30")
		for range 2 {
			s.staff.post(booking+"/confirm", paymentBody("p", "success", "84000")).is(200).
				has("status", "confirmed").has("payments.*.created_at", "2031-01-20T11:30:00+05:30")
		}
		s.public.get(s.evening).has("seats_available", "22").has("sales_end_at", "2031-01-23T19:00:00+05:30")

		s.staff.get(booking+"/refund-quote?seats=B1").is(200).has("amount", "42000")
		s.staff.post(booking+"/cancel", "").is(200).has("status", "cancelled").has("refund_due", "84000")
		due := s.staff.get("/v1/refunds?status=due").has("items.*.amount", "84000").has("items.*.created_at", "2031-01-20T11:30:00+05:30")
		s.staff.post("/v1/refunds/"+due.at("items.0.id")+"/paid", "").is(200).has("status", "paid")
		s.staff.get(booking).has("refund_total", "84000").has("refund_due", "0")
		s.Audit()
	})
}

func TestMoneyAfterTheDeadlineIsRefusedAndOwedBack(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		booking := s.staff.hold(s.evening, "A1")
		s.Clock.Advance(5 * time.Minute)
		for range 2 {
			s.staff.keyed("k").post(booking+"/confirm", paymentBody("p", "success", "20000")).refused(409, "hold-expired")
		}
		s.staff.get(booking).has("status", "expired").has("refund_due", "20000")
		s.Audit()
	})
}

func TestCancellingAShowStopsItsSalesAndRefundsInFull(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "refunds = []", app.Config{})
		booking := s.staff.hold(s.evening, "A1")
		s.pay(booking)
		s.staff.post(s.evening+"/cancel", "").is(202).has("bookings_left", "1")
		s.staff.post(s.evening+"/bookings", seatsBody("A2")).refused(409, "show-cancelled")
		s.Work()
		s.staff.get(s.evening+"/cancellation").is(200).has("done", "true").has("refunds_by_hand", "1")
		s.staff.get(booking).has("refund_due", "20000")
	})
}

func TestTimesCarryTheOffsetOfTheirOwnDay(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		s.staff.post("/v1/imports", importBody(london, "2031-03-29 20:00", "2031-03-30 20:00")).is(200).has("shows.added", "2")
		s.public.get("/v1/shows?city=London").has("items.*.starts_at", "2031-03-29T20:00:00Z 2031-03-30T20:00:00+01:00")
	})
}

// pages follows a list to its end, and returns the ids in it and the size of each page.
func (c client) pages(target string) (ids []string, sizes []int) {
	for cursor := ""; ; {
		page := c.get(target + "&cursor=" + cursor).is(200)
		items := strings.Fields(page.at("items.*.id"))
		ids, sizes = append(ids, items...), append(sizes, len(items))
		cursor = page.at("next")
		if cursor == "" {
			return ids, sizes
		}
	}
}

func TestListsComeInPagesThatMissAndRepeatNothing(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		var starts, bookings []string
		for i := range 52 {
			starts = append(starts, fmt.Sprintf("2031-02-%02d %d:00", 1+i/4, 12+i%4))
		}
		shows := strings.Fields(s.staff.post("/v1/imports", importBody(london, starts...)).is(200).at("show_ids.*"))
		patron := s.staff.buyer("patron")
		for _, show := range shows {
			s.Clock.Advance(time.Second)
			bookings = append(bookings, path.Base(patron.hold("/v1/shows/"+show, "A1")))
		}
		newestFirst := slices.Clone(bookings)
		slices.Reverse(newestFirst)

		for _, test := range []struct {
			caller client
			target string
			ids    []string
			sizes  []int
		}{
			{s.public, "/v1/shows?city=London", shows, []int{50, 2}},
			{s.public, "/v1/shows?city=London&limit=26", shows, []int{26, 26}},
			{s.staff, "/v1/bookings?", newestFirst, []int{50, 2}},
			{s.staff, "/v1/bookings?show=" + shows[3], bookings[3:4], []int{1}},
			{patron, "/v1/bookings?", newestFirst, []int{50, 2}},
		} {
			if ids, sizes := test.caller.pages(test.target); !slices.Equal(ids, test.ids) || !slices.Equal(sizes, test.sizes) {
				t.Errorf("%s gave %v in pages of %v; want %v in %v", test.target, ids, sizes, test.ids, test.sizes)
			}
		}
	})
}
