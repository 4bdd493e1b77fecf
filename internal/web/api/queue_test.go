package api_test

import (
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestABuyerQueuesOnOneServerAndBuysOnAnother(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		s.Import("[[movie]]\ntitle = \"Monsoon Café\"\non_sale = \"2031-01-20 12:00\"\nwaiting_room = true", "")
		s.public.get(s.evening).is(200).has("sales_start_at", "2031-01-20T12:00:00+05:30").has("waiting_room", "true")
		buyer := s.guest()
		if wait := buyer.post(s.evening+"/bookings", `{"count": 2}`).refused(409, "not-on-sale").Header().Get("Retry-After"); wait != "1800" {
			t.Errorf("Retry-After is %q", wait)
		}
		place := s.evening + "/queue/" + buyer.post(s.evening+"/queue", "").is(200).has("status", "early").at("token")

		s.Clock.Advance(30 * time.Minute)
		buyer.site = s.start()
		buyer.post(s.evening+"/bookings", `{"count": 2}`).refused(409, "queue-required")
		pass := buyer.get(place).is(200).has("status", "admitted").has("pass_expires_at", "2031-01-20T12:10:00+05:30").at("pass")
		s.guest().get(place).refused(404, "not-found")
		s.guest().with("Usher-Pass", pass).post(s.evening+"/bookings", `{"count": 2}`).refused(409, "queue-required")
		buyer.with("Usher-Pass", pass).post(s.evening+"/bookings", `{"count": 2}`).is(201)
	})
}

func TestAKeyQueuesOnlyIfItIsMadeSo(t *testing.T) {
	s := newSite(t, testdb.SQLite(t), "", app.Config{})
	room := s.evening + "/waiting-room"
	s.staff.get(room).is(200).has("switch", "auto").has("open", "false")
	s.staff.do("PUT", room, `{"switch": "rush"}`).refused(400, "invalid-request")
	s.staff.do("PUT", room, `{"switch": "on"}`).is(200).has("open", "true")
	s.staff.hold(s.evening, "A1")
	s.staff.buyer("customer-1").hold(s.evening, "A2")

	front := s.key(keys.Scope{Queued: true})
	front.post(s.evening+"/queue", "").refused(400, "invalid-request")
	front.post(s.evening+"/bookings", seatsBody("A3")).refused(409, "queue-required")
	pass := front.buyer("customer-2").post(s.evening+"/queue", "").is(200).at("pass")
	front.buyer("customer-3").with("Usher-Pass", pass).post(s.evening+"/bookings", seatsBody("A3")).refused(409, "queue-required")
	front.buyer("customer-2").with("Usher-Pass", pass).hold(s.evening, "A3")
	s.staff.get(room).has("joined", "1").has("waiting", "0")

	s.guest().post("/v1/shows/zzz/queue", "").refused(404, "not-found")
}

func TestAGuestsTokenIsRenewedForADrawThatComesAfterIt(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), "", app.Config{})
	show := "/v1/shows/" + s.Import("[[movie]]\ntitle = \"Night Bus\"\non_sale = \"2031-03-01 11:30\"\nwaiting_room = true",
		"city,cinema,screen,movie,start\nPune,Regal,1,Night Bus,2031-04-01 19:00")[0].String()
	joined := s.guest().post(show+"/queue", "").is(200)
	place, renewed := show+"/queue/"+joined.at("token"), s.bearer(joined.at("buyer_token"))
	renewed.get(place).is(200).has("buyer_token", "")
	s.Clock.Advance(40 * 24 * time.Hour)
	renewed.site = s.start()
	renewed.get(place).is(200).has("status", "admitted")
}
