package api_test

import (
	"fmt"
	"testing"

	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestATurnstileAdmitsOnceAndCanTakeThatBack(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), "", app.Config{})
	booking := s.staff.hold(s.evening, "A1")
	s.pay(booking)
	show, turnstile := s.public.get(s.evening), s.key(keys.Scope{Rights: []keys.Right{keys.Admit}})
	scans := "/v1/cinemas/" + show.at("cinema_id") + "/scans"
	scan := fmt.Sprintf(`{"code": %q, "show": %q}`, s.staff.get(booking+"/tickets").at("items.0.code"), show.at("id"))
	for range 2 {
		turnstile.with("Idempotency-Key", "first").post(scans, scan).has("verdict", "admitted").has("seat", "A1")
	}
	turnstile.post(scans, scan).has("verdict", "already-in")
	turnstile.post(booking+"/tickets/A1/undo-admission", "").is(204)
	turnstile.post(scans, scan).has("verdict", "admitted")
	turnstile.post(scans, `{"code": "junk"}`).has("verdict", "not-a-ticket")
}
