package rules

import (
	"cmp"
	"crypto/sha256"
	"fmt"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
)

// maxHoldsPerPass bounds the bookings that UsePass fetches.
const maxHoldsPerPass = 20

// UsePass counts a hold, which the decision has just made or enlarged, against a waiting room's pass.
// All the bookings of one pass together may have the seats of one, so that whoever is first cannot buy the hall.
//
// They are remembered as idempotency keys are, so the count is exact on every server, and whoever owns them by now.
func (s *Show) UsePass(pass string, hold *booking.Booking) (err error) {
	seats, counted, uses := len(hold.Seats), false, 0
	for ; ; uses++ {
		receipt, used := s.receipts[passKey(pass, uses)]
		if !used {
			break
		}
		if receipt.Booking == hold.ID.Number {
			counted = true
			continue
		}
		// Going on after an error has all of them fetched at once.
		earlier, wanted := s.Booking(booking.ID{Show: s.ID, Number: receipt.Booking})
		seats, err = seats+len(SeatsOf(earlier)), cmp.Or(err, wanted)
	}
	switch {
	case err != nil:
		return err
	case seats > s.Cinema.MaxSeats:
		return fault.New(fault.TooManySeats, "a turn in the queue is good for %d seats in all: for more, queue again once it has ended", s.Cinema.MaxSeats)
	case counted:
		return nil
	case uses >= maxHoldsPerPass:
		return fault.New(fault.TooManySeats, "a turn in the queue is good for %d holds: queue again once it has ended", maxHoldsPerPass)
	}
	// An event carries one key, so the request's own goes on a further one.
	request := Request{Key: passKey(pass, uses)}
	s.journal.Events[len(s.journal.Events)-1].Request = request
	s.receipts[request.Key] = Receipt{request, hold.ID.Number, s.now.UnixMicro()}
	s.emit(hold, EventNoted, booking.EventDetails{})
	return nil
}

func passKey(pass string, use int) Key {
	digest := sha256.Sum256(fmt.Appendf(nil, "pass %s %d", pass, use))
	return Key(digest[:len(Key{})])
}
