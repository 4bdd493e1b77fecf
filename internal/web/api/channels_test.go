package api_test

import (
	"context"
	"fmt"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/notify"
)

func TestTwoPartnersAndTheShopRaceForAShowWithinTheirQuotas(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		// Of the 22 seats that are open to all, east may have 5, and west 7 of which 4 are kept for it.
		first := newSite(t, db, `held_per_address = 100
			channels = [{ name = "east", quota = 5 }, { name = "west", quota = 7, kept_seats = ["B3-B6"] }]`, app.Config{})
		servers := []*site{first, first.start()}
		east, west := first.key(keys.Scope{Channel: "east"}), first.key(keys.Scope{Channel: "west"})
		sellers := map[string]client{"east": east, "west": west}

		var mu sync.Mutex
		var racers sync.WaitGroup
		won := map[string][]string{}
		start := make(chan struct{})
		for i := range 36 {
			channel := []string{"east", "west", "online"}[i%3]
			seller, isPartner := sellers[channel]
			if !isPartner {
				seller = first.guest()
			}
			seller.site = servers[i/3%2]
			racers.Go(func() {
				<-start
				a := seller.post(first.evening+"/bookings", `{"count": 1}`)
				if a.Code != 201 {
					if a.Code != 409 {
						t.Error(a)
					}
					return
				}
				if isPartner && i%2 == 0 { // sold seats count as held ones do, though no server keeps their bookings
					seller.post("/v1/bookings/"+a.at("id")+"/confirm", paymentBody(fmt.Sprint(i), "success", a.at("total")))
				}
				mu.Lock()
				defer mu.Unlock()
				won[channel] = append(won[channel], a.at("id"))
			})
		}
		close(start)
		racers.Wait()

		if e, w, o := len(won["east"]), len(won["west"]), len(won["online"]); e > 5 || w < 4 || w > 7 || e+w+o != 22 {
			t.Errorf("east has %d seats, west %d and the shop %d", e, w, o)
		}
		for channel, seller := range sellers {
			listed := strings.Fields(seller.get("/v1/bookings").at("items.*.id"))
			if len(listed) != len(won[channel]) || !containsAll(won[channel], listed) {
				t.Errorf("%s sees %v, and has %v", channel, listed, won[channel])
			}
			seller.get("/v1/bookings/"+won["online"][0]).refused(404, "not-found")
		}
		if held := west.get("/v1/bookings").at("items.*.seats.0"); !containsAll(strings.Fields(held), []string{"B3", "B4", "B5", "B6"}) {
			t.Errorf("west has %s", held)
		}

		// With the shop's seats free again, a server that has just started lets each partner fill its quota and no more.
		for _, id := range won["online"] {
			first.staff.post("/v1/bookings/"+id+"/cancel", "").is(200)
		}
		fresh := first.start()
		for channel, quota := range map[string]int{"east": 5, "west": 7} {
			seller := sellers[channel]
			seller.site = fresh
			for range quota - len(won[channel]) {
				seller.post(first.evening+"/bookings", `{"count": 1}`).is(201)
			}
			seller.post(first.evening+"/bookings", `{"count": 1}`).refused(409, "quota-reached")
			sellers[channel].get(first.evening+"/allocations").has("items.*.taken", fmt.Sprint(quota))
		}
		first.Audit()
	})
}

func containsAll(list, wanted []string) bool {
	for _, item := range wanted {
		if !strings.Contains(" "+strings.Join(list, " ")+" ", " "+item+" ") {
			return false
		}
	}
	return true
}

// seatsThatAre lists the seats that a client sees with a status.
func (c client) seatsThatAre(status, show string) string {
	a := c.get(show + "/seats").is(200)
	var ids []string
	for i, id := range strings.Fields(a.at("seats.*.id")) {
		if strings.Fields(a.at("seats.*.status"))[i] == status {
			ids = append(ids, id)
		}
	}
	return strings.Join(ids, " ")
}

func TestSeatsAreKeptForAChannelUntilTheirRelease(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), `channels = [{ name = "hub", quota = 3, kept_seats = ["b", "A1-A2"], release = "2h" }]`, app.Config{})
	hub := s.key(keys.Scope{Channel: "hub"})
	own := hub.post(s.evening+"/bookings", `{"count": 2, "class": "regular"}`).is(201).has("seats.*", "A1 A2").at("id")
	s.pay("/v1/bookings/" + own)
	s.Equal("blocked to the public", s.public.seatsThatAre("blocked", s.evening), "B1 B2 B3 B4 B5 B6 B7 B8")
	s.Equal("blocked to the partner", hub.seatsThatAre("blocked", s.evening), "")
	s.guest().post(s.evening+"/bookings", seatsBody("B1")).refused(409, "seats-taken")
	s.staff.with("Usher-Counter", "true").post(s.evening+"/bookings", seatsBody("B1")).refused(409, "seats-taken").saying("kept for another")

	// A change, an exchange and an offer from the waitlist are each held to the quota.
	third := hub.hold(s.evening, "B1")
	hub.do("PATCH", third, seatsBody("B1 B2")).refused(409, "quota-reached")
	hub.do("PATCH", third, seatsBody("B2")).is(200)
	other := hub.hold(s.matinee, "A1")
	s.pay(other)
	hub.post(other+"/exchange", `{"show": "`+s.Evening.String()+`"}`).refused(409, "quota-reached")
	hub.post("/v1/bookings/"+own+"/exchange", `{"to": ["A3", "A4"]}`).is(201).has("channel", "hub").has("status", "confirmed")
	party := "/v1/waitlist/" + hub.post(s.evening+"/waitlist", `{"count": 1}`).is(201).has("status", "waiting").at("id")
	hub.post(third+"/cancel", "").is(200)
	hub.get("/v1/bookings/"+hub.get(party).has("status", "offered").at("booking")).has("channel", "hub")

	waiting := "/v1/waitlist/" + s.staff.post(s.evening+"/waitlist", `{"count": 4, "class": "premium"}`).is(201).has("status", "waiting").at("id")
	release := s.Show(s.Evening).Start.Add(-2 * time.Hour)
	s.Clock.Set(release.Add(-time.Second))
	tag := s.public.get(s.evening + "/seats").Header().Get("ETag")
	s.staff.get(waiting).has("status", "waiting")
	s.Clock.Set(release)
	s.public.with("If-None-Match", tag).get(s.evening + "/seats").is(200)
	s.Equal("blocked after the release", s.public.seatsThatAre("blocked", s.evening), "")
	s.staff.get(waiting).has("status", "offered")
	s.guest().hold(s.evening, "A1 A2")
	s.Audit()
}

func TestSearchesCountTheSeatsThatTheCallerCanSell(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, `channels = [{ name = "hub", kept_seats = ["B", "A4-A5", "C4-C5"], release = "2h" }]`, app.Config{})
		hub, other := s.key(keys.Scope{Channel: "hub"}), s.start()
		agree := func(c client, free string) {
			t.Helper()
			s.Equal("free on the map", fmt.Sprint(len(strings.Fields(c.seatsThatAre("available", s.evening)))), free)
			c.get(s.evening).has("seats_available", free)
			c.get("/v1/shows").has("items.*.id", s.Matinee.String()+" "+s.Evening.String()).has("items.1.seats_available", free)
		}
		agree(s.public, "12")
		agree(hub, "24")
		s.public.get("/v1/shows?together=4").has("items", "[]")
		hub.get("/v1/shows?together=4").has("items.*.seats_together", "4 4")
		day := testkit.Get(s.Search.Day(s.Context(), s.Show(s.Evening).Cinema, s.Show(s.Evening).Cinema.BusinessDay(s.Show(s.Evening).Start)))
		s.Equal("free at the counter", day[len(day)-1].SeatsAvailable, 12)

		elsewhere := s.staff
		elsewhere.site = other
		s.pay(elsewhere.hold(s.evening, "A1"))
		s.pay(hub.hold(s.evening, "B1 B2"))
		s.public.get(s.evening).has("seats_available", "11")
		agree(hub, "21")
		s.Clock.Set(s.Show(s.Evening).Start.Add(-2 * time.Hour))
		s.public.get(s.evening).has("seats_available", "21")
	})
}

func TestNeitherTheCounterNorAMoveTakesAChannelOverItsQuotaUnasked(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), `channels = [
		{ name = "hub", days = ["fri"], quota = 1 }, { name = "hub", quota = 2 }, { name = "counter", quota = 1 }]`, app.Config{})
	hub, counter := s.key(keys.Scope{Channel: "hub"}), s.staff.with("Usher-Counter", "true")
	full, other := hub.hold(s.evening, "A1 A2"), hub.hold(s.matinee, "A1")
	s.pay(full)
	s.pay(other)
	counter.post(other+"/exchange", `{"show": "`+s.Evening.String()+`"}`).refused(409, "quota-reached")
	counter.post(full+"/exchange", `{"to": ["A3", "A4"]}`).is(201).has("channel", "hub") // nor do they use the counter's

	const toFriday = `"start": "2031-01-24 19:00"`
	s.staff.post(s.evening+"/move", "{"+toFriday+"}").refused(409, "preview-outdated").saying("hub would be over its quota, with 2 of 1")
	preview := s.staff.post(s.evening+"/move/preview", "{"+toFriday+"}").is(200).has("shows.0.over_quota.*.channel", "hub")
	s.staff.post(s.evening+"/move", `{`+toFriday+`, "preview": "`+preview.at("digest")+`"}`).is(200)
	hub.post(s.evening+"/bookings", `{"count": 1}`).refused(409, "quota-reached")
	s.staff.post(s.evening+"/move", `{"start": "2031-01-24 20:00"}`).is(200)
	s.Audit()
}

func TestPlacesAreKeptAtAnUnreservedShow(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), "", app.Config{})
	show := "/v1/shows/" + s.Import(`[[cinema]]
		name = "Barn"
		city = "Pune"
		timezone = "Asia/Kolkata"
		currency = "INR"
		prices = { regular = "100" }
		channels = [{ name = "hub", kept_places = 4 }]
		screen = [{ name = "Loft", capacity = 10 }]`, "city,cinema,screen,movie,start\nPune,Barn,Loft,Dust,2031-01-23 19:00\n")[0].String()
	hub := s.key(keys.Scope{Channel: "hub"})
	hub.post(show+"/bookings", `{"count": 1}`).is(201)
	s.public.get(show+"/seats").has("places.available", "6")
	s.public.get(show).has("seats_available", "6").has("seats_together", "6")
	s.staff.post(show+"/bookings", `{"count": 7}`).refused(409, "no-seats-together")
	s.staff.post(show+"/bookings", `{"count": 6}`).is(201)
	hub.get(show+"/allocations").has("items.*.kept_places", "3")
	sale := "/v1/bookings/" + hub.post(show+"/bookings", `{"count": 3}`).is(201).at("id")
	s.pay(sale)
	hub.get(sale+"/tickets").is(200).has("items.0.id", "ticket-1").has("items.0.seat", "")
	s.Audit()
}

func TestAChannelSellsItsShowsForItsFeeAndSettlesByItsReport(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, `fee = { amount = "20" }
			ticket_types = [{ name = "adult" }, { name = "deal", price = "99", channels = ["hub"] }]
			channels = [{ name = "hub", tag = "gala", closed = true }, { name = "hub", screens = ["1"], fee = "30" }, { name = "far", screens = ["2"] }]`,
			app.Config{})
		hub, far := s.key(keys.Scope{Channel: "hub"}), s.key(keys.Scope{Channel: "far"})
		s.staff.do("PATCH", s.matinee, `{"tags": ["Gala"]}`).is(200)
		hub.get("/v1/shows").has("items.*.id", s.Evening.String())
		far.get("/v1/shows").has("items", "[]")
		hub.post(s.matinee+"/bookings", seatsBody("A1")).refused(403, "forbidden").saying("not sold through hub")
		far.post(s.evening+"/waitlist", `{"count": 1}`).refused(403, "forbidden")
		s.staff.post(s.evening+"/bookings", `{"quantities": {"deal": 1}}`).refused(400, "invalid-request").saying("only through hub")
		hub.get(s.evening+"/prices").has("fee", "3000")

		sale := hub.hold(s.evening, "A1 A2")
		inCash := `{"payment": {"id": "hub-1", "status": "success", "amount": 43000, "method": "cash"}}`
		s.Equal("the tender of what a partner took", hub.post(sale+"/confirm", inCash).is(200).at("payments.0.method") == "cash", false)
		refund := hub.post(sale+"/cancel", seatsBody("A2")).is(200).at("refunds.0.id")
		hub.post("/v1/refunds/"+refund+"/paid", "").is(200)
		s.pay(s.guest().hold(s.evening, "A3"))
		s.pay(s.staff.hold(s.evening, "A4"))
		// The counter takes the money for this one, so the partner does not owe it.
		atCounter := path.Base(hub.hold(s.evening, "A5"))
		s.staff.post("/v1/orders/"+atCounter+"/take-payment", `{"method": "cash", "amount": 23000, "balance": 23000}`).is(200)

		s.staff.get("/v1/reports/takings").has("totals.0.total", "90000")
		today := s.Now().Format(time.DateOnly)
		report := "/v1/reports/channels?from=" + today + "&to=" + today
		check := func() {
			s.staff.get(report).has("totals.*.channel", "api hub online").has("totals.*.total", "22000 46000 22000")
			hub.get(report).has("totals.*.channel", "hub").has("totals.0.received", "66000").has("totals.0.refunded", "20000").
				has("totals.0.tickets", "40000").has("totals.0.fees", "6000").has("totals.0.collected", "23000").has("totals.0.payments", "2")
			hub.get(report+"&by=sale").has("items.*.order", path.Base(sale)+" "+atCounter).has("items.0.reference", "hub-1")
			s.staff.get(report+"&channel=online").has("totals.*.channel", "online")
			far.get(report+"&channel=hub").has("items", "[]")
		}
		check()
		s.Clock.Advance(24 * time.Hour)
		s.Must(s.Reports.SumPastDays(t.Context()))
		check()
		s.Exec(`UPDATE ledger_days SET channels = replace(channels, '"api"', '"api/till"')`)
		s.staff.get(report+"&channel=api").has("totals.*.total", "22000")
		s.Exec(`UPDATE ledger_days SET channels = replace(channels, '"online"', '"stored"')`)
		s.staff.get(report).has("totals.*.channel", "api hub stored")
		s.Exec("UPDATE ledger_days SET entries = entries - 1") // as if the day had gained one
		check()

		s.staff.do("PATCH", s.evening, `{"visibility": "counter"}`).is(200)
		hub.post(s.evening+"/bookings", seatsBody("A6")).refused(404, "not-found")
		s.Audit()
	})
}

type channelObserver struct{ heard chan<- notify.Notice }

func (channelObserver) Interest() notify.Interest {
	return notify.Interest{Channel: "ours", Orders: true}
}

func (o channelObserver) Observe(_ context.Context, n notify.Notice) error {
	o.heard <- n
	return nil
}

func TestAnObserverOfAChannelHearsOnlyOfItsSales(t *testing.T) {
	t.Parallel()
	heard := make(chan notify.Notice, 100)
	s := newSite(t, testdb.SQLite(t), "", app.Config{Observers: map[string]notify.Observer{"ours": channelObserver{heard}}})
	theirs := rivalsSales(s, s.key(keys.Scope{Channel: "rival"}))
	s.staff.post("/v1/orders/"+theirs["/v1/orders/"][2]+"/cancel", "").is(200)
	s.staff.post(s.evening+"/block", seatsBody("A8")).is(204)
	s.key(keys.Scope{Channel: "ours"}).hold(s.evening, "A7")
	s.staff.post(s.matinee+"/cancel", "")
	s.Work()
	got := map[booking.EventType]catalog.ID{}
	s.Equal("how many it heard", len(heard), 2)
	for range len(heard) {
		n := <-heard
		got[n.Event.Type] = n.Event.Show
	}
	s.Equal("what it heard", fmt.Sprint(got), fmt.Sprint(map[booking.EventType]catalog.ID{
		booking.EventHeld: s.Evening, booking.EventShowCancelled: s.Matinee,
	}))
}
