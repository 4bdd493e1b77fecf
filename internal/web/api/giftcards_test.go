package api_test

import (
	"fmt"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/limit"
)

// issue returns the code of a new gift card of Regal's.
func (s *site) issue(amount int) string {
	s.Helper()
	return s.staff.post("/v1/cinemas/"+s.Cinema.String()+"/gift-cards", fmt.Sprintf(`{"amount": %d}`, amount)).is(201).at("code")
}

func (c client) check(code string) answer {
	return c.post("/v1/gift-cards/check", `{"code": "`+code+`"}`)
}

func TestASoldCardsCodeReachesOnlyItsBuyerAndKeysThatCanBook(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), bar, app.Config{})
	buyer, till := s.guest(), s.key(keys.Scope{Rights: []keys.Right{keys.Confirm, keys.Read}})
	order := buyer.place(`"gift_cards": [50000]`).is(201).has("gift_cards", "").has("lines.0.gift_card.code", "").order()
	confirmed := till.post(order+"/confirm", tendered("cash", 50000)).is(200).has("gift_cards.0.amount", "50000")
	code := buyer.get(order).at("gift_cards.0.code")
	buyer.check(strings.ToLower(code)).is(200).has("balance", "50000").has("currency", "INR")
	s.staff.get(order).has("gift_cards.0.code", code)
	for _, a := range []answer{confirmed, till.get(order), s.staff.get("/v1/orders"), s.guest().get(order)} {
		if strings.Contains(a.Body.String(), code) {
			t.Errorf("%s, with the code", a)
		}
	}
}

func TestGiftCardsAreIssuedImportedFrozenAndCounted(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), bar, app.Config{})
	cards := "/v1/cinemas/" + s.Cinema.String() + "/gift-cards"
	code := s.staff.keyed("prize").post(cards, `{"amount": 30000}`).is(201).at("code")
	s.staff.keyed("prize").post(cards, `{"amount": 30000}`).is(201).has("code", code)
	s.staff.post(cards, `{"amount": -1}`).refused(400, "invalid-request")

	const old = `{"code": "XK29-PQ77-MM41", "balance": 5000}`
	s.staff.post(cards+"/import", `{"cards": [`+old+`, `+old+`]}`).refused(400, "invalid-request").saying("cards:2")
	s.staff.post(cards+"/import", `{"cards": [`+old+`]}`).is(200).has("added", "1")
	s.staff.post(cards+"/import", `{"cards": [`+old+`]}`).is(200).has("known", "1")

	booking, named := s.staff.hold(s.evening, "A1"), `{"code": "`+code+`"}`
	s.staff.post("/v1/gift-cards/freeze", named).is(200).has("frozen", "true")
	s.staff.post(booking+"/payments", `{"gift_card": "`+code+`"}`).refused(409, "gift-card-refused").saying("frozen")
	s.staff.post("/v1/gift-cards/unfreeze", named).is(200).has("frozen", "")
	s.staff.post(booking+"/payments", `{"gift_card": "`+code+`"}`).is(201).has("booking.status", "confirmed")
	s.staff.post("/v1/gift-cards/find", named).is(200).has("balance", "10000").has("uses.*.order", path.Base(booking))
	s.staff.get("/v1/gift-cards/liability").is(200).has("items.*.issued", "35000").has("items.*.owed", "15000")
	s.Audit()
}

func TestABuyersWrongCodesAreLimited(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), "", app.Config{Limits: limit.Limits{Coupons: limit.Rate{Count: 2, Per: time.Hour}}})
	buyer, code := s.guest(), s.issue(1000)
	buyer.check(code).is(200)
	buyer.check("WRONG").refused(409, "gift-card-refused")
	buyer.post(buyer.hold(s.evening, "A1")+"/payments", `{"gift_card": "WRONG"}`).refused(409, "gift-card-refused")
	s.guest().check(code).refused(429, "rate-limited")
	s.staff.check(code).is(200)
}
