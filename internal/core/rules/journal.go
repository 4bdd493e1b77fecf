package rules

import (
	"cmp"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
)

// Journal is what has been decided in a stream and not yet committed.
type Journal struct {
	Changes []Change
	Orders  []OrderChange
	Parties []PartyChange
	// Blocks is set if the blocked seats may have changed.
	Blocks bool
	Events []Event
	// Ledger has the movements of the money of the stream's orders.
	Ledger []Entry
	// Memos are the ledger's entries that move no money.
	Memos []Memo
	// Documents are the invoices and credit notes of those movements.
	Documents []Draft
	// Jobs are the work for the outside world that the changes call for.
	Jobs []Job
	// OfferErr is a policy's failure in making an offer to the waitlist, which no command can be answered with.
	OfferErr error
	// moves has what it takes to undo each move of the show.
	moves []beforeMove
}

// Change replaces one booking. Before is nil for a new one.
type Change struct{ Before, After *booking.Booking }

// OrderChange replaces one order, for its money and its own lines. Its bookings have changes of their own.
type OrderChange struct{ Before, After *booking.Order }

// Event is a public event with what only the store needs.
type Event struct {
	booking.Event
	// After is the booking as the event left it, if there is one.
	After *booking.Booking
	// Waiting is the party that an event is news for, where it has no booking.
	Waiting *booking.Party
	// Of is the order as the event left it, where it has no booking.
	Of *booking.Order
	// Request is set on the event that records a request's idempotency key.
	Request Request
}

// Entry is a row of the ledger.
type Entry struct {
	// Event is the number of an event in the order's stream, and Type that of the one which moved the money.
	Event   int64
	Type    booking.EventType
	At      time.Time
	Payment booking.EntryID
	// Amount came in, or went out if negative.
	Amount   int64
	Currency string
	// Parts says what the order's lines gain or lose by it. Money that has bought nothing has none.
	Parts []money.Part
	Till  Till
}

// Till is a tender, such as [booking.Cash], and the member of staff who took or paid the money.
type Till struct {
	Method string
	Staff  catalog.ID
}

// Subject is the number of the booking, the party or the order that the event is about, and 0 for the show itself.
func (e *Event) Subject() int64 { return cmp.Or(max(e.Booking.Number, e.Party.Number), e.Order.Number) }

// Contact is whom the event may be told to.
func (e *Event) Contact() booking.Contact {
	switch {
	case e.After != nil:
		return e.After.Contact
	case e.Waiting != nil:
		return e.Waiting.Contact
	case e.Type == booking.EventGiftCardAddressed:
		return booking.Contact{Email: e.Of.Lines[e.Lines[0]].GiftCard.Email}
	case e.Of != nil:
		return e.Of.Contact
	}
	return booking.Contact{}
}

// Job asks a worker to deal with a subject. Asking twice is the same as asking once.
type Job struct {
	Worker, Subject string
	DueAt           time.Time
}

// CancellationWorker cancels the bookings of a cancelled show. The subject is the show's id.
const CancellationWorker = "show-cancellations"

// OrderWorker lets an order that is more than one booking lapse. The subject is the order's id.
const OrderWorker = "orders"

// PaymentWorker names the worker that brings the payments of one account into agreement with
// their provider. The subject is the attempt's id.
func PaymentWorker(account string) string { return "payments/" + account }

// Journal returns what is waiting to be committed.
func (s *Stream) Journal() *Journal { return &s.journal }

// Changed reports whether there is anything to commit. Every change has an event.
func (s *Stream) Changed() bool { return len(s.journal.Events) > 0 }

// Net returns one change for each booking, from how it is stored to how it is to be.
func (j *Journal) Net() []Change {
	// Only a booking that was there before can have been changed twice.
	if len(j.Changes) < 2 || !slices.ContainsFunc(j.Changes, func(c Change) bool { return c.Before != nil }) {
		return j.Changes
	}
	return net(j.Changes, func(c *Change) int64 { return c.After.ID.Number }, func(first, next *Change) { first.After = next.After })
}

// NetOrders is Net for orders.
func (j *Journal) NetOrders() []OrderChange {
	if len(j.Orders) < 2 {
		return j.Orders
	}
	number := func(c *OrderChange) int64 { return c.After.ID.Number }
	return net(j.Orders, number, func(first, next *OrderChange) { first.After = next.After })
}

func net[C any](changes []C, number func(*C) int64, merge func(first, next *C)) []C {
	merged := make([]C, 0, len(changes))
	index := make(map[int64]int, len(changes))
	for n := range changes {
		change := &changes[n]
		if i, seen := index[number(change)]; seen {
			merge(&merged[i], change)
			continue
		}
		index[number(change)] = len(merged)
		merged = append(merged, *change)
	}
	return merged
}

// put makes after the state of a booking. Nothing may alter it from then on.
func (s *Show) put(before, after *booking.Booking) *booking.Booking {
	Tally(after)
	s.vacancy = s.vacancy || before != nil && !slices.Equal(SeatsOf(before), SeatsOf(after))
	if after.Status != booking.Pending {
		private.Of(after).Client = "" // an address is kept no longer than it is needed
		private.Of(after).Claims = slices.DeleteFunc(private.Of(after).Claims, isReservedSeats)
	}
	s.lockHeldPasses(before, after)
	s.replace(after.ID.Number, before, after)
	s.journal.Changes = append(s.journal.Changes, Change{before, after})
	return after
}

// replace is its own inverse, which is all that undoing takes. Either booking may be nil.
func (s *Show) replace(number int64, old, next *booking.Booking) {
	if old != nil {
		s.vacate(old)
		s.earliest.remove(old)
		s.countHeld(old, -1)
		s.records.remove(old)
		s.unindexPasses(old)
		delete(s.bookings, number)
	}
	if next != nil {
		s.occupy(next)
		s.earliest.add(next)
		s.countHeld(next, 1)
		s.records.add(next)
		s.indexPasses(next)
		s.bookings[number] = next
	}
}

// emit numbers an event about b, which is nil for one about no booking. The result is valid until the next call.
func (s *Stream) emit(b *booking.Booking, kind booking.EventType, details booking.EventDetails) *Event {
	s.Version++
	s.Clock = s.now
	if s.show != nil {
		s.show.snapshot = nil
	}
	event := Event{After: b, Event: booking.Event{Show: s.StreamID, Number: s.Version, Type: kind, At: s.now, EventDetails: details}}
	if b != nil {
		event.Booking = b.ID
	}
	if b != nil && private.Of(b).InOrder {
		event.Order = b.Order
	}
	s.journal.Events = append(s.journal.Events, event)
	return &s.journal.Events[len(s.journal.Events)-1]
}

func (s *Stream) addJob(worker, subject string, due time.Time) {
	s.journal.Jobs = append(s.journal.Jobs, Job{worker, subject, due})
}
