package waitroom_test

import (
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// The clock starts at 11:30 in Pune.
const (
	queuedNow    = "waiting_room = true"
	queuedAtNoon = "waiting_room = true\non_sale = \"2031-01-20 12:00\""
	untilNoon    = 30 * time.Minute
)

// world is two servers on one database, and a show with 22 ordinary seats, a wheelchair space and its companion.
// The free seats thus call for 11 buyers.
type world struct {
	*testapp.App
	servers []*testapp.App
	// requests sends each request to another server than the last.
	requests int
}

func onBoth(t *testing.T, movie string, c app.Config, test func(*world)) {
	t.Helper()
	testdb.Each(t, func(t *testing.T, db string) {
		a := testapp.Setup{Config: c}.Open(t, db)
		w := &world{App: a, servers: []*testapp.App{a, a.Another()}}
		w.release(movie)
		test(w)
		w.servers[0].Audit()
	})
}

func (w *world) release(keys string) {
	w.servers[0].Import("[[movie]]\ntitle = \"Monsoon Café\"\n"+keys, "")
}

func (w *world) any() *testapp.App {
	w.requests++
	return w.servers[w.requests%len(w.servers)]
}

// after moves the clock, and lets each server tick.
func (w *world) after(d time.Duration) {
	w.Helper()
	w.Clock.Advance(d)
	for _, s := range w.servers {
		w.Must(s.WaitingRoom.Tick(w.Context()))
	}
}

// buyer is a member of the public.
type buyer struct {
	w *world
	access.Caller
	show  catalog.ID
	place booking.Place
}

func (w *world) buyer(name string) *buyer {
	return &buyer{w: w, show: w.Evening, Caller: access.Public(name).For(names.GuestRef(name))}
}

// line has so many buyers join one after another.
func (w *world) line(name string, count int) (buyers []*buyer) {
	for i := range count {
		buyers = append(buyers, w.buyer(name+strconv.Itoa(i)).join())
	}
	return buyers
}

// atOnce has buyers join all at the same time.
func (w *world) atOnce(buyers []*buyer) {
	var joins sync.WaitGroup
	for _, b := range buyers {
		server := w.any()
		joins.Go(func() {
			var err error
			b.place, err = server.WaitingRoom.Join(w.Context(), b.Caller, b.show)
			if err != nil {
				w.Error(err)
			}
		})
	}
	joins.Wait()
}

func (b *buyer) join() *buyer {
	b.w.Helper()
	return b.hear(b.w.any().WaitingRoom.Join(b.w.Context(), b.Caller, b.show))
}

func (b *buyer) poll() *buyer {
	b.w.Helper()
	place, _, err := b.w.any().WaitingRoom.Poll(b.w.Context(), b.Buyer, b.show, b.place.Token)
	return b.hear(place, err)
}

func (b *buyer) hear(place booking.Place, err error) *buyer {
	b.w.Helper()
	b.w.Must(err)
	b.place = place
	if place.Pass != "" {
		b.Pass = place.Pass
	}
	return b
}

func (b *buyer) is(want booking.PlaceStatus) *buyer {
	b.w.Helper()
	if b.place.Status != want {
		b.w.Fatalf("%s has %+v, want %s", b.Client, b.place, want)
	}
	return b
}

func (b *buyer) ask(count int) (*booking.Booking, error) {
	return b.w.any().Sales.Hold(b.w.Context(), b.Caller, b.show, &booking.Request{Count: count})
}

func (b *buyer) hold(count int) *booking.Booking {
	b.w.Helper()
	hold, err := b.ask(count)
	b.w.Must(err)
	return hold
}

func (b *buyer) isTurnedAway() {
	b.w.Helper()
	_, err := b.ask(1)
	b.w.Refused(err, fault.QueueRequired)
}

// sellAllButAPair has staff sell 20 of the 22 ordinary seats.
func (w *world) sellAllButAPair() {
	w.Helper()
	for range 10 {
		w.any().Confirm(w.holdPair())
	}
}

// holdPair takes the first two ordinary seats that are free.
func (w *world) holdPair() *booking.Booking {
	w.Helper()
	var free []string
	for _, seat := range w.any().SeatMap(w.Evening).Seats {
		if seat.Status == booking.Available && seat.Kind == catalog.Standard {
			free = append(free, seat.ID)
		}
	}
	return w.any().HoldAt(w.Evening, booking.Request{Seats: free[:2]})
}

// wantAdmitted polls for each buyer, and checks that just the first turns have passes.
func (w *world) wantAdmitted(buyers []*buyer, want int) {
	w.Helper()
	for _, b := range buyers {
		b.poll()
	}
	for _, b := range buyers {
		if p := b.place; (p.Status == booking.PlaceAdmitted) != (p.Turn <= want) || p.Position != max(0, p.Turn-want) {
			w.Fatalf("with %d admitted, %s has %+v", want, b.Client, p)
		}
	}
}
