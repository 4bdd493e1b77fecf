package api_test

import (
	"fmt"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/faketwilio"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func cash(amount, balance int) string {
	return fmt.Sprintf(`{"method": "cash", "amount": %d, "balance": %d}`, amount, balance)
}

func orderOf(booking string) string { return "/v1/orders/" + path.Base(booking) }

func TestAProgramWorksTheCounterAndCashesUp(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, bar+"\n"+`fee = { amount = "20" }`, app.Config{})
		cinema := "/v1/cinemas/" + s.Cinema.String()
		asha := testkit.Get(s.Staff.Add(t.Context(), staff.Member{Name: "Asha", Email: "asha", Role: staff.Cashier}))
		usher := testkit.Get(s.Staff.Add(t.Context(), staff.Member{Name: "Bo", Email: "bo", Role: staff.Door}))
		key := s.key(keys.Scope{Rights: []keys.Right{keys.Read, keys.Book, keys.Counter}})
		till, hers := key.with("Usher-Counter", "true"), key.with("Usher-Staff", asha.ID.String())
		key.get("/v1/cashiers").has("items.*.name", "Asha")

		const free = `{"seats": ["A1"], "ticket_types": {"A1": "complimentary"}}`
		key.post(s.evening+"/bookings", free).is(400)
		for _, caller := range []client{
			s.guest(), s.key(keys.Scope{Rights: []keys.Right{keys.Read, keys.Book, keys.Confirm, keys.Manage}}),
			s.key(keys.Scope{Rights: []keys.Right{keys.Book, keys.Counter}}), s.key(keys.Scope{Rights: keys.Rights, Channel: "tickets4u"}),
		} {
			caller.with("Usher-Counter", "true").post(s.evening+"/bookings", free).refused(403, "forbidden")
		}
		for name, value := range map[string]string{"Usher-Counter": "false", "Usher-Staff": usher.ID.String(), "Usher-Customer": ""} {
			key.with(name, value).post(s.evening+"/bookings", free).refused(400, "invalid-request")
		}
		guest := till.post(s.evening+"/bookings", free).is(201).has("total", "0").has("channel", "counter").at("id")
		key.post(orderOf(guest)+"/take-payment", "").is(200).has("status", "confirmed")

		hold := hers.hold(s.evening, "A2")
		hers.post(orderOf(hold)+"/take-payment", cash(22000, 22000)).refused(409, "amount-changed")
		hers.post(orderOf(hold)+"/take-payment", cash(5000, 20000)).is(200).has("balance_due", "15000").has("refunds", "[]")
		for range 2 {
			hers.keyed("rest").post(orderOf(hold)+"/take-payment", cash(15000, 15000)).is(200).has("status", "confirmed")
		}
		const upgrade = `{"to": ["B2"], "method": "card", "balance": 15000}`
		key.post(hold+"/exchange", upgrade).refused(403, "forbidden")
		s.guest().post(hold+"/exchange", upgrade).refused(403, "forbidden")
		hers.post(hold+"/exchange", upgrade).is(201).has("status", "confirmed")

		s.Clock.Advance(time.Second)
		customer := s.staff.post("/v1/customers", `{"email": "ravi@example.com"}`).is(200).at("id")
		sale := key.with("Usher-Customer", customer).
			post(cinema+"/sales", `{"add_ons": {"Popcorn": 2}, "name": "Ravi Rao", "payment": `+cash(20000, 20000)+"}").is(201).at("id")
		key.post(cinema+"/sales", `{"add_ons": {"Popcorn": 1}, "payment": `+cash(1, 1)+"}").refused(409, "amount-changed")
		s.staff.get("/v1/customers/"+customer+"/orders").has("items.*.id", sale)
		key.get("/v1/orders?status=pending").has("items", "[]")
		key.post(cinema+"/look-up", `{"text": "rao"}`).has("items.*.id", sale)
		ahead := s.staff.place(`"add_ons": {"Popcorn": 3}`).is(201).order() // what the counter sells is handed over at once
		s.staff.post(ahead+"/confirm", paymentBody("p", "success", "30000")).is(200)
		key.get(cinema+"/pickups").has("items.*.order", path.Base(ahead)).has("items.0.lines.0.quantity", "3")

		hers.post(cinema+"/cash-up", `{"float": 1000, "counted": 20500}`).is(200).
			has("name", "Asha").has("count.over", "-500").has("tenders.*.tender", "cash card").has("tenders.*.taken", "20000 15000")
		key.post(cinema+"/cash-up", `{"counted": 20000}`).is(200).has("name", "API").has("count.over", "0")
		for _, body := range []string{"", `{"counted": -1}`, `{"counted": 9000000000000000000}`, `{"counted": 1, "day": "2032-01-01"}`} {
			key.post(cinema+"/cash-up", body).refused(400, "invalid-request")
		}
		key.get(cinema+"/cash-up").has("items.*.count.counted", "20500 20000")
		key.get(cinema+"/cash-up?day=2030-01-01").has("items", "[]")
		testkit.Contains(t, key.get("/v1/reports/day.csv").Body.String(), "Cash in drawer,API")
		s.Audit()
	})
}

func TestOnlyAKeyThatManagesDepartsFromThePolicy(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), bar, app.Config{})
	seller := s.key(keys.Scope{Rights: []keys.Right{keys.Read, keys.Book, keys.Confirm, keys.Counter}})
	one, other, late := s.staff.hold(s.matinee, "A1 A2"), s.staff.hold(s.matinee, "B1"), s.staff.hold(s.matinee, "A3")
	for _, b := range []string{one, other, late} {
		s.pay(b)
	}
	s.Clock.Set(s.Show(s.Matinee).Start.Add(time.Minute))
	s.staff.post(one+"/cancel", "").refused(409, "cancellation-closed")
	s.staff.post(one+"/cancel", `{"percent": 50}`).refused(400, "invalid-request")
	seller.get(one+"/refund-quote?percent=50").refused(403, "forbidden")
	s.staff.get(one+"/refund-quote?percent=50&seats=A2").has("amount", "10000")
	s.staff.get(orderOf(other)+"/refund-quote?percent=100").has("amount", "35000")
	for _, body := range []string{`{"percent": 50}`, `{"reason": "Ill"}`, `{"percent": 101, "reason": "Ill"}`, `{"percent": 5, "reason": "a\nb"}`} {
		s.staff.post(one+"/refund", body).refused(400, "invalid-request")
	}
	for range 2 {
		s.staff.keyed("ill").post(one+"/refund", `{"seats": ["A2"], "percent": 50, "reason": "Ill"}`).is(200).has("refund_due", "10000")
	}
	s.staff.post(orderOf(other)+"/refund", `{"percent": 100, "reason": "Power cut", "refund": 35000}`).is(200).has("status", "cancelled")
	s.Equal("its line in the log", s.Count("activity WHERE outcome LIKE '%100\\%%: Power cut' ESCAPE '\\' AND cinema_id = $1", int64(s.Cinema)), 1)

	move := fmt.Sprintf(`{"show": %q, "to": ["A3"], "late": true}`, s.Evening)
	seller.with("Usher-Counter", "true").post(late+"/exchange", move).refused(403, "forbidden")
	manager := s.staff.with("Usher-Counter", "true")
	manager.get(late+"/exchange-quote?show="+s.Evening.String()).refused(409, "cancellation-closed")
	manager.get(late+"/exchange-quote?late=true&to=A3&show="+s.Evening.String()).is(200).has("balance", "0")
	manager.post(late+"/exchange", move).is(201).has("status", "confirmed")

	card := fmt.Sprintf(`{"code": %q}`, s.issue(5000))
	testkit.Contains(t, s.staff.post("/v1/gift-cards/print", card).is(200).Body.String()[:5], "%PDF")
	s.staff.post("/v1/gift-cards/freeze", card).is(200)
	s.staff.post("/v1/gift-cards/print", card).refused(400, "invalid-request")
	s.Audit()
}

func TestAProgramSetsUpTextsAndHasTicketsSentAgain(t *testing.T) {
	t.Parallel()
	const phone, texts = "+919876543210", "/v1/text-messages"
	twilio := faketwilio.New(t)
	s := newSite(t, testdb.SQLite(t), "", app.Config{Network: twilio.Network()})
	b := s.staff.hold(s.evening, "A1")
	s.pay(b)
	s.staff.post(b+"/resend", `{"phone": "9876543210"}`).refused(400, "invalid-request").saying("neither email nor SMS")

	account := fmt.Sprintf(`{"twilio": {"account_sid": %q, "auth_token": %q, "from": "REGAL"}`, faketwilio.AccountSID, faketwilio.AuthToken)
	s.staff.do("PUT", texts, account+"}").refused(400, "invalid-request").saying("trial text")
	stored := s.staff.do("PUT", texts, account+`, "trial_to": "98765 43210"}`).is(200).has("twilio.auth_token", "").Body.String()
	twilio.Next(phone)
	s.staff.do("PUT", texts, strings.Replace(stored, "{", `{"limits": {"total": 7}, `, 1)).is(200)
	s.staff.get(texts).has("limits.total", "7").has("twilio.from", "REGAL")
	s.staff.post(texts+"/trial", `{"to": "9876543210"}`).is(204)
	twilio.Next(phone)

	s.staff.post(b+"/resend", "").refused(400, "invalid-request").saying("give a phone number")
	s.staff.post(b+"/resend", `{"phone": "9876543210"}`).is(200).has("phone", phone)
	s.staff.post(orderOf(b)+"/resend", "").is(200)
	s.Work()
	for range 2 {
		testkit.Contains(t, twilio.Next(phone).Body, "A1")
	}
	s.staff.do("DELETE", texts, "").is(204)
	s.staff.get(texts).has("twilio", "")

	s.staff.do("PATCH", "/v1/brand/pages", `{"terms": "No refunds", "contact": "Ask"}`).is(200)
	s.staff.do("PATCH", "/v1/brand/pages", `{"contact": ""}`).is(200)
	s.public.get("/v1/brand/pages").has("terms", "No refunds").has("contact", "")
}

// No event happens here and no worker runs, so the address is never called.
func TestAProgramLooksAfterWebhooks(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), "", app.Config{})
	const body = `{"url": "https://crm.example.com/usher", "types": ["booking.confirmed"]}`
	added := s.staff.post("/v1/webhooks", body).is(201)
	hook, secret := "/v1/webhooks/"+added.at("name"), added.at("secret")
	s.staff.post("/v1/webhooks", body).is(201).has("secret", secret)
	s.staff.post("/v1/webhooks", strings.Replace(body, "confirmed", "sold", 1)).refused(400, "invalid-request")
	s.staff.get("/v1/webhooks").has("items.*.types.*", "booking.confirmed").has("items.*.secret", "")
	replaced := s.staff.post(hook+"/replace-secret", "").is(200).at("secret")
	if replaced == secret || !strings.HasPrefix(replaced, "whsec_") {
		t.Errorf("the secret %s was replaced by %s", secret, replaced)
	}
	s.staff.get(hook).has("secret", replaced)
	s.staff.post(hook+"/enable", "").is(204)
	s.staff.do("DELETE", hook, "").is(204)
	s.staff.get(hook).refused(404, "not-found")
	s.staff.post(hook+"/enable", "").refused(404, "not-found")
}
