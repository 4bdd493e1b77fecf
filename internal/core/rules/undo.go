package rules

import (
	"slices"

	"github.com/usher-cinema/usher/booking"
)

// Mark is a point in the journal to go back to.
type Mark struct {
	Head                                                                    Head
	changes, orders, parties, events, ledger, memos, documents, jobs, moves int
	blocked                                                                 []bool
}

// Mark returns the present point.
func (s *Stream) Mark() Mark {
	j := &s.journal
	mark := Mark{
		s.Head, len(j.Changes), len(j.Orders), len(j.Parties), len(j.Events),
		len(j.Ledger), len(j.Memos), len(j.Documents), len(j.Jobs), len(j.moves), nil,
	}
	if s.show != nil {
		mark.blocked = s.show.blocked
	}
	return mark
}

// Undo takes back everything decided since the mark.
func (s *Stream) Undo(to Mark) {
	j := &s.journal
	for len(j.moves) > to.moves {
		s.show.undoMove()
	}
	j.Jobs, j.Memos, j.Documents = j.Jobs[:to.jobs], j.Memos[:to.memos], j.Documents[:to.documents]
	if len(j.Events) == to.events && len(j.Changes) == to.changes {
		return
	}
	if s.show != nil {
		s.show.undoSeats(to)
	}
	for _, change := range slices.Backward(j.Orders[to.orders:]) {
		s.records.replaceOrder(change.After, change.Before)
	}
	for i := range j.Events[to.events:] {
		delete(s.receipts, j.Events[to.events+i].Request.Key)
	}
	j.Orders, j.Events, j.Ledger, s.Head = j.Orders[:to.orders], j.Events[:to.events], j.Ledger[:to.ledger], to.Head
}

func (s *Show) undoSeats(to Mark) {
	j := &s.journal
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
	j.Changes, j.Parties, j.Blocks = j.Changes[:to.changes], j.Parties[:to.parties], j.Blocks && to.events > 0
	s.vacancy, s.snapshot = true, nil
}

// Keep empties the journal once it is committed, and forgets the bookings that are no longer holds.
func (s *Stream) Keep() {
	for _, change := range s.journal.Changes {
		if change.After.Status != booking.Pending {
			delete(s.show.bookings, change.After.ID.Number)
		}
		if !change.After.Live() {
			delete(s.show.channels, change.After.ID.Number)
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
