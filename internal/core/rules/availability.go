package rules

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
)

// Stock is the seats that a queue can hope for. Wheelchair spaces and companion seats are not among
// them, or one that stayed free would keep thousands waiting. Nor are offers to the waitlist, which pass on to
// the waitlist, or reservations for the counter, which can last for days.
type Stock struct{ Free, Held int }

// SoldOut reports whether no such seat is free, and no hold can give one back.
func (s Stock) SoldOut() bool { return s == Stock{} }

// Stock counts the seats as they stand.
func (s *Show) Stock() (stock Stock) {
	seats := s.Plan.Seats()
	for i, status := range s.status {
		switch {
		case seats[i].Kind != catalog.Standard:
		case status == booking.Available:
			stock.Free++
		case status == booking.Held && s.mayComeBack(s.bookings[s.owner[i]]):
			stock.Held++
		}
	}
	return stock
}

func (s *Show) mayComeBack(hold *booking.Booking) bool {
	return !hold.Offered && hold.ExpiresAt.Sub(hold.CreatedAt) <= s.Cinema.MaxHold
}

// Selling reports whether the show takes holds now.
func (s *Show) Selling() bool { return s.checkOnSale(Holder{}) == nil }
