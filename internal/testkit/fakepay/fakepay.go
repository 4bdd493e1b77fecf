// Package fakepay imitates Stripe and Razorpay for tests: their wire formats, their state and their faults.
//
// A [Fake] is the service's API as an [http.Handler]. Its methods play everybody else: the buyer,
// the bank and somebody at the dashboard. They name a page by its URL, and count in Usher's minor units.
// The package shares no code with the providers, so that it does not share their mistakes.
package fakepay

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"path"
	"sync"
	"time"
)

// The credentials that the fakes accept.
const (
	StripeKey         = "sk_live_fakepay0123456789"
	StripeTestKey     = "sk_test_fakepay0123456789"
	RazorpayKeyID     = "rzp_live_fakepay"
	RazorpayTestKeyID = "rzp_test_fakepay"
	RazorpayKeySecret = "fakepay-key-secret"
	WebhookSecret     = "whsec_fakepay"
)

// Errors from the actions on a page. One that a service does not have is [errors.ErrUnsupported].
var (
	ErrNoPage   = errors.New("fakepay: no such page")
	ErrNotOpen  = errors.New("fakepay: the page takes no more payments")
	ErrNotFound = errors.New("fakepay: the page has no payment, refund or dispute for that")
)

// Config is the same for both services.
type Config struct {
	// Seed fixes the ids and the series of faults. Concurrent requests draw from it in the order they arrive.
	Seed uint64
	// Now is the service's clock, and defaults to the real one. Signatures always bear the real time.
	Now func() time.Time
	// TestMode makes it the account's test mode, which takes the test keys in place of the live ones.
	TestMode bool
}

// Faults are chances from 0 to 1.
type Faults struct {
	DropRequest float64 // the connection is cut before the request has an effect
	LoseReply   float64 // the connection is cut after it
	RateLimit   float64 // status 429, and no effect
	ServerError float64 // status 500, and no effect
	// SpareReads keeps the four faults above from GET requests.
	SpareReads bool
	// ForgetKey treats a repeated refund's idempotency key as new. It spares keys
	// under a second old, as no service forgets a request that is still running.
	ForgetKey float64
	// DelayRefund leaves a new refund pending until [Fake.SettleRefunds].
	DelayRefund float64

	LoseWebhook      float64
	DuplicateWebhook float64
	ReorderWebhook   float64 // it waits for its page's next webhook, or for [Fake.Flush]
	ForgeWebhook     float64 // an extra one claims that the page is paid, with a bad signature
}

// Fake is one account at one service. It is safe for concurrent use.
type Fake struct {
	service service
	routes  *http.ServeMux
	now     func() time.Time
	// testMode never changes.
	testMode bool

	mu        sync.Mutex
	random    *rand.Rand
	faults    Faults
	struck    map[string]int
	lastID    int
	pages     map[string]*page
	byAttempt map[string][]*page
	tries     map[string]*try
	disputes  []*dispute // oldest first
	pending   []*refund
	replies   map[string]storedReply // by idempotency key
	webhooks  webhooks
}

// service is what differs between Stripe and Razorpay.
type service interface {
	authorized(r *http.Request) bool
	// problem is the service's error reply for a status that any request can get.
	problem(status int) reply
	// idPrefix starts the id of a "page", "try", "refund" or "dispute".
	idPrefix(kind string) string
	// scale says that ours of Usher's minor units are theirs of the service's.
	scale(currency string) (ours, theirs int64)
	// approvesLate says whether a declined try can still bring money. If not, a completed one can fail for good.
	approvesLate() bool
	events(c change) []event
	sign(header http.Header, e event, secret string)
}

func newFake(config Config) *Fake {
	f := &Fake{
		routes:    http.NewServeMux(),
		now:       config.Now,
		testMode:  config.TestMode,
		random:    rand.New(rand.NewPCG(config.Seed, 0)),
		struck:    map[string]int{},
		pages:     map[string]*page{},
		byAttempt: map[string][]*page{},
		tries:     map[string]*try{},
		replies:   map[string]storedReply{},
	}
	if f.now == nil {
		f.now = time.Now
	}
	f.webhooks.init(&f.mu)
	return f
}

// SetFaults replaces the fault rates. A new fake has none.
func (f *Fake) SetFaults(faults Faults) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.faults = faults
}

// Struck counts how often each fault has happened, by its name in [Faults].
func (f *Fake) Struck() map[string]int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return maps.Clone(f.struck)
}

func (f *Fake) strikes(fault string, rate float64) bool {
	if rate == 0 || f.random.Float64() >= rate {
		return false
	}
	f.struck[fault]++
	return true
}

// newID makes ids that sort by age, and that differ between seeds.
func (f *Fake) newID(prefix string) string {
	f.lastID++
	return fmt.Sprintf("%s%08d%06x", prefix, f.lastID, f.random.IntN(1<<24))
}

// at runs an action on the page with the given URL, under the lock.
func (f *Fake) at(url string, action func(*page) error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	p := f.page(path.Base(url))
	if p == nil {
		return ErrNoPage
	}
	return action(p)
}
