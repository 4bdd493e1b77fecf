package api_test

import (
	"testing"

	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestAMoveIsPreviewedAndThenApplied(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		b := s.staff.hold(s.evening, "C1")
		s.pay(b)
		const move = `{"start": "2031-01-23 20:00", "out_of_use": ["C1"]`
		digest := s.staff.post(s.evening+"/move/preview", move+"}").is(200).has("shows.0.bookings.0.unseated", "true").at("digest")
		approved := move + `, "preview": "` + digest + `"`
		s.staff.post(s.evening+"/move", move+"}").refused(409, "preview-outdated")
		s.staff.post(s.evening+"/move", approved+"}").refused(409, "does-not-fit")
		s.staff.post(s.evening+"/move", approved+`, "cancel_unseated": true}`).is(200)
		s.staff.get(b).has("status", "cancelled").has("moves.unseated", "true")

		seats := "/v1/cinemas/" + s.public.get(s.evening).has("starts_at", "2031-01-23T20:00:00+05:30").at("cinema_id") + "/out-of-use"
		s.staff.post(seats+"/preview", `{"screen": "1", "out_of_use": ["A2"]}`).is(200)
		s.staff.post(seats, `{"screen": "1", "out_of_use": ["A1"]}`).is(200).has("shows.0.blocked.0", "A1")
		s.staff.get(seats).has("items.0.out_of_use.0", "A1")
		s.public.get(s.evening).has("seats_available", "22")
	})
}
