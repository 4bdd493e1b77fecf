package moves_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/messages"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/notify"
)

var trusted = access.Program()

const header = "city,cinema,screen,movie,start,minutes,id\n"

// venue has screens as pairs of a name and a plan, with "/" between the rows.
func venue(screens ...string) string {
	text := `[[cinema]]
name = "Regal"
city = "Pune"
timezone = "Asia/Kolkata"
currency = "INR"
prices = { regular = "200", premium = "350" }
payments = ["counter"]
cleaning = "15m"
refunds = [{ before = "2h", percent = 50 }]
`
	for i := 0; i < len(screens); i += 2 {
		text += fmt.Sprintf("[[cinema.screen]]\nname = %q\nplan = %q\n", screens[i], strings.ReplaceAll(screens[i+1], "/", "\n"))
	}
	return text + "[[coupon]]\ncode = \"ONCE\"\npercent = 10\nuses = 1\n"
}

// world is a cinema with a show at 19:00 on screen 1. Changes are made on one server, and sales on another.
type world struct {
	*testapp.App
	office *testapp.App

	mu   sync.Mutex
	told []string
}

func each(t *testing.T, script func(*world)) {
	testdb.Each(t, func(t *testing.T, db string) {
		w := &world{}
		config := app.Config{Observers: map[string]notify.Observer{"buyers": notify.ObserverFunc(w.hear)}}
		w.App = testapp.Setup{NoCinema: true, Config: config}.Open(t, db)
		w.office = w.Another()
		w.Evening = w.Import(venue("1", "A wc.rrrr/B rrrr.rr/C pppp", "Large", "K rrrrrrrr.cw/L rrrrrrrr/M pppppp", "Small", "X rrr.rr"),
			header+"Pune,Regal,1,Monsoon Café,2031-01-23 19:00,120,")[0]
		w.Cinema = w.listing(w.Evening).CinemaID
		script(w)
		w.Work()
		w.Audit()
	})
}

func (w *world) hear(_ context.Context, n notify.Notice) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if m := messages.For(n); m != nil && (n.Event.Type == booking.EventMoved || n.Event.Reason == booking.Unseated) {
		w.told = append(w.told, m.Text())
	}
	return nil
}

// wasTold checks that there has been one message of a move for each phrase, which has that phrase.
func (w *world) wasTold(phrases ...string) {
	w.Helper()
	w.Work()
	all := strings.Join(w.told, "\n----\n")
	for _, phrase := range phrases {
		if !strings.Contains(all, phrase) {
			w.Fatalf("nobody was told %q:\n%s", phrase, all)
		}
	}
	if len(w.told) != len(phrases) {
		w.Fatalf("%d messages, not %d:\n%s", len(w.told), len(phrases), all)
	}
	w.told = nil
}

func (w *world) listing(show catalog.ID) catalog.Listing {
	w.Helper()
	l, err := w.Listing(w.Context(), show)
	w.Must(err)
	return l
}

// has checks a booking's status and seats, as in "confirmed A1 A2".
func (w *world) has(b *booking.Booking, want string) {
	w.Helper()
	b = w.Reload(b)
	w.Equal("the booking", fmt.Sprint(b.Status, " ", strings.Join(b.Seats, " ")), want)
}

func (w *world) preview(m booking.Move) booking.Reseating {
	w.Helper()
	result, err := w.office.Moves.Move(w.Context(), trusted, w.Evening, m, true)
	w.Must(err)
	return result.Reseating
}

func (w *world) tryMove(m booking.Move) error {
	_, err := w.office.Moves.Move(w.Context(), trusted, w.Evening, m, false)
	return err
}

// move previews a move, and approves all of it.
func (w *world) move(m booking.Move) {
	w.Helper()
	m.Consent = booking.Consent{Preview: w.preview(m).Digest, CancelUnseated: true}
	w.Must(w.tryMove(m))
}

func (w *world) quote(b *booking.Booking) int64 {
	w.Helper()
	quote, err := w.Sales.Quote(w.Context(), trusted, b.ID, booking.Cancellation{})
	w.Must(err)
	return quote.Amount
}

// admit scans a booking's first ticket.
func (w *world) admit(b *booking.Booking) booking.Entry {
	w.Helper()
	entry, err := w.Door.Scan(w.Context(), trusted, w.Cinema, booking.Scan{Code: w.Tickets.Tickets(b)[0].Code, Show: w.Evening})
	w.Must(err)
	return entry
}
