package api_test

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/demo/pretend"
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testmail"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/email"
	"github.com/usher-cinema/usher/payment"
)

// bank is a provider that counts how often it is asked about a page.
type bank struct {
	*pretend.Provider
	checks atomic.Int32
}

func newBank() (*bank, app.Config) {
	b := &bank{Provider: pretend.New("https://bank.example.com")}
	return b, app.Config{Providers: map[string]payment.Provider{"bank": b}, ReturnURLs: []string{"regal://paid"}}
}

func (b *bank) Check(ctx context.Context, page string) (payment.State, error) {
	b.checks.Add(1)
	return b.Provider.Check(ctx, page)
}

func TestAnAppBuysAndCancelsWithABuyerToken(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		bank, config := newBank()
		s := newSite(t, db, "", config)
		buyer := s.guest()
		booking := buyer.hold(s.evening, "A1")
		buyer.do("PATCH", booking, `{"seats": ["A1", "A2"], "email": "patron@example.com"}`).is(200).has("total", "40000")
		buyer.post(booking+"/confirm", paymentBody("p", "success", "40000")).refused(403, "forbidden")
		buyer.post(booking+"/payments", `{"return_url": "https://elsewhere.example.com"}`).refused(400, "invalid-request")

		started := buyer.post(booking+"/payments", `{"return_url": "regal://paid?x=1", "total": 40000}`).is(201)
		if err := bank.Pay(started.at("url")); err != nil {
			t.Fatal(err)
		}
		buyer.post(booking+"/payments/check", "").is(200).has("status", "confirmed")

		issued := buyer.get(booking+"/tickets").is(200).has("items.*.seat", "A1 A2")
		if id, ok := s.Tickets.Open(path.Base(issued.at("link"))); !ok || id.String() != path.Base(booking) {
			t.Errorf("the link is not the booking's: %s", issued)
		}
		qr, err := tickets.PNG(issued.at("items.1.code"))
		if err != nil {
			t.Fatal(err)
		}
		for file, start := range map[string][]byte{"/tickets/A2/qr.png": qr, "/tickets.pdf": []byte("%PDF"), "/show.ics": []byte("BEGIN:VCALENDAR")} {
			if a := buyer.get(booking + file).is(200); !bytes.HasPrefix(a.Body.Bytes(), start) || a.Header().Get("Cache-Control") != "no-store" {
				t.Errorf("%s with %v", a, a.Header())
			}
		}

		buyer.get(booking+"/refund-quote?seats=A2").has("amount", "20000")
		buyer.post(booking+"/cancel", `{"seats": ["A2"], "refund": 20000}`).is(200)
		buyer.get(booking+"/tickets").has("items.*.code", issued.at("items.0.code"))
		buyer.get(booking+"/tickets/A2/qr.png").refused(404, "not-found")
		buyer.post(booking+"/cancel", "").is(200)
		buyer.get(booking+"/tickets.pdf").refused(409, "not-paid")
		s.Work()
		buyer.get(booking).has("refund_total", "40000").has("refund_due", "0")
		s.Audit()
	})
}

func TestCheckingPaymentsCannotHammerTheProvider(t *testing.T) {
	t.Parallel()
	bank, config := newBank()
	s := newSite(t, testdb.SQLite(t), "", config)
	buyer := s.guest()
	var bookings []string
	for seat := 1; seat <= 8; seat++ {
		bookings = append(bookings, buyer.hold(s.evening, fmt.Sprint("A", seat)))
	}
	check := func(bookings []string, want int32) {
		t.Helper()
		for range 3 {
			for _, booking := range bookings {
				buyer.post(booking+"/payments/check", "").is(200).has("status", "pending")
			}
		}
		if got := bank.checks.Swap(0); got != want {
			t.Errorf("the provider was asked %d times about %d bookings, want %d", got, len(bookings), want)
		}
	}
	check(bookings, 0)
	for _, booking := range bookings {
		buyer.post(booking+"/payments", "").is(201)
	}
	check(bookings[7:], 1)
	s.Clock.Advance(time.Second)
	check(bookings, 5)
}

func TestSigningInFindsABuyersTicketsAndSpendsTheirPoints(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		inbox := testmail.Start(t)
		mailer, err := email.New(email.Config{URL: inbox.URL, From: "tickets@example.com"})
		if err != nil {
			t.Fatal(err)
		}
		s := newSite(t, db, "loyalty = 10", app.Config{Observers: map[string]notify.Observer{"email": mailer}})
		guest := s.guest()
		id := guest.post(s.evening+"/bookings", `{"seats": ["A1"], "email": "Patron@example.com"}`).is(201).at("id")
		s.pay("/v1/bookings/" + id)
		s.Work()
		inbox.Next(t) // the tickets
		guest.get("/v1/points?currency=INR&email=patron@example.com").is(200).has("points", "0")
		guest.post(s.evening+"/bookings", `{"seats": ["A2"], "email": "patron@example.com", "points": 1}`).refused(409, "not-enough-points")

		mailed := func(address, pattern string) string {
			if a := s.public.post("/v1/sessions", `{"email": "`+address+`"}`).is(202); a.Body.Len() > 0 {
				t.Error(a)
			}
			s.Work()
			return regexp.MustCompile(pattern).FindStringSubmatch(inbox.Next(t).Text)[1]
		}
		code := mailed("patron@example.com", `(?m)^(\d{8})$`)
		s.public.post("/v1/sessions", `{"email": "patron@example.com", "code": ""}`).refused(401, "unauthorized")
		session := s.public.post("/v1/sessions", `{"email": "patron@example.com", "code": "`+code+`"}`).is(201).has("email", "patron@example.com")
		if !strings.Contains(session.Header().Get("Cache-Control"), "no-store") {
			t.Error("a token may be cached")
		}
		patron := s.bearer(session.at("token"))
		patron.get("/v1/bookings").has("items.*.id", id)
		patron.get("/v1/bookings/"+id+"/tickets").has("items.*.seat", "A1")
		patron.get("/v1/points?currency=INR").has("points", "2000")
		patron.post(s.evening+"/bookings", `{"seats": ["A2"], "points": 2000}`).is(201).has("total", "18000")

		link := mailed("stranger@example.com", `/sign-in/(\S+)`)
		stranger := s.bearer(s.public.post("/v1/sessions", `{"link": "`+link+`"}`).is(201).has("email", "stranger@example.com").at("token"))
		stranger.get("/v1/bookings").has("items", "[]")
	})
}
