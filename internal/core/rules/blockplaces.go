package rules

import (
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// blockedInUse returns the positions that are blocked and empty, other than those out of use on the screen.
func (s *Show) blockedInUse() (positions []int, err error) {
	if !slices.Contains(s.status, booking.Blocked) {
		return nil, nil
	}
	outOfUse, err := lookUp(s.records.OutOfUse, &s.records.Wanted.OutOfUse, s.ID)
	for i, broken := range seatSet(s.Plan, outOfUse) {
		if !broken && s.status[i] == booking.Blocked {
			positions = append(positions, i)
		}
	}
	return positions, err
}

// BlockPlaces sets how many places of an unreserved show are kept for the counter. Those that are out of use come on top.
func (s *Show) BlockPlaces(want booking.BlockedPlaces) error {
	switch {
	case !s.Unreserved():
		return errSeatsAreNamed
	case want.Places < 0 || want.WheelchairSpaces < 0:
		return fault.New(fault.Invalid, "the number of places to block must not be negative")
	}
	blocked, err := s.blockedInUse()
	if err != nil {
		return err
	}
	p := placePicker{show: s, ordinary: want.Places, wheelchairs: want.WheelchairSpaces}
	for _, i := range blocked {
		p.offer(i)
	}
	kept := len(p.picked)
	p.takeFree()

	switch {
	case p.ordinary > 0:
		most := want.Places - p.ordinary
		return fault.New(fault.SeatsTaken, "%s", i18n.Plural(most, "only %d place can be blocked, as the rest are held, sold or out of use",
			"only %d places can be blocked, as the rest are held, sold or out of use", most))
	case p.wheelchairs > 0:
		most := want.WheelchairSpaces - p.wheelchairs
		return fault.New(fault.SeatsTaken, "%s", i18n.Plural(most, "only %d wheelchair space can be blocked, as the rest are held, sold or out of use",
			"only %d wheelchair spaces can be blocked, as the rest are held, sold or out of use", most))
	case kept == len(blocked) && kept == len(p.picked):
		return nil
	}
	next := make([]bool, len(s.taken))
	copy(next, s.blocked)
	for _, i := range blocked {
		next[i] = false
	}
	for _, i := range p.picked {
		next[i] = true
	}
	s.setBlocked(next)
	s.announcePlaces(len(p.picked)-kept, len(blocked)-kept)
	s.Revised, s.vacancy, s.journal.Blocks = s.Version, true, true
	return nil
}

// announcePlaces tells how many places have been blocked, and how many put back on sale.
func (s *Show) announcePlaces(blocked, unblocked int) {
	if blocked > 0 {
		s.emit(nil, booking.EventSeatsBlocked, booking.EventDetails{Places: blocked})
	}
	if unblocked > 0 {
		s.emit(nil, booking.EventSeatsUnblocked, booking.EventDetails{Places: unblocked})
	}
}

// BlockedPlaces counts what [Show.BlockPlaces] keeps off sale.
func (s *Show) BlockedPlaces() (places booking.BlockedPlaces, err error) {
	if !s.Unreserved() {
		return places, errSeatsAreNamed
	}
	blocked, err := s.blockedInUse()
	for _, i := range blocked {
		if s.isWheelchairSpace(i) {
			places.WheelchairSpaces++
		} else {
			places.Places++
		}
	}
	return places, err
}

var errSeatsAreNamed = fault.New(fault.Invalid, "this show has reserved seating, so name the seats to block")
