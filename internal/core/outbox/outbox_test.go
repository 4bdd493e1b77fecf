package outbox_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/outbox"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/store/paymentstore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/payment"
)

var errDown = errors.New("the receiver is down")

type observers = map[string]notify.Observer

type server struct{ *testapp.App }

// each runs a script on both databases. The servers that it opens share one, and a clock.
func each(t *testing.T, script func(open func(observers) server)) {
	testdb.Each(t, func(t *testing.T, location string) {
		clock := new(testapp.Clock)
		script(func(all observers) server {
			a := testapp.Open(t, location, clock, app.Config{Observers: all})
			a.Regal("")
			return server{a}
		})
	})
}

// visit holds a seat and releases it, which makes two events.
func (s server) visit(seat string) {
	s.Helper()
	s.Cancel(s.HoldAt(s.Evening, booking.Request{Seats: []string{seat}}))
}

func (s server) wait(d time.Duration) {
	s.Clock.Advance(d)
	s.Work()
}

func (s server) failures(status string) []notify.Delivery {
	s.Helper()
	page, err := s.Outbox.Failures(s.Context(), status, "")
	s.Must(err)
	return page.Items
}

// diary notes what it accepts by seat. It fails with the error that is set for a seat's hold.
type diary struct {
	sync.Mutex
	heard map[string][]booking.EventType
	fails map[string]error
}

func newDiary() *diary {
	return &diary{heard: map[string][]booking.EventType{}, fails: map[string]error{}}
}

func (d *diary) Observe(_ context.Context, n notify.Notice) error {
	d.Lock()
	defer d.Unlock()
	seat := n.Booking.Seats[0]
	if err := d.fails[seat]; err != nil && n.Event.Type == booking.EventHeld {
		return err
	}
	d.heard[seat] = append(d.heard[seat], n.Event.Type)
	return nil
}

const wholeVisit = "[booking.held booking.released]"

func TestAFailureHoldsBackOnlyItsOwnBookingsLaterEvents(t *testing.T) {
	each(t, func(open func(observers) server) {
		d := newDiary()
		s := open(observers{"diary": d})
		d.fails["A1"] = errDown
		s.visit("A1")
		s.visit("A2")
		s.Work()
		s.Equal("heard", d.heard, "map[A2:"+wholeVisit+"]")

		clear(d.fails)
		s.wait(2 * time.Second)
		s.Equal("heard", d.heard["A1"], wholeVisit)
	})
}

func TestRetriesBackOffForThreeDaysAndAreThenListedToBeTriedAgain(t *testing.T) {
	each(t, func(open func(observers) server) {
		d := newDiary()
		s := open(observers{"diary": d})
		d.fails["A1"] = errDown
		s.visit("A1")
		var last time.Duration
		for s.Work(); len(s.failures("failing")) > 0; s.wait(last) {
			wait := s.failures("failing")[0].NextTry.Sub(s.Now())
			s.Equal(fmt.Sprint("a wait of ", wait, " is longer than ", last), wait > last, true)
			last = wait
		}
		s.Equal("days of trying", int(s.Now().Sub(testapp.Epoch).Hours()/24), 3)
		s.Equal("heard", d.heard["A1"], "[booking.released]")
		lost := s.failures("given-up")[0]
		s.Equal("given up", []any{lost.Receiver, lost.Event.Type, lost.Error}, []any{"diary", booking.EventHeld, errDown})

		clear(d.fails)
		s.Must(s.Outbox.Retry(s.Context(), lost.ID))
		s.Work()
		s.Equal("heard", d.heard["A1"], "[booking.released booking.held]")
		for _, id := range []string{lost.ID, "junk", "eyJSZWNlaXZlciI6Ilx1MDAwMCJ9"} { // the last has a NUL in it
			s.Equal("retrying "+id, fault.CodeOf(s.Outbox.Retry(s.Context(), id)), fault.NotFound)
		}
	})
}

// mailer is an observer of the buyers who gave an address.
type mailer struct{ notify.ObserverFunc }

func (mailer) Interest() notify.Interest {
	return notify.Interest{Types: []booking.EventType{booking.EventConfirmed}, With: notify.WithEmail}
}

func TestATicketIsTriedMoreOftenAsItsShowComesNearAndUntilItBegins(t *testing.T) {
	each(t, func(open func(observers) server) {
		s := open(observers{"mail": mailer{func(context.Context, notify.Notice) error { return errDown }}})
		show, err := showstore.New(s.Store).Show(s.Context(), s.Evening)
		s.Must(err)
		s.Clock.Set(show.Start.Add(-3 * time.Hour))
		b, err := s.Sales.Hold(s.Context(), access.Program(), s.Evening, &booking.Request{Count: 1, Email: new("a@example.com")})
		s.Must(err)
		_, err = s.Sales.Confirm(s.Context(), access.Program(), b.ID, booking.Report{ID: "cash", Status: booking.PaymentSuccess, Amount: b.Total})
		s.Must(err)
		var wait time.Duration
		for s.Work(); len(s.failures("failing")) > 0; s.wait(wait) {
			wait = s.failures("failing")[0].NextTry.Sub(s.Now())
			s.Equal(fmt.Sprint("a wait of ", wait, " is short"), wait <= max(time.Minute, show.Start.Sub(s.Now())/8), true)
		}
		s.Equal("given up only once the show has begun", s.Now().Before(show.Start), false)
	})
}

type busyFor time.Duration

func (busyFor) Error() string               { return "busy" }
func (b busyFor) RetryAfter() time.Duration { return time.Duration(b) }

func TestAReceiverCanSayNeverOrNotYet(t *testing.T) {
	each(t, func(open func(observers) server) {
		d := newDiary()
		s := open(observers{"diary": d})
		d.fails["A1"], d.fails["A2"] = notify.ErrUndeliverable, busyFor(time.Hour)
		s.visit("A1")
		s.visit("A2")
		s.Work()
		s.Equal("given up", s.failures("given-up")[0].Event.Seats, "[A1]")
		s.Equal("the wait", s.failures("failing")[0].NextTry.Sub(s.Now()), time.Hour)
	})
}

func TestBrokenObserversDelayNoSaleNoOtherObserverAndNoShutdown(t *testing.T) {
	const visits = 40 // more than an observer has workers
	each(t, func(open func(observers) server) {
		heard, hanging, never := make(chan bool, 2*visits), make(chan bool, 2*visits), make(chan bool)
		defer close(never)
		s := open(observers{
			"dead":      notify.ObserverFunc(func(context.Context, notify.Notice) error { return errDown }),
			"panicking": notify.ObserverFunc(func(context.Context, notify.Notice) error { panic("a bug") }),
			"hanging":   notify.ObserverFunc(func(context.Context, notify.Notice) error { hanging <- true; <-never; return nil }),
			"sound":     notify.ObserverFunc(func(context.Context, notify.Notice) error { heard <- true; return nil }),
		})
		ctx, stop := context.WithCancel(s.Context())
		var running sync.WaitGroup
		running.Go(func() { s.Outbox.Run(ctx) })
		defer running.Wait()
		defer stop()

		s.visit("A1")
		<-hanging
		for range visits - 1 {
			s.visit("A1")
		}
		for range 2 * visits {
			select {
			case <-heard:
			case <-time.After(time.Minute):
				s.Fatal("the sound observer was held up")
			}
		}
	})
}

func TestADeadServersJobIsTakenUpWhenItsLeaseEnds(t *testing.T) {
	each(t, func(open func(observers) server) {
		d := newDiary()
		s := open(observers{"diary": d})
		s.visit("A1")
		abandoned, err := jobstore.New(s.Store).ClaimJobs(s.Context(), "diary", s.Now(), s.Now().Add(30*time.Second), 10)
		s.Must(err)
		s.wait(29 * time.Second)
		s.Equal("heard", d.heard, "map[]")

		d.fails["A1"] = errDown
		s.wait(time.Second)
		// The first server was only frozen. Its word no longer counts.
		abandoned[0].Done = true
		_, err = jobstore.New(s.Store).ClaimJobs(s.Context(), "diary", s.Now(), s.Now(), 0, abandoned...)
		s.Must(err)
		clear(d.fails)
		s.wait(2 * time.Second)
		s.Equal("heard", d.heard["A1"], wholeVisit)
	})
}

// worker returns an outbox with one persistent receiver, and a way to send it a job.
func (s server) worker(handle func() error) (drain, send func()) {
	box := outbox.New(s.Store, s.Now, slog.New(slog.DiscardHandler))
	s.Must(box.Register(s.Context(), outbox.Receiver{Name: rules.PaymentWorker("bank"), Workers: 2, Persistent: true,
		Handle: func(context.Context, jobstore.Job) (time.Time, error) { return time.Time{}, handle() }}))
	return func() { s.Must(box.Drain(s.Context())) }, func() {
		if err := paymentstore.New(s.Store).AddNotice(s.Context(), "bank", payment.Notice{}, booking.EntryID{}, s.Now()); err != nil {
			s.Error(err)
		}
	}
}

func TestAWorkersJobSentWhileItRunsRunsOnceMore(t *testing.T) {
	each(t, func(open func(observers) server) {
		s, runs := open(nil), 0
		var drain, send func()
		drain, send = s.worker(func() error {
			if runs++; runs == 1 {
				send()
				send()
			}
			return nil
		})
		send()
		send()
		drain()
		s.Equal("runs", runs, 2)
	})
}

func TestAWorkersJobIsNeverGivenUp(t *testing.T) {
	each(t, func(open func(observers) server) {
		s := open(nil)
		drain, send := s.worker(func() error { return notify.ErrUndeliverable })
		send()
		for range 20 {
			drain()
			s.Clock.Advance(11 * time.Minute)
		}
		s.Equal("failures", s.failures("failing")[0].Failures, 20)
	})
}

func TestAProcessWithoutAnObserverLeavesItJobsForAWeek(t *testing.T) {
	each(t, func(open func(observers) server) {
		without := open(nil)
		without.visit("A1")
		d := newDiary()
		with := open(observers{"diary": d})
		without.visit("A2")
		without.wait(8 * 24 * time.Hour)
		without.Evening = without.Import("", "city,cinema,screen,movie,start,minutes\nPune,Regal,1,Sholay,2031-02-01 19:00,120")[0]
		without.visit("A3")
		with.Work()
		with.Equal("heard", d.heard, "map[A2:"+wholeVisit+"]")
	})
}

func TestTwoServersDeliverEachEventOnceAndInOrder(t *testing.T) {
	each(t, func(open func(observers) server) {
		d := newDiary()
		one, two := open(observers{"diary": d}), open(observers{"diary": d})
		for i := range 16 {
			one.visit(fmt.Sprintf("%c%d", 'A'+i/8, 1+i%8))
		}
		second := make(chan error)
		go func() { second <- two.Outbox.Drain(two.Context()) }()
		one.Must(errors.Join(one.Outbox.Drain(one.Context()), <-second))
		one.Equal("bookings heard of", len(d.heard), 16)
		for seat, events := range d.heard {
			one.Equal(seat, events, wholeVisit)
		}
	})
}

// single is an observer that takes one call at a time.
type single struct{ notify.ObserverFunc }

func (single) AtOnce() int { return 1 }

func TestALimitedObserversBacklogStaysInTheDatabase(t *testing.T) {
	each(t, func(open func(observers) server) {
		var s server
		var once sync.Once
		var unclaimed []jobstore.Job
		s = open(observers{"single": single{func(ctx context.Context, _ notify.Notice) (err error) {
			once.Do(func() { unclaimed, err = jobstore.New(s.Store).ClaimJobs(ctx, "single", s.Now(), s.Now(), 10) })
			return err
		}}})
		for _, seat := range []string{"A1", "A2", "A3"} {
			s.visit(seat)
		}
		s.wait(0)
		s.Equal("the bookings that waited during the first call", len(unclaimed), 2)
	})
}
