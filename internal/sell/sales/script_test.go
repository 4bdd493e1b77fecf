package sales_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
)

var (
	first  = access.Program().For("first")
	second = access.Program().For("second")
	third  = access.Program().For("third")
	staff  = access.Program()
)

// server is one process, with no sweeper, selling one show of the cinema that [testapp.App.Regal] describes.
type server struct {
	*testapp.App
	show catalog.ID
}

// onBoth runs a script on each database, with more keys for the venue file, and audits afterwards.
func onBoth(t *testing.T, keys string, script func(*testing.T, server)) {
	t.Helper()
	testdb.Each(t, func(t *testing.T, location string) {
		s := open(t, location, keys, app.Config{})
		script(t, s)
		s.another().Audit() // the script may have stopped s
	})
}

func open(t *testing.T, location, keys string, c app.Config) server {
	t.Helper()
	a := testapp.Setup{Settings: keys, Config: c}.Open(t, location)
	return server{a, a.Evening}
}

// another starts a second process on the same database and clock.
func (s server) another() server {
	s.App = s.AnotherWith(app.Config{})
	return s
}

// tapped is a server whose calls to its database the test can come between.
func (s server) tapped(clock *testapp.Clock) (server, *testengine.DB) {
	tapped, db := testapp.OpenTapped(s.TB, s.Location, clock, app.Config{})
	tapped.Evening, tapped.Matinee = s.Evening, s.Matinee
	return server{tapped, s.show}, db
}

// restarted stops the process and starts a new one.
func (s server) restarted() server {
	s.Helper()
	if err := s.Close(); err != nil {
		s.Fatal(err)
	}
	return s.another()
}

func (s server) selling(show catalog.ID) server {
	s.show = show
	return s
}

// at moves the clock to so many seconds after its start.
func (s server) at(seconds int) { s.Clock.Set(instant(seconds)) }

func instant(seconds int) time.Time { return testapp.Epoch.Add(time.Duration(seconds) * time.Second) }

func keyed(c access.Caller, key string) access.Caller {
	c.Key = key
	return c
}

func (s server) ask(c access.Caller, r booking.Request) answer {
	return s.answer(s.Sales.Hold(s.Context(), c, s.show, &r))
}

func (s server) hold(c access.Caller, seats ...string) answer {
	return s.ask(c, booking.Request{Seats: seats})
}

func (s server) change(c access.Caller, b *booking.Booking, r booking.Request) answer {
	return s.answer(s.Sales.Change(s.Context(), c, b.ID, &r))
}

func (s server) move(c access.Caller, b *booking.Booking, seats ...string) answer {
	return s.change(c, b, booking.Request{Seats: seats})
}

func (s server) report(c access.Caller, b *booking.Booking, r booking.Report) answer {
	return s.answer(s.Sales.Confirm(s.Context(), c, b.ID, r))
}

// pay reports that the booking's total has come.
func (s server) pay(c access.Caller, b *booking.Booking) answer { return s.report(c, b, paymentFor(b)) }

func paymentFor(b *booking.Booking) booking.Report {
	return booking.Report{ID: "for-" + b.ID.String(), Status: booking.PaymentSuccess, Amount: b.Total}
}

func pending(id string) booking.Report { return booking.Report{ID: id, Status: booking.PaymentPending} }

func failed(id string) booking.Report { return booking.Report{ID: id, Status: booking.PaymentFailed} }

func (s server) buy(c access.Caller, seats ...string) *booking.Booking {
	s.Helper()
	return s.pay(c, s.hold(c, seats...).is(booking.Pending)).is(booking.Confirmed)
}

// cancel cancels some seats of a booking, or with none all of it.
func (s server) cancel(c access.Caller, b *booking.Booking, seats ...string) answer {
	return s.answer(s.Sales.Cancel(s.Context(), c, b.ID, booking.Cancellation{Seats: seats}))
}

func (s server) look(c access.Caller, b *booking.Booking) answer {
	found, _, err := s.Sales.Booking(s.Context(), c, b.ID)
	return s.answer(found, err)
}

// seatMap lists the seats that are not available, as "A1:held B2:booked".
func (s server) seatMap() string {
	s.Helper()
	return describeSeats(s.SeatMap(s.show))
}

func describeSeats(m *booking.SeatMap) string {
	var taken []string
	for _, seat := range m.Seats {
		if seat.Status != booking.Available {
			taken = append(taken, fmt.Sprintf("%s:%s", seat.ID, seat.Status))
		}
	}
	return strings.Join(taken, " ")
}

func (s server) expectSeats(want string) {
	s.Helper()
	testkit.Equal(s.TB, "the seat map", s.seatMap(), want)
}

func (s server) version() int64 {
	s.Helper()
	snapshot, err := s.Sales.Seats(s.Context(), s.show)
	if err != nil {
		s.Fatal(err)
	}
	return snapshot.Version
}

// answer is what an operation returned.
type answer struct {
	t       testing.TB
	booking *booking.Booking
	err     error
}

func (s server) answer(b *booking.Booking, err error) answer { return answer{s.TB, b, err} }

// is expects a booking with this status and, if any are named, these seats.
func (a answer) is(status booking.Status, seats ...string) *booking.Booking {
	a.t.Helper()
	if a.err != nil {
		a.t.Fatalf("want a %s booking, got the error: %v", status, a.err)
	}
	testkit.Equal(a.t, "the status", a.booking.Status, status)
	if seats != nil {
		testkit.Equal(a.t, "the seats", strings.Join(a.booking.Seats, " "), strings.Join(seats, " "))
	}
	return a.booking
}

// refused expects an error with this code, which names exactly these seats.
func (a answer) refused(code fault.Code, seats ...string) {
	a.t.Helper()
	refusal, ok := a.err.(*fault.Error) //nolint:errorlint // the refusal itself, and not one that it wraps
	if !ok || refusal.Code != code || a.booking != nil {
		a.t.Fatalf("want the refusal %s, got %+v and the error: %v", code, a.booking, a.err)
	}
	testkit.Equal(a.t, "the seats in the refusal", strings.Join(refusal.Seats, " "), strings.Join(seats, " "))
}

// String is the status of the booking, or else the code of the refusal.
func (a answer) String() string {
	switch {
	case a.err == nil:
		return string(a.booking.Status)
	case fault.CodeOf(a.err) != "":
		return string(fault.CodeOf(a.err))
	}
	return a.err.Error()
}

func expectDeadline(t testing.TB, b *booking.Booking, seconds int) {
	t.Helper()
	testkit.Equal(t, "the deadline", b.ExpiresAt.Sub(testapp.Epoch), time.Duration(seconds)*time.Second)
}
