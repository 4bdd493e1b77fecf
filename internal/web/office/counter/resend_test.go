package counter_test

import (
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testmail"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/email"
)

func TestTicketsAreSaidToBeOnTheirWayOnlyIfTheyCanBeSent(t *testing.T) {
	t.Parallel()
	inbox := testmail.Start(t)
	mailer, err := email.New(email.Config{URL: inbox.URL, From: "tickets@example.com"})
	if err != nil {
		t.Fatal(err)
	}
	o := testsite.Open(t, testdb.SQLite(t), app.Config{Observers: map[string]notify.Observer{"email": mailer}})
	evening, _ := o.Regal("")
	page := o.Browser(o.Hire(staff.Cashier)).Get(o.URL + "/office/bookings/" + o.Sell(evening, &booking.Request{Count: 1}).ID.String())
	page.Press("Send the tickets", "phone", "+91 98765 43210").Says("Give an email address", "!on their way")
	page.Press("Send the tickets", "email", "patron@example.com").Says("on their way")
	o.Work()
	if to := inbox.Next(t).To; to != "patron@example.com" {
		t.Errorf("the tickets went to %s", to)
	}
}
