package sales_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
	"github.com/usher-cinema/usher/notify"
)

// listener is an observer that keeps what it hears, in the order in which it does.
type listener struct {
	mu     sync.Mutex
	events []booking.Event
}

func (l *listener) Observe(_ context.Context, n notify.Notice) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.events = append(l.events, n.Event)
	return nil
}

func (l *listener) about(b *booking.Booking) string {
	var told []string
	for _, e := range l.events {
		if e.Booking == b.ID {
			told = append(told, strings.Join(strings.Fields(fmt.Sprint(e.Type, " ", strings.Join(e.Seats, " "), " ", e.Reason)), " "))
		}
	}
	return strings.Join(told, "; ")
}

func observed(t *testing.T, script func(*testing.T, server, *listener)) {
	testdb.Each(t, func(t *testing.T, location string) {
		heard := new(listener)
		script(t, open(t, location, "", app.Config{Observers: map[string]notify.Observer{"listener": heard}}), heard)
	})
}

func TestObserversHearEachBookingsEventsInOrder(t *testing.T) {
	observed(t, func(t *testing.T, s server, heard *listener) {
		sold := s.hold(first, "A1").is(booking.Pending)
		s.move(first, sold, "A1", "A2").is(booking.Pending)
		s.pay(first, s.look(first, sold).is(booking.Pending)).is(booking.Confirmed)
		s.cancel(first, sold, "A2").is(booking.Confirmed)

		declined := s.hold(second, "B1").is(booking.Pending)
		s.report(second, declined, pending("card")).is(booking.Pending)
		s.report(second, declined, failed("card")).is(booking.Cancelled)

		released := s.cancel(third, s.hold(third, "B2").is(booking.Pending)).is(booking.Cancelled)

		late := s.hold(third, "B3").is(booking.Pending)
		s.at(300)
		s.pay(third, late).refused(fault.HoldExpired)

		s.Work()
		testkit.Equal(t, "a sale", heard.about(sold), "booking.held A1; booking.changed A1 A2; booking.confirmed A1 A2; "+
			"booking.cancelled A2 cancelled-by-buyer; refund.due cancelled-by-buyer")
		testkit.Equal(t, "a declined payment", heard.about(declined), "booking.held B1; payment.started; payment.failed; booking.released B1 payment-failed")
		testkit.Equal(t, "a release", heard.about(released), "booking.held B2; booking.released B2 cancelled-by-buyer")
		testkit.Equal(t, "late money", heard.about(late), "booking.held B3; booking.expired B3; payment.unused hold-expired; refund.due hold-expired")
	})
}

func TestAnExpiryIsNumberedBeforeTheHoldThatTakesItsSeat(t *testing.T) {
	observed(t, func(t *testing.T, s server, heard *listener) {
		start := s.version()
		lapsed := s.hold(first, "A1").is(booking.Pending)
		s.at(300)
		next := s.hold(second, "A1").is(booking.Pending)
		s.Work()

		want := map[int64]string{1: "booking.held " + lapsed.ID.String(), 2: "booking.expired " + lapsed.ID.String(), 3: "booking.held " + next.ID.String()}
		testkit.Equal(t, "the number of events", len(heard.events), len(want))
		for _, e := range heard.events {
			testkit.Equal(t, "the event", fmt.Sprint(e.Type, " ", e.Booking), want[e.Number-start])
		}
	})
}

func TestRefusalsRetriesAndLooksTellObserversNothing(t *testing.T) {
	observed(t, func(t *testing.T, s server, heard *listener) {
		b := s.hold(keyed(first, "k"), "A1").is(booking.Pending)
		s.hold(keyed(first, "k"), "A1").is(booking.Pending)
		s.hold(second, "A1").refused(fault.SeatsTaken, "A1")
		s.move(keyed(first, "no change"), b, "A1").is(booking.Pending)
		s.look(first, b).is(booking.Pending)
		s.Work()
		testkit.Equal(t, "the number of events", len(heard.events), 1)
	})
}

func TestAnEventIsDeliveredOnlyOnceItsChangeIsCommitted(t *testing.T) {
	observed(t, func(t *testing.T, s server, heard *listener) {
		seller, db := s.tapped(s.Clock)
		db.Tap(func(call testengine.Call, proceed func() error) error {
			if call.Kind == testengine.Commit {
				return errors.New("the disk is full")
			}
			return proceed()
		})
		seller.hold(first, "A1").refused(fault.Unavailable)
		s.Work()
		testkit.Equal(t, "the events of a change that was not committed", len(heard.events), 0)

		// The seller runs no observer, and is gone before the other server delivers.
		db.Tap(nil)
		b := seller.hold(first, "A2").is(booking.Pending)
		seller.restarted()
		s.Work()
		testkit.Equal(t, "the events", heard.about(b), "booking.held A2")
		testkit.Equal(t, "their number", len(heard.events), 1)
	})
}
