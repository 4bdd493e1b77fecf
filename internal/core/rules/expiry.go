package rules

import (
	"cmp"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/private"
)

// grace is how long past its deadline a hold's seats wait for a provider to say whether its page was paid.
const grace = 30 * time.Second

// Begin readies the show for decisions at a time: lapsed holds expire, and waiting parties get their offers.
// That is a change like any other, so an answer that relies on it waits for its commit.
func (s *Show) Begin(now time.Time, records *Records) {
	s.now, s.records = later(now.Truncate(time.Millisecond), s.Clock).In(s.Cinema.Zone), records
	s.storedDeadline = s.NextDeadline()
	if !s.storedDeadline.IsZero() && !s.storedDeadline.After(s.now) {
		s.expire()
	}
	s.makeOffers()
}

func (s *Show) expire() {
	for _, hold := range s.holds() {
		if dueAt(hold).After(s.now) {
			continue
		}
		b := hold.Clone()
		if KeptUntil(b).After(s.now) {
			b.Closing = true
			s.closePages(b)
		} else {
			s.endHold(b, booking.Expired, "")
			if b.AwaitsProvider() {
				private.Of(b).Slot = s.slot()
			}
		}
		s.put(hold, b)
	}
}

// KeptUntil is the latest that a hold keeps its seats, its coupon and its points from others.
func KeptUntil(hold *booking.Booking) time.Time {
	if hold.AwaitsProvider() {
		return hold.ExpiresAt.Add(grace)
	}
	return hold.ExpiresAt
}

// dueAt is when time next changes a hold: at its deadline, and if it is then closing, after the grace.
func dueAt(hold *booking.Booking) time.Time {
	if hold.Closing {
		return KeptUntil(hold)
	}
	return hold.ExpiresAt
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// holds returns the pending bookings, oldest first.
func (s *Show) holds() []*booking.Booking {
	var holds []*booking.Booking
	for _, b := range s.bookings {
		if b.Status == booking.Pending {
			holds = append(holds, b)
		}
	}
	slices.SortFunc(holds, func(a, b *booking.Booking) int { return cmp.Compare(a.ID.Number, b.ID.Number) })
	return holds
}

// endHold makes a hold expired or cancelled, and gives back whatever it had set aside.
func (s *Show) endHold(b *booking.Booking, status booking.Status, reason booking.Reason) {
	b.Status, private.Of(b).Claims, b.Closing = status, nil, false
	kind := booking.EventReleased
	if status == booking.Expired {
		kind = booking.EventExpired
	}
	s.emit(b, kind, booking.EventDetails{Seats: b.Seats, Reason: reason})
	s.abandonAttempts(b)
}

// NextDeadline is when the first of the holds ends, and zero if there are none.
func (s *Show) NextDeadline() time.Time {
	if !s.earliest.known {
		s.earliest = earliestDeadline{known: true}
		for _, b := range s.bookings {
			s.earliest.add(b)
		}
	}
	return s.earliest.at
}

// DeadlineMoved reports whether the journal changes NextDeadline.
func (s *Show) DeadlineMoved() bool { return !s.NextDeadline().Equal(s.storedDeadline) }

// earliestDeadline spares a search of the holds, except after the first of them has gone.
type earliestDeadline struct {
	known bool
	at    time.Time
}

func (e *earliestDeadline) add(b *booking.Booking) {
	if b.Status == booking.Pending && (e.at.IsZero() || dueAt(b).Before(e.at)) {
		e.at = dueAt(b)
	}
}

func (e *earliestDeadline) remove(b *booking.Booking) {
	if b.Status == booking.Pending && dueAt(b).Equal(e.at) {
		e.known = false
	}
}
