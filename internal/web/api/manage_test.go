package api_test

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/notify"
)

func TestACouponWorksFromWhenItIsPutUntilItIsWithdrawn(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		s.staff.do("PUT", "/v1/coupons/half", `{"percent": 50}`).is(200).has("code", "HALF")
		s.staff.get("/v1/coupons").has("items.*.code", "HALF")
		s.staff.post(s.evening+"/bookings", `{"seats": ["A1"], "coupon": "Half"}`).is(201).has("total", "10000")
		s.staff.do("DELETE", "/v1/coupons/half", "").is(204)
		s.staff.post(s.evening+"/bookings", `{"seats": ["A2"], "coupon": "Half"}`).refused(409, "coupon-refused")
	})
}

func TestADeliveryThatWasGivenUpIsListedAndCanBeRetried(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		outcome, calls := notify.ErrUndeliverable, 0
		s := newSite(t, db, "", app.Config{Observers: map[string]notify.Observer{
			"till": notify.ObserverFunc(func(context.Context, notify.Notice) error { calls++; return outcome }),
		}})
		s.staff.hold(s.evening, "A1")
		s.Work()
		failed := s.staff.get("/v1/deliveries").has("items.*.receiver", "till").has("items.*.event.type", "booking.held")

		outcome = nil
		s.staff.post("/v1/deliveries/"+failed.at("items.0.id")+"/retry", "").is(204)
		s.Work()
		if s.staff.get("/v1/deliveries").has("items", "[]"); calls != 2 {
			t.Errorf("the observer was called %d times", calls)
		}
	})
}

func TestTheBrandAndItsImagesAreSetByStaffAndReadByAnybody(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		s.staff.do("PATCH", "/v1/brand", `{"name": "Regal"}`).is(200)
		s.staff.do("PATCH", "/v1/brand", `{"colour": "#B3261E"}`).is(200)
		s.public.get("/v1/brand").has("name", "Regal").has("colour", "#b3261e").has("has_logo", "false")

		var file bytes.Buffer
		if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, 2, 3))); err != nil {
			t.Fatal(err)
		}
		for _, target := range []string{"/v1/brand/logo", "/v1/movies/" + s.public.get(s.evening).at("movie_id") + "/poster"} {
			s.public.get(target).refused(404, "not-found")
			s.staff.with("Content-Type", "text/html").do("PUT", target, file.String()).is(204)
			got := s.public.get(target).is(200)
			if got.Header().Get("Content-Type") != "image/png" || got.Body.String() != file.String() {
				t.Errorf("%s as %s", got, got.Header().Get("Content-Type"))
			}
			s.public.with("If-None-Match", got.Header().Get("ETag")).get(target).is(304)
			s.staff.do("DELETE", target, "").is(204)
			s.public.get(target).refused(404, "not-found")
		}
	})
}

func TestADrainingServerIsAliveButNotReady(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), "", app.Config{})
	s.public.get("/readyz").is(200)
	s.Drain()
	s.public.get("/healthz").is(200)
	if a := s.public.get("/readyz").refused(503, "unavailable"); a.Header().Get("Retry-After") == "" {
		t.Errorf("%s without Retry-After", a)
	}
}

func TestAnInternalErrorKeepsItsCauseFromTheCaller(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), "", app.Config{})
	if err := s.Store.Close(); err != nil {
		t.Fatal(err)
	}
	if a := s.public.get("/v1/cities").refused(500, "internal-error"); strings.Contains(a.Body.String(), "closed") {
		t.Error(a)
	}
}
