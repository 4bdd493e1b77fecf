package rules

import (
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
)

// Block takes free seats off sale, or with blocked false puts them back.
func (s *Show) Block(ids []string, blocked bool) error {
	if len(ids) == 0 || len(ids) > len(s.taken) {
		return fault.New(fault.Invalid, "name between 1 and %d seats", len(s.taken))
	}
	seats, err := s.find(ids)
	if err != nil {
		return err
	}
	next := make([]bool, len(s.taken))
	copy(next, s.blocked)
	var changed, taken []string
	for _, i := range seats {
		switch id := s.Plan.Seats()[i].ID; {
		case next[i] == blocked:
		case blocked && s.owner[i] != 0:
			taken = append(taken, id)
		default:
			next[i], changed = blocked, append(changed, id)
		}
	}
	if taken != nil {
		return seatError(fault.SeatsTaken, "held or sold, and so not blocked: ", taken)
	}
	if changed == nil {
		return nil
	}
	kind := booking.EventSeatsUnblocked
	if blocked {
		kind = booking.EventSeatsBlocked
	}
	s.setBlocked(next)
	s.emit(nil, kind, booking.EventDetails{Seats: changed})
	// Blocks are rare, so other servers load the show anew and need no way of catching up on them.
	s.Revised, s.vacancy, s.journal.Blocks = s.Version, true, true
	return nil
}

// Blocked lists the seats that are off sale.
func (s *Show) Blocked() (ids []string) {
	for i, blocked := range s.blocked {
		if blocked {
			ids = append(ids, s.Plan.Seats()[i].ID)
		}
	}
	return ids
}

// setBlocked replaces the blocks, which are never altered in place, so that a Mark can keep the old ones.
func (s *Show) setBlocked(blocked []bool) {
	if slices.Equal(s.blocked, blocked) {
		return
	}
	s.blocked = blocked
	for i, owner := range s.owner {
		if owner == 0 {
			s.setSeat(i, 0, booking.Available)
		}
	}
}
