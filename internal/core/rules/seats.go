package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/seating"
)

var (
	errNoSeats     = fault.New(fault.Invalid, "no seats were asked for: name them in seats, or give a count of 1 or more")
	errWheelchairs = fault.New(fault.Invalid, "wheelchairs must be between 0 and the count")
)

// pick returns the sorted positions of the seats that a request asks for, if they are
// all free or belong to the booking with the number own.
func (s *Show) pick(r *booking.Request, who Holder, own int64) ([]int, error) {
	channel := who.Source.Channel(who.Staff, who.Program)
	if own != 0 {
		channel = s.bookings[own].Channel
	}
	return s.pickThrough(channel, own, r.Seats == nil, func() ([]int, error) { return s.pickFree(r, who, own) })
}

func (s *Show) pickFree(r *booking.Request, who Holder, own int64) (seats []int, err error) {
	if err := s.checkOnSale(who); err != nil {
		return nil, err
	}
	if r.Seats != nil && s.Unreserved() {
		return nil, errUnreserved
	}
	if r.Seats != nil && (r.Count != 0 || r.Class != "" || r.Wheelchairs != 0) {
		return nil, fault.New(fault.Invalid, "give either seats, or a count with its class and wheelchairs")
	}
	if err := s.checkCount(max(len(r.Seats), r.Count), who); err != nil {
		return nil, err
	}
	if s.Unreserved() {
		return s.pickPlaces(r, who, own)
	}
	if r.Seats == nil {
		return s.allocate(r, s.takenByOthers(own))
	}
	seats, err = s.find(r.Seats)
	if err == nil {
		err = s.checkFree(seats, who, own)
	}
	// A hold may keep the seats that it has, whatever has happened around them since.
	switch {
	case err != nil || s.hasExactly(own, seats):
		return seats, err
	case who.Staff:
		return seats, s.checkWholeSofas(seats)
	}
	return seats, s.checkPicked(seats, who.Buyer, own)
}

func (s *Show) checkCount(count int, who Holder) error {
	most := s.Cinema.MaxSeats
	if who.Staff {
		most = catalog.MaxBookingSeats
	}
	switch {
	case count <= 0 && s.Unreserved():
		return errNoCount
	case count <= 0:
		return errNoSeats
	case count > most:
		return fault.New(fault.TooManySeats, "%s",
			i18n.Plural(most, "a booking can have at most %d seat, not %d", "a booking can have at most %d seats, not %d", most, count))
	}
	return nil
}

func (s *Show) checkFree(seats []int, who Holder, own int64) error {
	var taken, blocked []string
	for _, i := range seats {
		switch id := s.Plan.Seats()[i].ID; {
		case s.freeFor(i, own):
		case who.Staff && s.owner[i] == 0:
			blocked = append(blocked, id)
		default:
			taken = append(taken, id)
		}
	}
	if taken != nil {
		return seatError(fault.SeatsTaken, "already taken: %s", taken)
	}
	return s.checkInUse(blocked)
}

func (s *Show) freeFor(seat int, own int64) bool {
	return !s.taken[seat] || own != 0 && s.owner[seat] == own
}

func (s *Show) hasExactly(own int64, seats []int) bool {
	notOwn := func(i int) bool { return s.owner[i] != own }
	return own != 0 && len(seats) == len(s.bookings[own].Seats) && !slices.ContainsFunc(seats, notOwn)
}

// takenByOthers is which seats are taken, other than by the hold with the number own. The caller must not change it.
func (s *Show) takenByOthers(own int64) []bool {
	if own == 0 {
		return s.taken
	}
	taken := make([]bool, len(s.taken))
	for i := range taken {
		taken[i] = !s.freeFor(i, own)
	}
	return taken
}

// find returns the sorted positions of named seats.
func (s *Show) find(ids []string) ([]int, error) {
	seats := make([]int, 0, len(ids))
	var unknown, repeated []string
	for _, id := range ids {
		switch i, ok := s.Plan.Find(id); {
		case !ok:
			unknown = append(unknown, fmt.Sprintf("%.40s", id))
		case slices.Contains(seats, i):
			repeated = append(repeated, id)
		default:
			seats = append(seats, i)
		}
	}
	switch {
	case unknown != nil:
		return nil, seatError(fault.UnknownSeat, "no such seat in this room: %s", unknown)
	case repeated != nil:
		return nil, seatError(fault.RepeatedSeat, "a seat is repeated: %s", repeated)
	}
	slices.Sort(seats)
	return seats, nil
}

// seatError lists the seats at fault in its message's one argument.
func seatError(code fault.Code, message string, seats []string) error {
	refusal := fault.New(code, message, strings.Join(seats, ", "))
	refusal.Seats = seats
	return refusal
}

func (s *Show) allocate(r *booking.Request, taken []bool) ([]int, error) {
	if r.Wheelchairs < 0 || r.Wheelchairs > r.Count {
		return nil, errWheelchairs
	}
	class, err := s.class(r.Class)
	if err != nil {
		return nil, err
	}
	request := seating.Request{Plan: s.Plan, Taken: taken, Count: r.Count, Class: class, Wheelchairs: r.Wheelchairs}
	if _, own := s.policies.Allocator.(seating.Best); !own {
		request.Taken = slices.Clone(taken) // so that a faulty allocator cannot spoil the show for later commands
	}
	seats := s.policies.Allocator.Allocate(request)
	if len(seats) == 0 {
		return nil, s.noSeatsTogether(taken, class,
			i18n.Plural(r.Count, "no %d suitable seats are free side by side", "no %d suitable seats are free side by side", r.Count))
	}
	seats = slices.Clone(seats)
	slices.Sort(seats)
	seats = slices.Compact(seats)
	unavailable := func(i int) bool { return i < 0 || i >= len(taken) || taken[i] }
	if len(seats) != r.Count || slices.ContainsFunc(seats, unavailable) {
		return nil, fmt.Errorf("the allocator chose the seats %v for a party of %d", seats, r.Count)
	}
	return seats, s.checkWholeSofas(seats)
}

// class returns the cinema's spelling of a seat class.
func (s *Show) class(name string) (string, error) {
	if _, exact := s.Cinema.Prices[name]; exact || name == "" {
		return name, nil
	}
	for class := range s.Cinema.Prices {
		if names.Key(class) == names.Key(name) {
			return class, nil
		}
	}
	return "", fault.New(fault.Invalid, "this cinema has no seat class %.40q", name)
}
