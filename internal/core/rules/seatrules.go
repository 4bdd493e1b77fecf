package rules

import (
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
)

// checkPicked applies the cinema's rules to seats that were picked by hand, given by their sorted
// positions. The seats of the hold with the number own count as free, as the pick replaces them.
func (s *Show) checkPicked(picked []int, buyer string, own int64) error {
	if err := s.checkWholeSofas(picked); err != nil {
		return err
	}
	plan := s.Plan.Seats()
	var companions, stranded []string
	for _, i := range picked {
		if plan[i].Kind != catalog.Companion {
			continue
		}
		kept, err := s.keptForWheelchair(i, picked, buyer)
		if err != nil {
			return err
		}
		if kept {
			companions = append(companions, plan[i].ID)
		}
	}
	if companions != nil {
		return seatError(fault.CompanionSeat, "sold only with the wheelchair space beside it: %s", companions)
	}
	if !s.Cinema.NoLoneSeats {
		return nil
	}
	for _, seat := range s.stranded(picked, own) {
		stranded = append(stranded, plan[seat].ID)
	}
	if stranded != nil {
		return seatError(fault.LoneSeat, "that would leave a seat on its own: %s", stranded)
	}
	return nil
}

// PickTest returns a check of whether the seat rules would allow a pick, given by its sorted positions, to a buyer
// who holds the seats at own. A snapshot does not know who bought what, so no wheelchair space counts as that buyer's.
func (s *Snapshot) PickTest(own []int, now time.Time) func(picked []int) bool {
	const hold = 1
	n := len(s.Status)
	show := &Show{Show: s.Show, Stream: Stream{now: now},
		owner: make([]int64, n), taken: make([]bool, n), status: make([]booking.SeatStatus, n)}
	for i, status := range s.Status {
		show.taken[i] = status != booking.Available
	}
	for _, i := range own {
		show.owner[i] = hold
	}
	return func(picked []int) bool { return show.checkPicked(picked, "", hold) == nil }
}

// neighbours returns the positions directly beside a seat.
func (s *Show) neighbours(i int) (beside []int) {
	plan := s.Plan.Seats()
	if i > 0 && plan[i].Joined {
		beside = append(beside, i-1)
	}
	if i+1 < len(plan) && plan[i+1].Joined {
		beside = append(beside, i+1)
	}
	return beside
}

// keptForWheelchair reports whether a companion seat is beside a wheelchair space that the buyer neither picks nor has bought.
func (s *Show) keptForWheelchair(companion int, picked []int, buyer string) (kept bool, err error) {
	if !s.now.Before(s.Start.Add(-s.Cinema.CompanionRelease)) {
		return false, nil
	}
	for _, i := range s.neighbours(companion) {
		if s.Plan.Seats()[i].Kind != catalog.Wheelchair {
			continue
		}
		kept = true
		if slices.Contains(picked, i) {
			return false, nil
		}
		if s.status[i] == booking.Booked {
			if b, err := s.Booking(booking.ID{Show: s.ID, Number: s.owner[i]}); err != nil || b.BelongsTo(buyer) {
				return false, err
			}
		}
	}
	return kept, nil
}

// stranded returns the ordinary seats that a pick leaves free with no free seat beside them.
// Where the pick takes all but one of a run of seats, it could not have done better, so that one is allowed.
func (s *Show) stranded(picked []int, own int64) (lone []int) {
	plan := s.Plan.Seats()
	open := func(i int) bool { return s.soldSingly(i) && s.freeFor(i, own) }
	for end, n := 0, 0; n < len(picked); n++ {
		start := picked[n]
		if start < end || !open(start) {
			continue
		}
		for start > 0 && plan[start].Joined && open(start-1) {
			start--
		}
		for end = start + 1; end < len(plan) && plan[end].Joined && open(end); {
			end++
		}
		var left []int
		for i := start; i < end; i++ {
			if !slices.Contains(picked, i) {
				left = append(left, i)
			}
		}
		for _, i := range left {
			if len(left) > 1 && !slices.Contains(left, i-1) && !slices.Contains(left, i+1) && !s.alone(i) {
				lone = append(lone, i)
			}
		}
	}
	return lone
}

// soldSingly is true of the ordinary seats. A sofa ends a run of them as an aisle does, so taking one strands nobody.
func (s *Show) soldSingly(seat int) bool {
	return s.Plan.Seats()[seat].Kind == catalog.Standard && s.Plan.Seats()[seat].Sofa == 0
}

// alone reports whether a seat is free and on its own already, which a change to the hold beside it is not to blame for.
func (s *Show) alone(seat int) bool {
	free := func(i int) bool { return !s.taken[i] && s.soldSingly(i) }
	return !s.taken[seat] && !slices.ContainsFunc(s.neighbours(seat), free)
}
