//go:build linux

package soak

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
)

// outside is a payment provider, and the receiver of Usher's webhooks.
type outside struct {
	provider *fakepay.Fake
	// settings are the variables that lead a server to both.
	settings []string
	// heard has a key for each message that has come.
	heard sync.Map
	// losing makes the receiver acknowledge messages and forget them.
	losing atomic.Bool
}

type message struct {
	Booking booking.ID
	Type    booking.EventType
}

func startOutside(t testing.TB) *outside {
	o := &outside{provider: fakepay.NewStripe(fakepay.Config{Seed: *seed})}
	provider, receiver := httptest.NewServer(o.provider), httptest.NewServer(o)
	t.Cleanup(func() {
		o.provider.SetWebhookURL("")
		provider.Close()
		receiver.Close()
	})
	o.settings = []string{
		"USHER_STRIPE_KEY=" + fakepay.StripeKey, "USHER_STRIPE_WEBHOOK_SECRET=" + fakepay.WebhookSecret,
		"USHER_STRIPE_BASE_URL=" + provider.URL, "USHER_STRIPE_RATE=10000",
		"USHER_WEBHOOK_URL=" + receiver.URL, "USHER_WEBHOOK_ALLOW_PRIVATE=true",
		"USHER_WEBHOOK_SECRET=whsec_" + base64.StdEncoding.EncodeToString(make([]byte, 32)),
		"USHER_WEBHOOK_TYPES=booking.confirmed,booking.expired,refund.paid",
	}
	return o
}

func (o *outside) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var body struct{ Data struct{ Event message } }
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		w.WriteHeader(http.StatusBadRequest)
	} else if !o.losing.Load() {
		o.heard.Store(body.Data.Event, true)
	}
}

func (o *outside) hasHeard(m message) bool {
	_, heard := o.heard.Load(m)
	return heard
}

// messagesAbout lists what the receiver must hear about a booking, and all that it may.
func messagesAbout(b *booking.Booking) (messages []message) {
	if b.HadTickets() {
		messages = append(messages, message{b.ID, booking.EventConfirmed})
	}
	if b.Status == booking.Expired {
		messages = append(messages, message{b.ID, booking.EventExpired})
	}
	if b.RefundTotal > b.RefundDue {
		messages = append(messages, message{b.ID, booking.EventRefundPaid})
	}
	return messages
}
