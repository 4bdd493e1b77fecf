//go:build linux

package soak

import (
	"errors"
	"strconv"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
)

// story writes a history by hand. Its times are in milliseconds.
type story struct{ history }

func at(ms int) time.Time { return time.UnixMilli(1e12 + int64(ms)) }

const a1, a2 seats = 1, 2

// made adds a booking that was made at a time, and has ended with a status.
func (s *story) made(number, ms int, taken seats, status booking.Status) {
	b := &booking.Booking{Status: status, Seats: taken.ids(), CreatedAt: at(ms), ExpiresAt: at(ms).Add(shortHold)}
	b.Name = strconv.Itoa(number)
	if status == booking.Confirmed {
		b.Payments = []booking.Payment{{Status: booking.PaymentSuccess, Amount: seatPrice * int64(len(b.Seats))}}
	}
	s.bookings = append(s.bookings, b)
}

func (s *story) asked(ms int, o operation) {
	o.call, o.reply = at(ms), at(ms+5)
	s.operations = append(s.operations, &o)
}

func (s *story) won(number, ms int, taken seats, status booking.Status) {
	s.asked(ms, operation{verb: hold, number: number, named: taken, outcome: done, stage: held, seats: taken})
	s.made(number, ms, taken, status)
}

func (s *story) paid(ms int, outcome fault.Code) {
	s.asked(ms, operation{verb: confirm, number: 1, outcome: outcome, stage: sold, seats: a1})
}

func (s *story) verdict(limit time.Duration) error {
	s.listing, s.listed = at(1000), at(1005)
	return s.check(limit)
}

// Each story is told twice: as it may happen, and with one thing wrong.
func TestTheCheckerTellsRightHistoriesFromWrongOnes(t *testing.T) {
	for name, tell := range map[string]func(s *story, wrong bool){
		"a seat is held twice": func(s *story, wrong bool) {
			s.won(1, 0, a1, booking.Expired)
			s.won(2, pick(wrong, 140, 150), a1|a2, booking.Expired)
		},
		"a lapsed hold blocks a seat": func(s *story, wrong bool) {
			s.won(1, 0, a1, booking.Expired)
			s.asked(pick(wrong, 151, 149), operation{verb: hold, number: 2, named: a1, outcome: fault.SeatsTaken})
		},
		"a lapsed hold is confirmed": func(s *story, wrong bool) {
			s.won(1, 0, a1, booking.Confirmed)
			s.paid(pick(wrong, 151, 149), done)
		},
		"a hold gets some of its seats": func(s *story, wrong bool) {
			s.won(1, 0, a1, booking.Expired)
			s.operations[0].named = pick(wrong, a1|a2, a1)
		},
		"a party that fits is refused": func(s *story, wrong bool) {
			s.won(1, 0, pick[seats](wrong, 0b00100_01000, 0b00100_00100), booking.Expired)
			s.asked(10, operation{verb: hold, number: 2, count: 3, outcome: fault.NoSeatsTogether})
		},
		"a sale is forgotten": func(s *story, wrong bool) {
			s.won(1, 0, a1, pick(wrong, booking.Expired, booking.Confirmed))
			s.paid(10, done)
		},
		"a read is stale": func(s *story, wrong bool) {
			s.won(1, 0, a1, booking.Expired)
			s.asked(pick(wrong, 6, 4), operation{verb: seatMap, outcome: done})
		},
		"a payment that was unavailable has an effect": func(s *story, wrong bool) {
			s.won(1, 0, a1, booking.Confirmed)
			s.paid(10, pick(wrong, fault.Unavailable, fault.OutcomeUnknown))
		},
		"a hold that was unavailable has an effect": func(s *story, wrong bool) {
			s.asked(0, operation{verb: hold, number: 1, named: a1, outcome: pick(wrong, fault.Unavailable, unanswered)})
			s.made(1, 500, a1, booking.Expired)
		},
		"a retry makes a second booking": func(s *story, wrong bool) {
			s.asked(0, operation{verb: hold, number: 1, count: 1, outcome: unanswered})
			s.asked(10, operation{verb: hold, number: 1, count: 1, outcome: done, stage: held, seats: a2})
			if s.made(1, 10, a2, booking.Expired); wrong {
				s.made(1, 0, a1, booking.Expired)
			}
		},
		"a hold goes by a clock that is ahead": func(s *story, wrong bool) {
			s.asked(0, operation{verb: hold, number: 1, named: a1, outcome: done, stage: held, seats: a1})
			s.made(1, pick(wrong, 120_000, 0), a1, pick(wrong, booking.Pending, booking.Expired))
		},
	} {
		var right, wrong story
		tell(&right, false)
		tell(&wrong, true)
		if passed, caught := right.verdict(patience), wrong.verdict(patience); passed != nil || !errors.Is(caught, errNotLinearizable) {
			t.Errorf("%s: the right history gives %v, and the wrong one %v", name, passed, caught)
		}
	}
}

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func TestAHistoryThatIsTooHardToDecideDoesNotPass(t *testing.T) {
	var s story
	for range 60 {
		s.asked(0, operation{verb: seatMap, outcome: done})
	}
	s.asked(10, operation{verb: seatMap, outcome: done, booked: a1})
	expectCaught(t, s.verdict(20*time.Millisecond), errUndecided)
}
