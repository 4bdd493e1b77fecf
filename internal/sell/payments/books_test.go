package payments_test

import (
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

var (
	purchases = flag.Int("purchases", 250, "how many purchases the seeded run makes on each database")
	seed      = flag.Uint64("seed", 1, "fixes what each buyer does and the series of faults, though not their timing")
)

const (
	buyersAtOnce  = 100
	buyersPerShow = 50
	refundPercent = catalog.Percent(75)
)

var venue = `
[[cinema]]
name = "Regal"
city = "Pune"
address = "1 Station Road, Pune"
seller = { name = "Regal Exhibitors", tax_id = "27AAAAA0000A1Z5", invoice_prefix = "RG" }
timezone = "Asia/Kolkata"
currency = "INR"
prices = { regular = "199.99", premium = "400" }
tax_bands = [{ up_to = "200", parts = { CGST = 2.5, SGST = 2.5 } }, { parts = { CGST = 9, SGST = 9 } }]
fee = { amount = "23.60", tax = 18 }
add_ons = [{ name = "Samosa", price = "60.10", tax = 5 }]
memberships = [{ name = "Two films", price = "333", tax = 18, days = 365, tickets = 2 }]
ticket_types = [{ name = "adult" }, { name = "pass", price = "0", requires = "Two films" }]
loyalty = 5
refunds = [{ before = "2h", percent = ` + fmt.Sprint(refundPercent) + ` }]
hold = "6s"
payment_window = "8s"
max_hold = "12s"
screen = [{ name = "1", plan = "A ` + strings.Repeat("p", buyersPerShow) + strings.Repeat("r", 7*buyersPerShow) + `" }]`

var faults = fakepay.Faults{
	DropRequest: 0.02, LoseReply: 0.02, RateLimit: 0.02, ServerError: 0.02, DelayRefund: 0.3,
	LoseWebhook: 0.1, DuplicateWebhook: 0.1, ReorderWebhook: 0.1, ForgeWebhook: 0.05,
}

// run is a day at the cinema on which everything goes wrong.
type run struct {
	*testing.T
	accounts accounts
	server   *process
	clock    *testapp.Clock
	// office is an application in this process, on the server's database.
	office   *testapp.App
	shows    []catalog.ID
	buyers   []*buyer
	shoppers []*shopper
	// cards are the codes of the gift cards that shoppers share.
	cards []string
	// cash is what the counter has taken.
	cash      int64
	calledOff map[catalog.ID]bool

	mu    sync.Mutex
	tally map[string]int
}

func TestTheBooksBalanceAfterFaultsAndCrashes(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	program := filepath.Join(t.TempDir(), "usher")
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", program, "../../../cmd/usher").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	// Much of a run is waiting for real deadlines, so the two share one place among the parallel tests.
	on := func(name string, database func(testing.TB) string) {
		t.Run(name, func(t *testing.T) { balanceTheBooks(t, program, database(t)) })
	}
	testkit.Race(func() { on("sqlite", testdb.SQLite) }, func() { on("postgres", testdb.Postgres) })
}

func balanceTheBooks(t *testing.T, program, location string) {
	began, r := time.Now(), newRun(t, program, location)
	r.sell()
	sold := time.Since(began)
	r.settle()

	bookings := allBookings(t, r.office)
	r.accounts.compare(t, r.office)
	r.checkBuyers(slices.DeleteFunc(bookings, func(b *booking.Booking) bool { return b.Email == shopperEmail }))
	r.checkShoppers()
	r.checkJournal()
	t.Log(r.server.run("audit"))
	r.checkLog()
	r.checkThatEverythingHappened()
	t.Logf("%d purchases with seed %d: %.0fs of selling, %.0fs in all", *purchases, *seed, sold.Seconds(), time.Since(began).Seconds())
}

func newRun(t *testing.T, program, location string) *run {
	r := &run{
		T: t, accounts: openAccounts(t, fakepay.Config{Seed: *seed}), clock: new(testapp.Clock),
		tally: map[string]int{}, calledOff: map[catalog.ID]bool{},
	}
	delete(r.accounts, stripeNorth)
	r.clock.Set(time.Now())
	r.office = testapp.Open(t, location, r.clock, app.Config{
		Providers: r.accounts.providers(t), Engine: engine.Options{Logger: slog.New(slog.DiscardHandler)},
	})
	programme := []string{"city,cinema,screen,movie,start,minutes"}
	for i := range (*purchases + buyersPerShow - 1) / buyersPerShow {
		start := time.Now().Add(60*day + time.Duration(i)*time.Hour)
		programme = append(programme, "Pune,Regal,1,Sholay,"+start.UTC().Format("2006-01-02 3:04 pm")+",50")
	}
	r.shows = r.office.Import(venue, strings.Join(programme, "\n"))

	r.makeCards()
	r.leaveDebts()
	r.server = &process{
		t: t, program: program,
		client: &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 2 * buyersAtOnce}},
		environment: []string{
			"USHER_DB=" + location,
			"USHER_STRIPE_KEY=" + fakepay.StripeKey,
			"USHER_RAZORPAY_KEY_ID=" + fakepay.RazorpayKeyID,
			"USHER_RAZORPAY_KEY_SECRET=" + fakepay.RazorpayKeySecret,
		},
	}
	relay := httptest.NewServer(r.server)
	t.Cleanup(relay.Close)
	for name, account := range r.accounts {
		prefix := "USHER_" + strings.ToUpper(name)
		r.server.environment = append(r.server.environment,
			prefix+"_BASE_URL="+account.url, prefix+"_WEBHOOK_SECRET="+fakepay.WebhookSecret, fmt.Sprint(prefix, "_RATE=", unpaced))
		account.SetWebhookURL(relay.URL + "/v1/providers/" + name + "/webhook")
		account.SetFaults(faults)
	}
	r.server.key = r.server.run("key", "create", "buyers")
	return r
}

func (r *run) count(what string, n int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tally[what] += n
}

// sell sends the buyers to the real program, and kills it twice among them.
func (r *run) sell() {
	var deck []int
	for i, story := range stories {
		deck = append(deck, slices.Repeat([]int{i}, story.weight)...)
	}
	r.server.start()
	var crowd, seated sync.WaitGroup
	places, dealer := make(chan bool, buyersAtOnce), rand.New(rand.NewPCG(*seed, 0))
	for i := range *purchases {
		var visit func()
		if i%purchasesPerShopper == 0 {
			visit = r.newShopper(i)
		} else {
			n := len(r.buyers) % len(deck)
			if n == 0 {
				dealer.Shuffle(len(deck), func(a, b int) { deck[a], deck[b] = deck[b], deck[a] })
			}
			seated.Add(1)
			visit = r.newBuyer(i, deck[n], seated.Done)
		}
		places <- true
		crowd.Go(func() {
			defer func() { <-places }()
			visit()
		})
		// One show in ten is called off, while some of its buyers are still paying.
		if i%(10*buyersPerShow) == 3*buyersPerShow {
			seated.Wait()
			show := r.shows[i/buyersPerShow-2]
			r.calledOff[show] = r.server.call("POST", "/v1/shows/"+show.String()+"/cancel", nil, nil)
			if r.calledOff[show] {
				r.count("a show is called off", 1)
			}
		}
		if i == *purchases/2 || i == *purchases*3/4 {
			if err := r.server.stop(os.Kill); err != nil {
				r.count("the server ends by "+err.Error(), 1)
			}
			r.server.start()
		}
	}
	crowd.Wait()
	for name, account := range r.accounts {
		webhooks := account.Flush()
		account.SetWebhookURL("")
		r.count(name+" delivers a webhook", webhooks.Delivered)
		r.count(name+" has a forgery refused", webhooks.Forged)
		if webhooks.ForgeriesAccepted > 0 {
			r.Errorf("%d forgeries of %s's webhooks were accepted", webhooks.ForgeriesAccepted, name)
		}
	}
	r.server.client.CloseIdleConnections()
	if err := r.server.stop(os.Interrupt); err != nil {
		r.Errorf("the server did not stop well: %v", err)
	}
}

// newBuyer returns the visit of one who buys seats at one show, and calls seated once the hold is answered.
func (r *run) newBuyer(i, which int, seated func()) (visit func()) {
	story, show := stories[which], r.shows[i/buyersPerShow]
	b := &buyer{server: r.server, accounts: r.accounts, random: rand.New(rand.NewPCG(*seed, uint64(i+1))), story: story.name}
	r.buyers = append(r.buyers, b)
	return func() {
		request := booking.Request{Count: 1 + b.random.IntN(3), Email: new(fmt.Sprintf("buyer%d@example.com", i%500))}
		held := r.server.call("POST", "/v1/shows/"+show.String()+"/bookings", request, &b.booking)
		seated()
		if held && b.checksOut() && story.play(b) {
			r.count("a buyer "+story.name, 1)
		}
	}
}

// settle stands in for the weeks that follow, since polls back off to days and a killed server's leases last
// half a minute. It runs in this process, on a clock that is moved forward. The fakes keep the
// real time, so a page that ends up closed was closed by Usher.
func (r *run) settle() {
	r.clock.Set(time.Now())
	pass := func(d time.Duration) {
		r.clock.Advance(d)
		if err := r.office.Engine.ExpireHolds(r.Context()); err != nil {
			r.Fatal(err)
		}
		r.office.Work()
	}
	pass(time.Minute)
	for _, account := range r.accounts {
		account.SetFaults(fakepay.Faults{})
		account.SettleRefunds()
	}
	pass(3 * time.Minute)
	for _, b := range r.buyers {
		if b.weeksLater != nil && b.weeksLater(b.page) == nil {
			r.count("weeks later, the bank answers one who "+b.story, 1)
		}
	}
	pass(15 * day)
}
