package cinemas_test

import (
	"fmt"
	"net/http/httptest"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/integrations"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/internal/testkit/faketwilio"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testmail"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
)

// Everything is sold on the Monday of the test's clock, for shows on its Thursday.
const (
	monday, thursday            = "2031-01-20", "2031-01-23"
	ownersEmail, ownersPassword = "owner@example.com", "four quiet reels turning"
)

// cinema is a new installation, and the outside services whose keys its owner has yet to enter.
type cinema struct {
	*testsite.Site
	chromium testbrowser.Chromium
	owner    testbrowser.Tab
	currency string
	provider *fakepay.Fake
	twilio   *faketwilio.Fake
	inbox    *testmail.Inbox
}

// install starts on an empty database, and leaves its owner at the form for the first cinema.
func install(t *testing.T, db, currency string) *cinema {
	t.Helper()
	c := &cinema{chromium: testbrowser.Start(t), currency: currency, twilio: faketwilio.New(t), inbox: testmail.Start(t)}
	account, newProvider := integrations.Stripe, fakepay.NewStripe
	if currency == "INR" {
		account, newProvider = integrations.Razorpay, fakepay.NewRazorpay
	}
	c.provider = newProvider(fakepay.Config{Now: new(testapp.Clock).Now})
	provider := httptest.NewServer(c.provider.WithPages())
	t.Cleanup(provider.Close)
	network := c.twilio.Network()
	network.BaseURLs[account] = provider.URL
	c.Site = testsite.Open(t, db, app.Config{Network: network})

	// This is the link that a first start prints.
	c.owner = c.chromium.Open(t, testkit.Get(c.Staff.FirstLink(t.Context())).URL)
	c.fill("Your name", "The owner", "Email", ownersEmail, "New password", ownersPassword, "The same again", ownersPassword)
	c.owner.Press("Save and sign in")
	c.owner.Press("Not now")
	return c
}

// confirm gives the owner's password again.
func (c *cinema) confirm() {
	c.Helper()
	c.fill("Password", ownersPassword)
	c.owner.Press("Confirm")
}

// fill has the owner fill in fields, each given by its label and a value.
func (c *cinema) fill(pairs ...string) {
	c.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		c.owner.Fill(pair[0], pair[1])
	}
}

// fillRow is fill for a row such as "ticket_types.2". Its labels are every row's, so the fields go by name.
func (c *cinema) fillRow(row string, pairs ...string) {
	c.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		c.owner.Type(fmt.Sprintf(`[name="%s.%s"]`, row, pair[0]), pair[1])
	}
}

// save saves a tab of the set-up.
func (c *cinema) save() {
	c.Helper()
	c.owner.Press("Save")
	c.owner.Has(".notice.good")
}

// addShows puts a film on Thursday's programme, with any further fields of the form.
func (c *cinema) addShows(film, times string, pairs ...string) {
	c.Helper()
	c.owner.Press("Programme")
	c.owner.Press("Add shows")
	c.fill("Film", film, "Minutes", "100", "Day", thursday, "Times", times)
	c.fill(pairs...)
	c.owner.Press("Add shows")
	c.owner.Says(film + ": added")
}

func (c *cinema) money(minor int64) string { return catalog.FormatMoney(minor, c.currency, "") }

// pay presses the shop's button for just this amount, and pays at the provider.
func (c *cinema) pay(buyer testbrowser.Tab, amount int64) {
	c.Helper()
	c.Clock.Advance(time.Second) // the provider is asked about only a few orders in a second
	buyer.Press("Pay " + c.money(amount))
	buyer.Press("Approve the payment")
}

// mailed returns the first match of a pattern in the mail to an address. It discards the mail before that.
func (c *cinema) mailed(to, pattern string) string {
	c.Helper()
	c.Work()
	wanted := regexp.MustCompile(pattern)
	for {
		mail := c.inbox.Next(c.TB)
		if match := wanted.FindString(mail.Text); match != "" && mail.To == to {
			return match
		}
	}
}

// openTheDoor moves the clock on by days, so the owner must sign in again.
func (c *cinema) openTheDoor(at time.Time) {
	c.Helper()
	c.Clock.Set(at)
	c.owner.Press("Door")
	c.fill("Email", ownersEmail, "Password", ownersPassword)
	c.owner.Press("Sign in")
}

// scan types a ticket's code at the door, and waits for the verdict.
func (c *cinema) scan(code string, verdict ...string) {
	c.Helper()
	c.owner.Type("#code", code+"\r")
	for _, words := range verdict {
		c.owner.Says(words)
	}
}

// takings reads the week's from the office's report.
func (c *cinema) takings() string {
	c.Helper()
	c.owner.Press("Reports")
	c.fill("First day", monday, "Last day", thursday)
	c.owner.Press("Show")
	return c.owner.Read(".figures dd")[0]
}
