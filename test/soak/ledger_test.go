//go:build linux

package soak

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
)

var (
	errSaleLost       = errors.New("something that was acknowledged is gone")
	errMoneyUnsettled = errors.New("the provider's books differ from Usher's")
	errMessageMissing = errors.New("a message never came")
	errMessageUntrue  = errors.New("a message told of something that is not stored")
)

// later lists the stages that a booking can reach without any client hearing of it.
var later = map[stage][]stage{
	held:     {sold, released, lapsed, refunded, releasedAndPaid, lapsedAndPaid},
	released: {releasedAndPaid},
	lapsed:   {lapsedAndPaid},
}

// ledger is the furthest that each booking is known to have come.
type ledger struct {
	mu      sync.Mutex
	entries map[booking.ID]entry
}

type entry struct {
	stage stage
	seats string
}

func entryOf(b *booking.Booking) entry { return entry{stageOf(b), strings.Join(b.Seats, " ")} }

func (l *ledger) acknowledge(b *booking.Booking) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.entries == nil {
		l.entries = map[booking.ID]entry{}
	}
	if e := entryOf(b); e.stage > l.entries[b.ID].stage {
		l.entries[b.ID] = e
	}
}

// checkSales reads every booking again, after all faults. Nobody may be buying.
func (s *site) checkSales() error {
	missing := maps.Clone(s.ledger.entries)
	each(s, "/v1/bookings", func(b *booking.Booking) {
		was, now := missing[b.ID], entryOf(b)
		if was == now || was.seats == now.seats && slices.Contains(later[was.stage], now.stage) {
			delete(missing, b.ID)
		}
	})
	for id, e := range missing {
		return fmt.Errorf("%w: %d bookings, such as %s, which was %s", errSaleLost, len(missing), id, e.stage)
	}
	return nil
}

// checkMoney waits until each payment at the provider has bought tickets or has gone back, once. It returns how many went back.
func (s *site) checkMoney(limit time.Duration) (refunds int, err error) {
	for attempt, books := range s.provider.AllBooks() {
		id, err := booking.ParseEntryID(attempt)
		must(s.t, err)
		var o booking.Order
		if !within(limit, func() bool {
			o = booking.Order{}
			outcome := s.insist(request{method: "GET", path: "/v1/orders/" + id.Booking.String()}, &o)
			books = s.provider.Books(attempt)
			if s.isBasket(id.Booking) {
				return outcome == done && basketAgrees(&o, id, books)
			}
			return outcome == done && agree(o.Bookings[0], books)
		}) {
			return refunds, fmt.Errorf("%w: it has %+v for %+v", errMoneyUnsettled, books, o)
		}
		if books.Refunded > 0 {
			refunds++
		}
	}
	return refunds, nil
}

func agree(b *booking.Booking, books fakepay.Books) bool {
	switch stageOf(b) {
	case held:
		return books.Received == 0
	case sold:
		return books.Received == b.Total && books.Refunded+books.RefundPending == 0
	case refunded, releasedAndPaid:
		return books.Received == b.Total && books.Refunded == b.Total && b.RefundDue == 0
	}
	return false
}

// checkMessages waits until the receiver has heard all that it should, and returns how much that is. The money must be settled.
func (s *site) checkMessages(limit time.Duration) (count int, err error) {
	time.Sleep(shortHold) // for the last holds to lapse
	expected := map[message]bool{}
	each(s, "/v1/bookings", func(b *booking.Booking) {
		for _, m := range messagesAbout(b) {
			expected[m] = true
		}
	})
	for m := range expected {
		if !within(limit, func() bool { return s.hasHeard(m) }) {
			return 0, fmt.Errorf("%w: %v", errMessageMissing, m)
		}
	}
	for m := range s.heard.Range {
		if !expected[m.(message)] {
			return 0, fmt.Errorf("%w: %v", errMessageUntrue, m)
		}
	}
	return len(expected), nil
}
