package privacy_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
)

func TestThePageAndTheAPIExportAndEraseAndLogNoAddress(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		o := testsite.Open(t, db, app.Config{})
		evening, _ := o.Regal("")
		key, _ := o.Keys.Create(t.Context(), "crm", keys.Scope{})
		api := func(verb string, status int, want string) {
			t.Helper()
			r, _ := http.NewRequest("POST", o.URL+"/v1/personal-data/"+verb, strings.NewReader(`{"buyer": "patron-2"}`))
			r.Header.Set("Authorization", "Bearer "+key)
			answer, err := http.DefaultClient.Do(r)
			if err != nil {
				t.Fatal(err)
			}
			defer answer.Body.Close()
			var body json.RawMessage
			if err := json.NewDecoder(answer.Body).Decode(&body); err != nil || answer.StatusCode != status || !strings.Contains(string(body), want) {
				t.Errorf("%s gave %d %s, %v", verb, answer.StatusCode, body, err)
			}
		}
		for buyer, r := range map[string]booking.Request{
			"patron-1": {Count: 2, Name: new("<b>Patron"), Email: new("patron@example.com"), Phone: new("+919876543210")},
			"patron-2": {Count: 1},
		} {
			if _, err := o.Sales.Hold(t.Context(), access.Program().For(buyer), evening, &r); err != nil {
				t.Fatal(err)
			}
		}

		form := o.Browser(o.Hire(staff.Owner)).Get(o.URL + "/office/privacy")
		form.Press("Find", "email", "patron@").Says("is not an email address")
		form.Press("Find", "email", "nobody@example.com").Says("No booking, order, waitlist or account")
		found := form.Press("Find", "email", "Patron@example.com").Says("1 booking", "<b>Patron", "also carry +919876543210", "holds seats", "!cannot be undone")
		var data booking.PersonalData
		if err := json.Unmarshal([]byte(found.Press("Download").Source), &data); err != nil || data.Bookings[0].Booking.Name != "<b>Patron" {
			t.Errorf("the export is %+v, %v", data, err)
		}
		api("export", http.StatusOK, `"buyer":"patron-2"`)
		api("erase", http.StatusConflict, "still-in-use")

		o.Clock.Advance(time.Hour)
		found = form.Press("Find", "email", "patron@example.com")
		found.Press("Erase").Says("Nothing was erased")
		found.Press("Erase", "sure", "yes").Says("Erased the buyer from 1 booking").Press("Find", "phone", "+919876543210").Says("No booking")
		api("erase", http.StatusOK, `{"bookings":1,"waitlist":0}`)
		form.Follow("Activity").Says("Exported 1 booking", "Erase a buyer's data, with the API key crm", "!atron", "!98765")
	})
}

func TestAnOrderWithoutABookingIsListedAndErased(t *testing.T) {
	s := testsite.Setup{}.One(t)
	r := &booking.OrderRequest{GiftCards: []int64{50000}, Name: new("Giver"), Email: new("giver@example.com")}
	testkit.Get(s.Sales.Place(t.Context(), access.Program(), s.Cinema, r))
	form := s.Browser(s.Hire(staff.Owner)).Get(s.URL + "/office/privacy")
	form.Press("Find their data", "email", "giver@example.com").Says("1 order", "Giver", "Their order at Regal is waiting to be paid for")
	s.Wait(time.Hour)
	form.Press("Find their data", "email", "giver@example.com").Press("Erase their data", "sure", "yes").Says("0 bookings, 1 order")
}
