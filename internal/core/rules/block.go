package rules

import (
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
)

// Block takes free seats off sale, or with blocked false puts them back.
func (s *Show) Block(ids []string, blocked bool) error {
	if s.Unreserved() {
		return fault.New(fault.Invalid, "this show has unreserved seating, so there are no seats to name: block a number of places instead")
	}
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
		return seatError(fault.SeatsTaken, "held or sold, and so not blocked: %s", taken)
	}
	if changed == nil {
		return nil
	}
	if err := s.checkSofasBlocked(seats, next, blocked); err != nil {
		return err
	}
	kind := booking.EventSeatsBlocked
	if !blocked {
		kind = booking.EventSeatsUnblocked
		if err := s.checkInUse(changed); err != nil {
			return err
		}
	}
	s.setBlocked(next)
	s.emit(nil, kind, booking.EventDetails{Seats: changed})
	// Blocks are rare, so other servers load the show anew and need no way of catching up on them.
	s.Revised, s.vacancy, s.journal.Blocks = s.Version, true, true
	return nil
}

// checkInUse refuses those of some blocked seats that are out of use on the screen, which not even staff may sell or unblock.
func (s *Show) checkInUse(blocked []string) error {
	if len(blocked) == 0 {
		return nil
	}
	outOfUse, err := lookUp(s.records.OutOfUse, &s.records.Wanted.OutOfUse, s.ID)
	broken := seatIDs(s.Plan, seatSet(s.Plan, outOfUse))
	broken = slices.DeleteFunc(broken, func(id string) bool { return !slices.Contains(blocked, id) })
	if len(broken) > 0 {
		return seatError(fault.SeatsTaken, "out of use until a manager puts them back: %s", broken)
	}
	return err
}

// Blocked lists the seats that are off sale.
func (s *Show) Blocked() []string { return seatIDs(s.Plan, s.blocked) }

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

// seatSet and seatIDs turn seats' ids into an entry for each seat of a plan, and back.
func seatSet(plan *catalog.Plan, ids []string) []bool {
	set := make([]bool, len(plan.Seats()))
	for _, id := range ids {
		if i, ok := plan.Find(id); ok {
			set[i] = true
		}
	}
	return set
}

func seatIDs(plan *catalog.Plan, set []bool) (ids []string) {
	for i, in := range set {
		if in {
			ids = append(ids, plan.Seats()[i].ID)
		}
	}
	return ids
}
