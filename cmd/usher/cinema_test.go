package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testmail"
	"github.com/usher-cinema/usher/internal/testkit/testprogram"
)

const (
	site  = "https://" + domain
	venue = `[[cinema]]
name = "Regal"
city = "Pune"
timezone = "Asia/Kolkata"
currency = "INR"
prices = { regular = "200" }

[[cinema.screen]]
name = "1"
plan = "A rr"`
	week = "city,cinema,screen,movie,start,minutes\nPune,Regal,1,Monsoon Café,2099-01-23 19:00,120"
)

// cinema is the program in a folder of its own, with a room of two seats, a Stripe account and a mail server.
type cinema struct {
	*testing.T
	folder      string
	environment []string
	live, test  *fakepay.Fake
	inbox       *testmail.Inbox
	server      *testprogram.Server
	// address is where the server listens.
	address string
}

func openCinema(t *testing.T, db string) *cinema {
	c := &cinema{
		T: t, folder: t.TempDir(), inbox: testmail.Start(t),
		live: fakepay.NewStripe(fakepay.Config{Seed: 1}), test: fakepay.NewStripe(fakepay.Config{Seed: 2, TestMode: true}),
	}
	stripe := httptest.NewServer(fakepay.Modes(c.live, c.test))
	t.Cleanup(stripe.Close)
	c.environment = []string{
		"GORACE=atexit_sleep_ms=0", "USHER_DB=" + db, "USHER_LISTEN=127.0.0.1:0", "USHER_PUBLIC_URL=" + site,
		"USHER_STRIPE_BASE_URL=" + stripe.URL, "USHER_SMTP_URL=" + c.inbox.URL, "USHER_MAIL_FROM=tickets@example.com",
	}
	c.must(os.WriteFile(filepath.Join(c.folder, "regal.toml"), []byte(venue), 0o600))
	c.must(os.WriteFile(filepath.Join(c.folder, "week.csv"), []byte(week), 0o600))
	c.run("import", "regal.toml", "week.csv")
	return c
}

func (c *cinema) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *cinema) command(args ...string) *exec.Cmd {
	command := exec.Command("usher", args...)
	command.Dir, command.Env = c.folder, c.environment
	return command
}

// run runs a command that must succeed.
func (c *cinema) run(args ...string) {
	c.Helper()
	output, err := c.command(args...).CombinedOutput()
	if err != nil {
		c.Fatalf("usher %s: %v\n%s", args[0], err, output)
	}
}

// sql goes round Usher, in the folder's usher.db.
func (c *cinema) sql(statements ...string) {
	c.Helper()
	c.must(execSQL(filepath.Join(c.folder, "usher.db"), strings.Join(statements, ";")))
}

func (c *cinema) serve(flags ...string) {
	c.Helper()
	c.server = testprogram.Start(c, c.command(append([]string{"serve"}, flags...)...))
	c.address = c.server.Await(`serving listen=(\S+)`)[0]
}

// RoundTrip takes the site's name to the server, as a proxy would. Any other address is a provider's page, which is left blank.
func (c *cinema) RoundTrip(r *http.Request) (*http.Response, error) {
	answer := httptest.NewRecorder().Result()
	if r.URL.Host == domain {
		relayed := r.Clone(r.Context())
		relayed.Host, relayed.URL.Scheme, relayed.URL.Host = domain, "http", c.address
		var err error
		answer, err = http.DefaultTransport.RoundTrip(relayed)
		if err != nil {
			return nil, err
		}
	}
	answer.Request = r
	return answer, nil
}

func (c *cinema) visitor() testbrowser.Plain { return testbrowser.NewPlainVia(c.T, c) }

// owner takes the link that a first start prints.
const ownersPassword = "a long walk to the pictures"

func (c *cinema) owner() testbrowser.Plain {
	c.Helper()
	return c.visitor().Get(c.server.Await(`\n  (https://\S+)`)[0]).
		Press("Save and sign in", "name", "The owner", "email", "owner", "new", ownersPassword, "again", ownersPassword).Plain
}

func (c *cinema) seatPage(browser testbrowser.Plain) *testbrowser.Page {
	c.Helper()
	return browser.Get(site + regexp.MustCompile(`/shows/\w+`).FindString(browser.Get(site).Source))
}

// startPaying returns the provider's page for both seats.
func (c *cinema) startPaying(browser testbrowser.Plain) string {
	c.Helper()
	return c.seatPage(browser).Press("Continue", "seat", "A1", "seat", "A2").Press("₹400.00", "email", "buyer@example.com").URL.String()
}

// pay pays on a page and comes back from it, as a buyer would.
func (c *cinema) pay(browser testbrowser.Plain, at *fakepay.Fake, page string) {
	c.Helper()
	c.must(at.Pay(page))
	browser.Get(c.seatPage(browser).URL.String() + "/checkout")
}

// mail waits for the next message with some words in its subject, and opens its link.
func (c *cinema) mail(subject string) *testbrowser.Page {
	c.Helper()
	for {
		if m := c.inbox.Next(c); strings.Contains(m.Subject, subject) {
			return c.visitor().Get(regexp.MustCompile(site + `\S+`).FindString(m.Text))
		}
	}
}

func (c *cinema) wantRefunded(amount int64) {
	c.Helper()
	testkit.Eventually(c, "the refund was made", func() bool { return c.live.Totals().Refunded == amount })
}
