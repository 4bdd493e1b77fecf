package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/seating"
)

var errNoSeats = fault.New(fault.Invalid, "no seats were asked for: name them in seats, or give a count")

// pick returns the sorted positions of the seats that a request asks for, if they are
// all free or belong to the booking with the number own.
func (s *Show) pick(r *booking.Request, own int64) (seats []int, err error) {
	if err := s.onSale(); err != nil {
		return nil, err
	}
	switch count := max(len(r.Seats), r.Count); {
	case r.Seats != nil && (r.Count != 0 || r.Class != "" || r.Wheelchairs != 0):
		return nil, fault.New(fault.Invalid, "give either seats, or a count with its class and wheelchairs")
	case count <= 0:
		return nil, errNoSeats
	case count > s.Cinema.MaxSeats:
		return nil, fault.New(fault.TooManySeats, "a booking can have at most %d seats, not %d", s.Cinema.MaxSeats, count)
	case r.Seats != nil:
		seats, err = s.find(r.Seats)
	default:
		seats, err = s.allocate(r, own)
	}
	if err != nil {
		return nil, err
	}
	var taken []string
	for _, i := range seats {
		if s.taken[i] && s.owner[i] != own {
			taken = append(taken, s.Plan.Seats()[i].ID)
		}
	}
	if taken != nil {
		return nil, seatError(fault.SeatsTaken, "already taken: ", taken)
	}
	return seats, nil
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
		return nil, seatError(fault.UnknownSeat, "no such seat in this room: ", unknown)
	case repeated != nil:
		return nil, seatError(fault.RepeatedSeat, "a seat is repeated: ", repeated)
	}
	slices.Sort(seats)
	return seats, nil
}

func seatError(code fault.Code, lead string, seats []string) error {
	return &fault.Error{Code: code, Message: lead + strings.Join(seats, ", "), Seats: seats}
}

func (s *Show) allocate(r *booking.Request, own int64) ([]int, error) {
	if r.Wheelchairs < 0 || r.Wheelchairs > r.Count {
		return nil, fault.New(fault.Invalid, "wheelchairs must be between 0 and the count")
	}
	class, err := s.class(r.Class)
	if err != nil {
		return nil, err
	}
	taken := s.taken
	if own != 0 {
		taken = make([]bool, len(s.taken))
		for i, owner := range s.owner {
			taken[i] = owner != 0 && owner != own
		}
	}
	seats := s.policies.Allocator.Allocate(seating.Request{
		Plan: s.Plan, Taken: taken, Count: r.Count, Class: class, Wheelchairs: r.Wheelchairs,
	})
	if len(seats) == 0 {
		return nil, fault.New(fault.NoSeatsTogether, "no %d suitable seats are free side by side", r.Count)
	}
	seats = slices.Clone(seats)
	slices.Sort(seats)
	if seats = slices.Compact(seats); len(seats) != r.Count || seats[0] < 0 || seats[len(seats)-1] >= len(taken) {
		return nil, fmt.Errorf("the allocator chose the seats %v for a party of %d", seats, r.Count)
	}
	return seats, nil
}

// class returns the cinema's spelling of a seat class.
func (s *Show) class(name string) (string, error) {
	if _, exact := s.Cinema.Prices[name]; exact || name == "" {
		return name, nil
	}
	for class := range s.Cinema.Prices {
		if catalog.NameKey(class) == catalog.NameKey(name) {
			return class, nil
		}
	}
	return "", fault.New(fault.Invalid, "this cinema has no seat class %.40q", name)
}
