package rules

import (
	"cmp"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
)

// Journal is what has been decided about a show and not yet committed.
type Journal struct {
	Changes []Change
	Parties []PartyChange
	// Blocks is set if the blocked seats may have changed.
	Blocks bool
	Events []Event
	// Jobs are the work for the outside world that the changes call for.
	Jobs []Job
	// OfferErr is a policy's failure in making an offer to the waitlist, which no command can be answered with.
	OfferErr error
	// moves has what it takes to undo each move of the show.
	moves []beforeMove
}

// Change replaces one booking. Before is nil for a new one.
type Change struct{ Before, After *booking.Booking }

// Event is a public event with what only the store needs.
type Event struct {
	booking.Event
	// After is the booking as the event left it, if there is one.
	After *booking.Booking
	// Waiting is the party that an event is news for, where it has no booking.
	Waiting *booking.Party
	// Moved is the money that came in from the event's payment, or went out if negative.
	Moved int64
	// Parts says which lines that money is for. Money that bought nothing has none.
	Parts []money.Part
	// Till is how that money moved, where staff had a hand in it.
	Till Till
	// Request is set on the event that records a request's idempotency key.
	Request Request
}

// Till is a way of paying, such as [booking.Cash], and the member of staff who took or paid the money.
type Till struct {
	Method string
	Staff  catalog.ID
}

// Subject is the number of the booking or the party that the event is about, and 0 for the show itself.
func (e *Event) Subject() int64 { return max(e.Booking.Number, e.Party.Number) }

// Contact is whom the event may be told to.
func (e *Event) Contact() booking.Contact {
	switch {
	case e.After != nil:
		return e.After.Contact
	case e.Waiting != nil:
		return e.Waiting.Contact
	}
	return booking.Contact{}
}

// Job asks a worker to deal with a subject. Asking twice is the same as asking once.
type Job struct{ Worker, Subject string }

// CancellationWorker cancels the bookings of a cancelled show. The subject is the show's id.
const CancellationWorker = "show-cancellations"

// PaymentWorker names the worker that brings the payments of one account into agreement with
// their provider. The subject is the attempt's id.
func PaymentWorker(account string) string { return "payments/" + account }

// Journal returns what is waiting to be committed.
func (s *Show) Journal() *Journal { return &s.journal }

// Changed reports whether there is anything to commit. Every change has an event.
func (s *Show) Changed() bool { return len(s.journal.Events) > 0 }

// Net returns one change for each booking, from how it is stored to how it is to be.
func (j *Journal) Net() []Change {
	// Only a booking that was there before can have been changed twice.
	if len(j.Changes) < 2 || !slices.ContainsFunc(j.Changes, func(c Change) bool { return c.Before != nil }) {
		return j.Changes
	}
	net := make([]Change, 0, len(j.Changes))
	index := make(map[int64]int, len(j.Changes))
	for _, change := range j.Changes {
		if i, seen := index[change.After.ID.Number]; seen {
			net[i].After = change.After
			continue
		}
		index[change.After.ID.Number] = len(net)
		net = append(net, change)
	}
	return net
}

// put makes after the state of a booking. Nothing may alter it from then on.
func (s *Show) put(before, after *booking.Booking) *booking.Booking {
	Tally(after)
	s.itemise(before, after)
	s.vacancy = s.vacancy || before != nil && !slices.Equal(SeatsOf(before), SeatsOf(after))
	if after.Status != booking.Pending {
		private.Of(after).Client = "" // an address is kept no longer than it is needed
		private.Of(after).Claims = slices.DeleteFunc(private.Of(after).Claims, isReservedSeats)
	}
	s.replace(after.ID.Number, before, after)
	s.journal.Changes = append(s.journal.Changes, Change{before, after})
	return after
}

// itemise goes through the events that led from before to b, and records which lines each movement of money is for.
func (s *Show) itemise(before, b *booking.Booking) {
	events := s.journal.Events
	first := len(events)
	for first > 0 && (events[first-1].After == b || events[first-1].After == nil) {
		first--
	}
	var takings *money.Takings
	for i := first; i < len(events); i++ {
		e := &events[i]
		if e.Moved == 0 && e.Type != booking.EventCancelled {
			continue
		}
		if takings == nil {
			takings = money.NewTakings(before, b)
			b.Lines = takings.Lines
		}
		if e.Type == booking.EventCancelled {
			takings.Cancel(e.EventDetails)
			continue
		}
		payment := b.Payment(e.Payment)
		if payment.Unused == "" {
			e.Parts = takings.Move(e.Moved)
		}
		if r := b.Refund(e.Refund); r != nil {
			r.Payout = booking.Payout{}
			if e.Moved < 0 {
				r.Payout = booking.Payout{PaidAt: e.At, Method: cmp.Or(e.Till.Method, payment.Provider), Staff: e.Till.Staff}
			}
		}
	}
}

// replace is its own inverse, which is all that undoing takes. Either booking may be nil.
func (s *Show) replace(number int64, old, next *booking.Booking) {
	if old != nil {
		s.vacate(old)
		s.earliest.remove(old)
		s.records.remove(old)
		s.unindexPasses(old)
		delete(s.bookings, number)
	}
	if next != nil {
		s.occupy(next)
		s.earliest.add(next)
		s.records.add(next)
		s.indexPasses(next)
		s.bookings[number] = next
	}
}

// emit numbers an event about b, which is nil for the show itself. The result is valid until the next call.
func (s *Show) emit(b *booking.Booking, kind booking.EventType, details booking.EventDetails) *Event {
	s.Version++
	s.Clock, s.snapshot = s.now, nil
	event := Event{After: b, Event: booking.Event{Show: s.ID, Number: s.Version, Type: kind, At: s.now, EventDetails: details}}
	if b != nil {
		event.Booking = b.ID
	}
	s.journal.Events = append(s.journal.Events, event)
	return &s.journal.Events[len(s.journal.Events)-1]
}

func (s *Show) addJob(worker, subject string) {
	s.journal.Jobs = append(s.journal.Jobs, Job{worker, subject})
}

// Mark is a point in the journal to go back to.
type Mark struct {
	Head                                  Head
	changes, parties, events, jobs, moves int
	blocked                               []bool
}

// Mark returns the present point.
func (s *Show) Mark() Mark {
	j := &s.journal
	return Mark{s.Head, len(j.Changes), len(j.Parties), len(j.Events), len(j.Jobs), len(j.moves), s.blocked}
}

// Undo takes back everything decided since the mark.
func (s *Show) Undo(to Mark) {
	j := &s.journal
	for len(j.moves) > to.moves {
		s.undoMove()
	}
	if len(j.Events) == to.events && len(j.Changes) == to.changes {
		return
	}
	for _, change := range slices.Backward(j.Changes[to.changes:]) {
		s.replace(change.After.ID.Number, change.After, change.Before)
		if to.changes == 0 && change.Before != nil && change.Before.Status != booking.Pending {
			delete(s.bookings, change.After.ID.Number)
		}
	}
	for _, change := range slices.Backward(j.Parties[to.parties:]) {
		s.setParty(change.After.ID, change.Before)
	}
	s.setBlocked(to.blocked)
	j.Parties, j.Blocks, s.vacancy = j.Parties[:to.parties], j.Blocks && to.events > 0, true
	for i := range j.Events[to.events:] {
		delete(s.receipts, j.Events[to.events+i].Request.Key)
	}
	j.Changes, j.Events, j.Jobs = j.Changes[:to.changes], j.Events[:to.events], j.Jobs[:to.jobs]
	s.Head, s.snapshot = to.Head, nil
}

// Keep empties the journal once it is committed, and forgets the bookings that are no longer holds.
func (s *Show) Keep() {
	for _, change := range s.journal.Changes {
		if change.After.Status != booking.Pending {
			delete(s.bookings, change.After.ID.Number)
		}
	}
	s.journal, s.records = Journal{Changes: emptied(s.journal.Changes), Events: emptied(s.journal.Events)}, nil
}

// emptied keeps a short list's capacity for the next batch.
func emptied[T any](list []T) []T {
	const short = 8
	if cap(list) > short {
		return nil
	}
	clear(list[:cap(list)])
	return list[:0]
}
