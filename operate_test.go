package usher_test

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/usher-cinema/usher"
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/pricing"
)

type priceFunc func(pricing.Ticket) int64

func (f priceFunc) Price(t pricing.Ticket) int64 { return f(t) }

// oneShow opens a new SQLite file with one show of four seats.
func oneShow(t *testing.T, o usher.Options) (u *usher.Usher, show catalog.ID, file string) {
	t.Helper()
	file = testdb.EmptySQLite(t)
	u, err := usher.Open(t.Context(), file, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { u.Close() })
	report, err := u.UpdateCatalog(t.Context(), catalog.Changes{
		Venues: []catalog.Venue{{
			Name: "Regal", City: "Pune", Timezone: "UTC", Currency: "INR",
			Policies: catalog.Policies{Prices: map[string]int64{catalog.Regular: 100}}, Screens: []catalog.Screen{{Name: "1", Plan: "A rrrr"}},
		}},
		Screenings: []catalog.Screening{{City: "Pune", Cinema: "Regal", Screen: "1", Movie: "Film", Start: "2099-01-01 19:00"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return u, report.ShowIDs[0], file
}

func TestACallerThatGivesUpMayReuseItsRequest(t *testing.T) {
	ctx, giveUp := context.WithCancel(t.Context())
	reused := make(chan struct{})
	stall := sync.OnceFunc(func() { giveUp(); <-reused })
	u, show, _ := oneShow(t, usher.Options{Prices: priceFunc(func(pricing.Ticket) int64 { stall(); return 100 })})
	request := booking.Request{Seats: []string{"A1"}, Coupon: new("")}
	if _, err := u.CreateBooking(ctx, show, request); !errors.Is(err, fault.OutcomeUnknown) {
		t.Errorf("giving up gave %v", err)
	}
	request.Seats[0], *request.Coupon = "A4", "OTHER"
	close(reused)
	if _, err := u.Seats(t.Context(), show); err != nil { // waits for the hold's commit
		t.Fatal(err)
	}
	if page, err := u.Bookings(t.Context(), show, ""); err != nil || len(page.Items) != 1 || !slices.Equal(page.Items[0].Seats, []string{"A1"}) {
		t.Errorf("the bookings are %+v, %v; want one for A1", page.Items, err)
	}
}

func TestAPanicInThePricesFailsOnlyTheSeatMapThatMetIt(t *testing.T) {
	u, show, _ := oneShow(t, usher.Options{Prices: priceFunc(func(pricing.Ticket) int64 { panic("no price") })})
	if _, err := u.Seats(t.Context(), show); err == nil {
		t.Error("there was no error")
	}
}

func TestTheDatabaseFileIsForItsOwnerAlone(t *testing.T) {
	_, _, file := oneShow(t, usher.Options{})
	for _, name := range []string{file, file + "-wal"} {
		if info, err := os.Stat(name); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
}

func TestAKeyMadeInGoOpensTheHandler(t *testing.T) {
	u, _, _ := oneShow(t, usher.Options{})
	key, err := u.CreateKey(t.Context(), "website")
	if err != nil {
		t.Fatal(err)
	}
	request, answer := httptest.NewRequest(http.MethodGet, "/v1/bookings", nil), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer "+key)
	if u.Handler().ServeHTTP(answer, request); answer.Code != http.StatusOK {
		t.Errorf("the answer is %d: %s", answer.Code, answer.Body)
	}
	if breaches, err := u.Audit(t.Context()); breaches != nil || err != nil {
		t.Errorf("the audit gave %v, %v", breaches, err)
	}
}

func TestTheSeatMapIsCompressedAndSentOnlyWhenItHasChanged(t *testing.T) {
	u, show, _ := oneShow(t, usher.Options{})
	get := func(header, value string) *httptest.ResponseRecorder {
		request, answer := httptest.NewRequest(http.MethodGet, "/v1/shows/"+show.String()+"/seats", nil), httptest.NewRecorder()
		request.Header.Set(header, value)
		u.Handler().ServeHTTP(answer, request)
		return answer
	}
	for accepted, want := range map[string]string{"br, gzip": "gzip", "gzip;q=0.5": "gzip", "gzip;q=0": "", "": ""} {
		if got := get("Accept-Encoding", accepted).Header().Get("Content-Encoding"); got != want {
			t.Errorf("accepting %q gave the encoding %q", accepted, got)
		}
	}
	tag := get("Accept", "*/*").Header().Get("ETag")
	if code := get("If-None-Match", tag).Code; code != http.StatusNotModified {
		t.Errorf("the same map gave %d", code)
	}
	if _, err := u.CreateBooking(t.Context(), show, booking.Request{Count: 1}); err != nil {
		t.Fatal(err)
	}
	if code := get("If-None-Match", tag).Code; code != http.StatusOK {
		t.Errorf("a changed map gave %d", code)
	}
}

func TestABackupRestoredElsewhereHasItsHolds(t *testing.T) {
	u, show, _ := oneShow(t, usher.Options{})
	hold, err := u.CreateBooking(t.Context(), show, booking.Request{Count: 2})
	var file bytes.Buffer
	elsewhere := testdb.EmptySQLite(t)
	if err := errors.Join(err, u.Backup(t.Context(), &file), usher.Restore(t.Context(), elsewhere, bytes.NewReader(file.Bytes()))); err != nil {
		t.Fatal(err)
	}
	restored, err := usher.Open(t.Context(), elsewhere, usher.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer restored.Close()
	if got, err := restored.Booking(t.Context(), hold.ID); err != nil || !slices.Equal(got.Seats, hold.Seats) {
		t.Errorf("got %+v, %v", got, err)
	}
}
