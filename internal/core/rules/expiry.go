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

// expire ends the holds that have lapsed. One that is part of a larger order ends by itself, since the order's
// other shows are not at hand. They share its deadline, and the order follows when it is next opened.
func (s *Show) expire() {
	s.storedDeadline = s.NextDeadline()
	if s.storedDeadline.IsZero() || s.storedDeadline.After(s.now) {
		return
	}
	for _, hold := range s.holds() {
		switch {
		case dueAt(hold).After(s.now):
		case !KeptUntil(hold).After(s.now):
			s.endHold(hold, booking.Expired, "")
		case private.Of(hold).InOrder:
			b := hold.Clone()
			b.Closing = true
			s.emit(b, EventNoted, booking.EventDetails{})
			s.put(hold, b)
		default:
			o := s.edit(OrderOfOne(hold, s.Cinema.ID))
			o.expire()
			_ = o.Save() // nothing that is spent changes, so it wants no record
		}
	}
}

// expire lets what is unpaid lapse if its time is up, or if one of its holds has ended.
func (o *Order) expire() {
	if !o.Unpaid() {
		return
	}
	late := !o.ExpiresAt.After(o.home.now)
	for _, b := range o.Bookings {
		late = late || b.Closing
		switch {
		case b.Live(), b.HadTickets():
			continue
		case b.Status == booking.Expired:
			o.end(booking.Expired, "")
		case o.ShowOf(b).Cancelled():
			o.end(booking.Cancelled, booking.ShowCalledOff)
		default:
			o.end(booking.Cancelled, booking.Unseated)
		}
		return
	}
	switch {
	case !OrderKeptUntil(o.Order).After(o.home.now):
		o.end(booking.Expired, "")
	case late && !o.Closing:
		o.setClosing(true)
		o.closePages()
	}
}

// end gives up all that is not paid for, and returns the part payments. An order that was confirmed stays as it was.
func (o *Order) end(status booking.Status, reason booking.Reason) {
	for _, b := range holdsOf(o.Order) {
		o.ShowOf(b).release(b, status, reason)
	}
	o.Closing, o.edited = false, true
	if o.WasConfirmed() {
		for _, b := range slices.Clone(o.Bookings) {
			if !b.HadTickets() {
				o.drop(b)
			}
		}
		o.Lines, private.Of(o.Order).AddTo = slices.DeleteFunc(o.Lines, func(l booking.Line) bool { return l.Pending }), 0
		o.emit(o.lead(), EventNoted, booking.EventDetails{})
	} else {
		o.Status = status
		o.announce(booking.EventOrderReleased, booking.EventDetails{Reason: cmp.Or(reason, booking.TooLate)})
	}
	if reason != booking.ShowCalledOff && reason != "" {
		reason = booking.AlreadyCancelled
	}
	o.returnParts(cmp.Or(reason, booking.TooLate))
	o.abandonAttempts()
}

func (o *Order) setClosing(closing bool) {
	o.Closing = closing
	for _, b := range holdsOf(o.Order) {
		b.Closing = closing
	}
}

func (o *Order) setDeadline(at time.Time) {
	o.ExpiresAt = at
	for _, b := range holdsOf(o.Order) {
		b.ExpiresAt = at
	}
}

// extend gives the buyer the payment window, up to the hard cap of the oldest hold. It never shortens a deadline.
func (o *Order) extend() {
	cinema := o.Venue()
	until := []time.Time{o.home.now.Add(cinema.PaymentWindow)}
	for _, b := range holdsOf(o.Order) {
		lasts := cinema.MaxHold
		if b.Offered {
			lasts = offerLifetime + cinema.PaymentWindow
		}
		until = append(until, b.CreatedAt.Add(lasts))
	}
	if len(until) == 1 {
		until = append(until, later(o.CreatedAt, private.Of(o.Order).Since).Add(cinema.MaxHold))
	}
	o.setDeadline(later(o.ExpiresAt, slices.MinFunc(until, time.Time.Compare)))
}

// OrderDueAt is when time next changes an order, and zero if nothing in it is waiting to be paid for.
func OrderDueAt(o *booking.Order) time.Time {
	switch {
	case !o.Unpaid():
		return time.Time{}
	case o.Closing:
		return OrderKeptUntil(o)
	}
	return o.ExpiresAt
}

// OrderKeptUntil is [KeptUntil] for an order and its gift cards.
func OrderKeptUntil(o *booking.Order) time.Time {
	if o.AwaitsProvider() {
		return o.ExpiresAt.Add(grace)
	}
	return o.ExpiresAt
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

// endHold ends a hold without its buyer, and with it all else that its order has not paid for.
func (s *Show) endHold(hold *booking.Booking, status booking.Status, reason booking.Reason) {
	if private.Of(hold).InOrder {
		b := hold.Clone()
		s.release(b, status, reason)
		s.put(hold, b)
		s.addJob(OrderWorker, b.Order.String(), s.now)
		return
	}
	o := s.edit(OrderOfOne(hold, s.Cinema.ID))
	o.end(status, reason)
	_ = o.Save() // nothing that is spent changes, so it wants no record
}

// release makes a hold expired or cancelled, and gives back whatever it had set aside.
func (s *Show) release(b *booking.Booking, status booking.Status, reason booking.Reason) {
	b.Status, private.Of(b).Claims, b.Closing = status, nil, false
	kind := booking.EventReleased
	if status == booking.Expired {
		kind = booking.EventExpired
	}
	if status == booking.Expired && b.AwaitsProvider() {
		private.Of(b).Slot = s.slot()
	}
	s.emit(b, kind, booking.EventDetails{Seats: b.Seats, Reason: reason})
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
