package api_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/demo/pretend"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/limit"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/email"
	"github.com/usher-cinema/usher/payment"
)

// codeMailer keeps the last sign-in code, and sends nothing.
type codeMailer struct{ code string }

func (*codeMailer) Observe(context.Context, notify.Notice) error { return nil }

func (m *codeMailer) Send(_ context.Context, _ string, message email.Message) error {
	m.code = message.Code
	return nil
}

// testProxy is where httptest's requests come from.
var testProxy = []netip.Prefix{netip.MustParsePrefix("192.0.2.0/24")}

// member signs in, from another network, at a limited site.
func (s *site) member(address string) client {
	s.Helper()
	s.public.elsewhere().post("/v1/sessions", fmt.Sprintf(`{"email": %q}`, address)).is(202)
	s.Work()
	code := s.Customers.Mailer().(*codeMailer).code
	return s.bearer(s.public.elsewhere().post("/v1/sessions", fmt.Sprintf(`{"email": %q, "code": %q}`, address, code)).is(201).at("token"))
}

// limited is a site behind a proxy.
func limited(t *testing.T, l limit.Limits) *site {
	t.Parallel()
	return newSite(t, testdb.SQLite(t), `payments = ["pretend", "counter"]`, app.Config{
		Limits: l, TrustedProxies: testProxy,
		Observers: map[string]notify.Observer{"email": &codeMailer{}},
		Providers: map[string]payment.Provider{"pretend": pretend.New("https://pay.example.com")},
	})
}

func hourly(count int) limit.Rate { return limit.Rate{Count: count, Per: time.Hour} }

func (c client) elsewhere() client { return c.with("X-Forwarded-For", "198.51.100.1") }

func (a answer) limited(seconds string) {
	a.t.Helper()
	if got := a.refused(429, "rate-limited").Header().Get("Retry-After"); got != seconds {
		a.t.Errorf("%s: Retry-After is %q, want %s", a, got, seconds)
	}
}

func TestRequestsAreLimitedByAddressUnlessTheyHaveAKey(t *testing.T) {
	s := limited(t, limit.Limits{Requests: hourly(3), Reads: hourly(1)})
	guest := s.guest()
	guest.get("/v1/bookings").is(200)
	s.bearer(keys.Prefix + "guess").get("/v1/bookings").is(401)
	guest.get("/v1/bookings").limited("1200")
	s.public.post("/v1/sessions", "").limited("1200")
	guest.elsewhere().get("/v1/bookings").is(200)

	s.public.get(s.evening + "/seats").is(200)
	s.public.get("/v1/shows").limited("3600")
	s.bearer(keys.Prefix + "guess").get("/v1/shows").limited("3600")
	for _, path := range []string{"/v1/shows", "/v1/bookings"} {
		s.staff.get(path).is(200)
	}
	for _, path := range []string{"/healthz", "/readyz"} {
		s.public.get(path).is(200)
	}
	s.public.post("/v1/providers/none/webhook", "").is(404)

	s.Clock.Advance(20 * time.Minute)
	guest.get("/v1/bookings").is(200)
}

func TestAKeyIsLimitedOnlyIfItHasARate(t *testing.T) {
	s := limited(t, limit.Limits{})
	kiosk := s.key(keys.Scope{Rate: hourly(2)})
	kiosk.get("/v1/bookings").is(200)
	kiosk.get("/v1/shows").is(200)
	kiosk.elsewhere().get("/v1/bookings").limited("1800")
	s.staff.get("/v1/bookings").is(200)
}

func TestOnlySeatsThatAreNewlyHeldCountAcrossShows(t *testing.T) {
	s := limited(t, limit.Limits{Seats: hourly(6)})
	patron := s.guest()
	s.staff.hold(s.evening, "B1")
	patron.post(s.evening+"/bookings", seatsBody("B1 B2 B3")).refused(409, "seats-taken")
	hold := patron.keyed("k").hold(s.evening, "A1 A2")
	patron.do("PATCH", hold, seatsBody("A3 A4 A5")).is(200)
	s.guest().hold(s.matinee, "A3 A4 A5")

	s.guest().post(s.matinee+"/bookings", `{"count": 1}`).limited("600")
	patron.do("PATCH", hold, seatsBody("A3 A4 A5 A6")).limited("2400")
	patron.do("PATCH", hold, seatsBody("A7 A8")).is(200)
	if patron.keyed("k").hold(s.evening, "A1 A2") != hold {
		t.Error("a retry made another hold")
	}
	s.guest().elsewhere().hold(s.matinee, "B1")
	s.staff.buyer("stranger").hold(s.matinee, "B2")
}

func TestWhatSendsAMessageOrOpensAPageIsLimited(t *testing.T) {
	s := limited(t, limit.Limits{Messages: hourly(3), Payments: hourly(1)})
	const signIn, wish, counter = `{"email": "a@example.com"}`, `{"count": 4, "class": "premium", "email": "a@example.com"}`, `{"provider": "counter"}`
	s.staff.hold(s.evening, "B4")
	s.staff.do("PUT", "/v1/coupons/FREE", `{"percent": 100}`).is(200)
	patron := s.member("patron@example.com")
	reserved, free, online := patron.hold(s.evening, "A1"), patron.hold(s.evening, "A2"), patron.hold(s.evening, "A3")
	patron.do("PATCH", free, `{"coupon": "free"}`).is(200).has("total", "0")

	s.public.post("/v1/sessions", `{"email": "nonsense"}`).is(400)
	s.public.post("/v1/sessions", signIn).is(202)
	patron.post(s.evening+"/waitlist", wish).is(201)
	patron.post(reserved+"/payments", counter).is(201)
	patron.post(reserved+"/payments", counter).is(201) // which changes nothing

	s.public.post("/v1/sessions", signIn).limited("1200")
	s.guest().post(s.evening+"/waitlist", wish).limited("1200")
	patron.post(online+"/payments", counter).limited("1200")
	patron.post(free+"/payments", "").limited("1200")
	patron.get(free).has("status", "pending")

	patron.post(online+"/payments", "").is(201)
	patron.post(reserved+"/payments", "").limited("3600")
}

func TestOnceTheGuessesAreUsedUpARightCodeLooksLikeAWrongOne(t *testing.T) {
	s := limited(t, limit.Limits{Coupons: hourly(2)})
	s.staff.do("PUT", "/v1/coupons/TEN", `{"percent": 10}`).is(200)
	patron := s.guest()
	discounted, plain := patron.hold(s.evening, "A1"), patron.hold(s.evening, "A2")
	patron.do("PATCH", discounted, `{"coupon": "ten"}`).is(200)
	patron.do("PATCH", plain, `{"coupon": "one"}`).refused(409, "coupon-refused")
	patron.post(s.evening+"/bookings", `{"count": 1, "coupon": "two"}`).refused(409, "coupon-refused")
	for _, code := range []string{"six", "ten"} {
		patron.do("PATCH", plain, `{"coupon": "`+code+`"}`).limited("1800")
	}
	patron.do("PATCH", discounted, `{"coupon": "ten", "name": "Patron"}`).is(200).has("total", "18000")
}

func TestLiveStreamsAreLimitedByAddress(t *testing.T) {
	s := limited(t, limit.Limits{Streams: 1})
	server := httptest.NewServer(s.mux)
	defer server.Close()
	for i, c := range []struct {
		client
		status int
	}{{s.public, 200}, {s.public, 429}, {s.staff, 200}} {
		request, _ := http.NewRequestWithContext(t.Context(), "GET", server.URL+s.evening+"/events", nil)
		request.Header = c.header
		response, err := server.Client().Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if response.StatusCode != c.status {
			t.Errorf("stream %d got %s", i, response.Status)
		}
	}
}

func TestAnOfficeBehindOneAddressCanBuyUnderTheDefaults(t *testing.T) {
	s := limited(t, limit.Limits{})
	for _, show := range []string{s.evening, s.matinee} {
		for i := range 20 {
			colleague := s.guest()
			s.public.get(show + "/seats").is(200)
			hold := "/v1/bookings/" + colleague.post(show+"/bookings", fmt.Sprintf(`{"count": 1, "email": "%d@example.com"}`, i)).is(201).at("id")
			if page := colleague.post(hold+"/payments", "").is(201).at("url"); !strings.HasPrefix(page, "https://pay.example.com") {
				t.Fatalf("the page is %q", page)
			}
		}
	}
}
