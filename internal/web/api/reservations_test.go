package api_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/demo/pretend"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/limit"
	"github.com/usher-cinema/usher/payment"
)

// hall is a cinema that sends no mail, with six shows in a room of so many rows of ten.
type hall struct {
	*site
	shows    []string
	provider *pretend.Provider
}

func newHall(t *testing.T, database string, rows int, keys string, l limit.Limits) *hall {
	h := &hall{provider: pretend.New("https://pay.example.com")}
	h.site = newSite(t, database, "", app.Config{
		Limits: l, TrustedProxies: testProxy, Providers: map[string]payment.Provider{"pretend": h.provider},
	})
	var plan, programme strings.Builder
	for row := range rows {
		fmt.Fprintf(&plan, "%c rrrrrrrrrr\n", 'A'+row)
	}
	for day := range 6 {
		fmt.Fprintf(&programme, "Pune,Plaza,1,Monsoon Café,2031-01-%d 19:00,120\n", 23+day)
	}
	for _, show := range h.Import(fmt.Sprintf(`[[cinema]]
name = "Plaza"
city = "Pune"
timezone = "Asia/Kolkata"
currency = "INR"
prices = { regular = "200" }
payments = ["counter", "pretend"]
%s
[[cinema.screen]]
name = "1"
plan = """
%s"""`, keys, &plan), "city,cinema,screen,movie,start,minutes\n"+programme.String()) {
		h.shows = append(h.shows, "/v1/shows/"+show.String())
	}
	return h
}

// from is a new anonymous buyer at one of many addresses.
func (h *hall) from(network int) client {
	return h.guest().with("X-Forwarded-For", fmt.Sprintf("198.51.100.%d", network))
}

// take holds the best seats, with further members for the body.
func (c client) take(show string, count int, members string) string {
	c.site.Helper()
	return "/v1/bookings/" + c.post(show+"/bookings", fmt.Sprintf(`{"count": %d%s}`, count, members)).is(201).at("id")
}

func (c client) reserve(hold string) answer {
	c.site.Helper()
	return c.post(hold+"/payments", `{"provider": "counter"}`)
}

// tryToReserve releases the hold if the reservation is refused.
func (c client) tryToReserve(show string, count int, members string) (hold string, a answer) {
	c.site.Helper()
	hold = c.take(show, count, members)
	a = c.reserve(hold)
	if a.Code != 201 {
		c.post(hold+"/cancel", "").is(200)
	}
	return hold, a
}

func mailbox(name any) string { return fmt.Sprintf(`, "email": "%v@example.com"`, name) }

func TestAReservationNeedsAContactAndKeepsOne(t *testing.T) {
	t.Parallel()
	h := newHall(t, testdb.SQLite(t), 4, "", limit.Limits{})
	patron := h.from(1)
	hold := patron.take(h.shows[0], 2, `, "name": "Patron"`)
	patron.reserve(hold).refused(400, "invalid-request")
	patron.do("PATCH", hold, `{"phone": "+919876543210"}`).is(200)
	patron.reserve(hold).is(201)
	patron.do("PATCH", hold, `{"phone": ""}`).refused(400, "invalid-request")
	h.staff.reserve(h.staff.take(h.shows[0], 1, "")).is(201)
}

func TestWhereMailCanBeSentAReservationNeedsAVerifiedAddress(t *testing.T) {
	s := limited(t, limit.Limits{})
	guest := s.guest()
	hold := guest.take(s.evening, 2, mailbox("patron"))
	guest.reserve(hold).refused(403, "sign-in-required")
	s.member("patron@example.com").reserve(hold).is(201)
	guest.do("PATCH", hold, `{"email": "stranger@example.com"}`).refused(403, "sign-in-required")
	guest.do("PATCH", hold, `{"name": "Patron", "count": 3}`).is(200)
}

func TestTwoAddressesCannotReserveTheHouse(t *testing.T) {
	t.Parallel()
	h := newHall(t, testdb.SQLite(t), 4, "", limit.None)
	var reserved [2][6]int
	for network := range reserved {
		for i := range 24 {
			if _, a := h.from(network).tryToReserve(h.shows[i/4], 10, mailbox(100*network+i)); a.Code == 201 {
				reserved[network][i/4] += 10
			} else if a.refused(409, "reservation-limit").Header().Get("Retry-After") != "" {
				t.Errorf("%s promises a time", a)
			}
		}
	}
	if want := [6]int{10, 10, 10, 10}; reserved != [2][6]int{want, want} {
		t.Errorf("they reserved %v", reserved)
	}
	_, a := h.from(3).tryToReserve(h.shows[0], 1, mailbox("patron"))
	a.refused(409, "reservation-limit")
	_, a = h.from(3).tryToReserve(h.shows[5], 1, mailbox("patron"))
	a.is(201)
}

func TestAContactsReservationsAreCappedAcrossShowsUntilTheyEnd(t *testing.T) {
	testdb.Each(t, func(t *testing.T, database string) {
		h := newHall(t, database, 4, "", limit.Limits{})
		const phone = `, "phone": "+919876543210"`
		one, two, three := h.from(1), h.from(2), h.from(3)
		paid, a := one.tryToReserve(h.shows[0], 10, mailbox("patron")+phone)
		a.is(201)
		small, a := two.tryToReserve(h.shows[1], 1, mailbox("Patron+2")+phone)
		a.is(201)
		released, a := three.tryToReserve(h.shows[2], 9, mailbox("PATRON")+phone)
		a.is(201)
		reserves := func(contact string, count, status int) {
			t.Helper()
			_, a := h.from(4).tryToReserve(h.shows[3], count, contact)
			a.is(status)
		}
		reserves(mailbox("patron+3"), 1, 409)
		reserves(mailbox("another")+phone, 1, 409)
		two.do("PATCH", small, `{"count": 2}`).refused(409, "reservation-limit")

		three.post(released+"/cancel", "").is(200)
		two.do("PATCH", small, `{"count": 10}`).is(200)
		h.staff.do("PATCH", small, `{"name": "Patron"}`).is(200)
		reserves(mailbox("patron"), 1, 409)
		h.staff.post(paid+"/confirm", paymentBody("till", "success", "200000")).is(200)
		reserves(mailbox("patron"), 10, 201)
		h.Clock.Advance(5 * 24 * time.Hour) // past the second show
		_, a = h.from(5).tryToReserve(h.shows[4], 10, mailbox("patron"))
		a.is(201)
		h.Audit()
	})
}

func TestACinemaSetsItsOwnLimitsOnReservations(t *testing.T) {
	t.Parallel()
	h := newHall(t, testdb.SQLite(t), 2, "reserved_share = 100\nreserved_per_buyer = 10\nreserved_per_address = 10", limit.Limits{})
	for _, try := range []struct {
		network, show int
		name          string
		status        int
	}{{1, 0, "a", 201}, {2, 0, "b", 201}, {1, 1, "c", 409}, {3, 1, "a", 409}} {
		_, a := h.from(try.network).tryToReserve(h.shows[try.show], 10, mailbox(try.name))
		a.is(try.status)
	}
}

func TestReservationsDoNotStopTheirNetworkFromBuying(t *testing.T) {
	t.Parallel()
	h := newHall(t, testdb.SQLite(t), 20, "", limit.Limits{Seats: hourly(10)})
	for i := range 20 {
		_, a := h.from(1).tryToReserve(h.shows[0], 2, mailbox(i))
		a.is(201)
	}
	buyer := h.from(1)
	buyer.post(buyer.take(h.shows[0], 10, "")+"/payments", `{"provider": "pretend"}`).is(201)
}

func TestSeatsAndPagesThatArePaidForDoNotCountAgainstTheirNetwork(t *testing.T) {
	t.Parallel()
	h := newHall(t, testdb.SQLite(t), 4, "", limit.Limits{Seats: hourly(4), Payments: hourly(1)})
	h.staff.do("PUT", "/v1/coupons/FREE", `{"percent": 100}`).is(200)
	for range 3 {
		buyer := h.from(1)
		hold := buyer.take(h.shows[0], 4, "")
		if err := h.provider.Pay(buyer.post(hold+"/payments", `{"provider": "pretend"}`).is(201).at("url")); err != nil {
			t.Fatal(err)
		}
		h.Clock.Advance(3 * time.Second)
		h.Work()
		buyer.get(hold).has("status", "confirmed")
	}
	freeloader := h.from(1)
	freeloader.post(freeloader.take(h.shows[0], 4, `, "coupon": "free"`)+"/payments", "").is(201)
	h.from(1).post(h.shows[0]+"/bookings", `{"count": 1}`).limited("900")
}

func TestRetryAfterIsWhenTheSeatsCanBeHeld(t *testing.T) {
	t.Parallel()
	h := newHall(t, testdb.SQLite(t), 4, "", limit.Limits{})
	for _, count := range []int{2, 8, 10} {
		h.from(1).take(h.shows[0], count, "")
		h.Clock.Advance(time.Minute)
	}
	refusal := h.from(1).post(h.shows[0]+"/bookings", `{"count": 3}`)
	refusal.limited("180")
	refusal.saying("try again in 3 minutes")
	h.Clock.Advance(3 * time.Minute)
	h.from(1).take(h.shows[0], 3, "")

	// A buyer's own reservations end days later.
	patron := h.staff.buyer("patron")
	for range 2 {
		patron.reserve(patron.take(h.shows[1], 10, "")).is(201)
	}
	refusal = patron.post(h.shows[1]+"/bookings", `{"count": 1}`)
	refusal.limited(fmt.Sprint((4*24*time.Hour + 7*time.Hour + 4*time.Minute).Seconds()))
	refusal.saying("try again in 5 days")
}

func TestRetryAfterIsThatOfTheLimitWhichLastsLonger(t *testing.T) {
	t.Parallel()
	h := newHall(t, testdb.SQLite(t), 4, "", limit.Limits{Seats: hourly(20)})
	h.from(1).take(h.shows[0], 10, "")
	h.from(1).take(h.shows[0], 10, "")
	h.from(1).post(h.shows[0]+"/bookings", `{"count": 10}`).limited("1800")
}
