package api_test

import (
	"strings"
	"testing"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestFromBlockedSeatsToAnOfferToATicket(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		const wish = `{"count": 2, "class": "premium", "email": "patron@example.com"}`
		patron, stranger, premium := s.guest(), s.guest(), seatsBody("B1 B2 B3 B4 B5 B6 B7 B8")
		patron.post(s.evening+"/waitlist", wish).refused(409, "seats-free")
		s.key(keys.Scope{Cinemas: []catalog.ID{1}}).post(s.evening+"/block", premium).refused(403, "forbidden")
		s.staff.post(s.evening+"/block", premium).is(204)
		s.public.get(s.evening+"/seats").has("seats.8.status", "blocked")
		s.public.get(s.evening).has("seats_available", "16")

		id := patron.keyed("k").post(s.evening+"/waitlist", wish).is(201).has("status", "waiting").has("place", "1").at("id")
		patron.keyed("k").post(s.evening+"/waitlist", wish).is(201).has("id", id)
		patron.post(s.evening+"/waitlist", wish).refused(409, "already-waiting")
		stranger.post(s.evening+"/waitlist", `{"count": 2}`).refused(400, "invalid-request")
		for _, same := range []string{"patron@example.com", " Patron@EXAMPLE.com", "patron+again@example.com"} {
			for _, other := range []client{stranger, s.staff} {
				other.post(s.evening+"/waitlist", strings.Replace(wish, "patron@example.com", same, 1)).refused(409, "already-waiting")
			}
		}
		behind := "/v1/waitlist/" + stranger.post(s.evening+"/waitlist", strings.Replace(wish, "patron", "stranger", 1)).is(201).has("place", "2").at("id")
		entry := "/v1/waitlist/" + id
		stranger.get(entry).refused(404, "not-found")
		stranger.do("DELETE", entry, "").refused(404, "not-found")

		s.start().staff.post(s.evening+"/unblock", seatsBody("B7 B8")).is(204)
		offer := "/v1/bookings/" + patron.get(entry).is(200).has("status", "offered").has("expires_at", "2031-01-20T11:45:00+05:30").at("booking")
		patron.get(offer).is(200).has("seats.*", "B7 B8").has("email", "patron@example.com")
		s.pay(offer)
		patron.get(entry).has("status", "used")
		stranger.get(behind).has("place", "1")
		stranger.do("DELETE", behind, "").is(200).has("status", "left")
		s.Audit()
	})
}
