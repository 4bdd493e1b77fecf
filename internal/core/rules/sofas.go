package rules

import (
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// checkSofas refuses some seats if another on one of their sofas is left out. The message takes the sofa's seats.
func (s *Show) checkSofas(seats []int, message string, leftOut func(other, seat int) bool) error {
	if !s.Plan.HasSofas() {
		return nil
	}
	plan := s.Plan.Seats()
	for _, seat := range seats {
		var sofa, missing []string
		for i, end := s.Plan.Sofa(seat); i < end; i++ {
			sofa = append(sofa, plan[i].ID)
			if i != seat && leftOut(i, seat) {
				missing = append(missing, plan[i].ID)
			}
		}
		if missing != nil {
			refusal := fault.New(fault.PartOfSofa, message, i18n.And(sofa))
			refusal.Seats = missing
			return refusal
		}
	}
	return nil
}

// checkWholeSofas refuses to sell a part of a sofa.
func (s *Show) checkWholeSofas(seats []int) error {
	return s.checkSofas(seats, "%s are one sofa, which is sold only whole",
		func(other, _ int) bool { return !slices.Contains(seats, other) })
}

// checkSofasGivenUp refuses to take back some lines of a booking if it would keep a part of a sofa. They are cancelled in b already.
func (s *Show) checkSofasGivenUp(b *booking.Booking, lines []*booking.Line, message string) error {
	if !s.Plan.HasSofas() || !b.Live() {
		return nil
	}
	given, err := s.find(seatsOn(lines))
	if err != nil {
		return err
	}
	kept := seatSet(s.Plan, seatsOn(liveTickets(b)))
	return s.checkSofas(given, message, func(other, _ int) bool { return kept[other] })
}

// checkSofasBlocked refuses blocks that would leave a part of a sofa on sale.
func (s *Show) checkSofasBlocked(seats []int, next []bool, blocking bool) error {
	if blocking {
		return s.checkSofas(seats, "%s are one sofa, which is blocked only whole",
			func(other, _ int) bool { return !next[other] && s.owner[other] == 0 })
	}
	return s.checkSofas(seats, "%s are one sofa, which is put on sale only whole",
		func(other, seat int) bool { return next[other] || s.owner[other] != s.owner[seat] })
}

// noSeatsTogether adds to a refusal why a party finds no seats although enough may be free, if sofas can be the cause.
func (s *Show) noSeatsTogether(taken []bool, class string, refusal i18n.Text) error {
	if s.Plan.HasSofas() {
		for i, seat := range s.Plan.Seats() {
			if seat.Sofa != 0 && !taken[i] && (class == "" || seat.Class == class) {
				return fault.New(fault.NoSeatsTogether, "%s, as a sofa is sold only whole", refusal)
			}
		}
	}
	return fault.New(fault.NoSeatsTogether, "%s", refusal)
}

// BlockSharedSofas blocks the free seats of each sofa that is partly taken, since nobody can buy those.
func (s *Show) BlockSharedSofas() error {
	if !s.Plan.HasSofas() {
		return nil
	}
	var spare []string
	for i, seat := range s.Plan.Seats() {
		if start, end := s.Plan.Sofa(i); !s.taken[i] && slices.Contains(s.taken[start:end], true) {
			spare = append(spare, seat.ID)
		}
	}
	if spare == nil {
		return nil
	}
	return s.Block(spare, true)
}
