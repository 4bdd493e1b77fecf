package rules

import (
	"cmp"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/private"
)

// maxHoldsPerPass bounds the bookings that UsePass fetches.
const maxHoldsPerPass = 20

// UsePass counts a hold, which the decision has just made or enlarged, against a waiting room's pass.
// All the bookings of one pass together may have the seats of one, so that whoever is first cannot buy the hall.
//
// Each booking records its passes, so the count is exact on every server, and whoever owns them by now.
func (s *Show) UsePass(pass string, hold *booking.Booking) (_ *booking.Booking, err error) {
	digest := keyDigest("pass", pass)
	seats, numbers := len(hold.Seats), s.passes[digest]
	for _, number := range numbers {
		if number != hold.ID.Number {
			// Going on after an error has all of them fetched at once.
			earlier, wanted := s.Booking(booking.ID{Show: s.ID, Number: number})
			seats, err = seats+len(SeatsOf(earlier)), cmp.Or(err, wanted)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case seats > s.Cinema.MaxSeats:
		return nil, fault.New(fault.TooManySeats,
			"a turn in the queue is good for %d seats in all: for more, queue again once it has ended", s.Cinema.MaxSeats)
	case slices.Contains(numbers, hold.ID.Number):
		return hold, nil
	case len(numbers) >= maxHoldsPerPass:
		return nil, fault.New(fault.TooManySeats, "a turn in the queue is good for %d holds: queue again once it has ended", maxHoldsPerPass)
	}
	b := hold.Clone()
	private.Of(b).Passes = slices.Concat(private.Of(hold).Passes, []string{digest})
	s.emit(b, EventNoted, booking.EventDetails{})
	return s.put(hold, b), nil
}

// indexPasses and unindexPasses keep Show.passes in step with the bookings.
func (s *Show) indexPasses(b *booking.Booking) {
	for _, pass := range private.Of(b).Passes {
		if !slices.Contains(s.passes[pass], b.ID.Number) {
			s.passes[pass] = append(s.passes[pass], b.ID.Number)
		}
	}
}

func (s *Show) unindexPasses(b *booking.Booking) {
	for _, pass := range private.Of(b).Passes {
		s.passes[pass] = slices.DeleteFunc(s.passes[pass], func(number int64) bool { return number == b.ID.Number })
	}
}
