package customers_test

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/sell/customers"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/email"
)

const patron = "patron@example.com"

// world is two servers on one database, and the mail that they send.
type world struct {
	*testapp.App
	two *testapp.App

	mu      sync.Mutex
	sent    []letter
	failure error
}

type letter struct {
	to string
	email.Message
}

func newWorld(t *testing.T, db string) *world {
	w := &world{}
	w.App = testapp.Setup{NoCinema: true, Config: app.Config{Observers: map[string]notify.Observer{"email": w}}}.Open(t, db)
	w.two = w.Another()
	return w
}

func (*world) Observe(context.Context, notify.Notice) error { return nil }

func (w *world) Send(_ context.Context, to string, m email.Message) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.sent = append(w.sent, letter{to, m})
	return w.failure
}

// ask requests a sign-in of one server and has the other mail it. It returns the zero letter if none went.
func (w *world) ask(address string) letter {
	w.Helper()
	before := len(w.sent)
	if err := w.Customers.RequestSignIn(w.Context(), customers.SignInRequest{Email: address}); err != nil {
		w.Fatal(err)
	}
	if len(w.sent) > before {
		w.Fatal("the answer waited for the mail")
	}
	if w.two.Work(); len(w.sent) == before {
		return letter{}
	}
	return w.sent[before]
}

func linkToken(l letter) string {
	return strings.TrimPrefix(l.Link, "https://tickets.example.com/sign-in/")
}
