package sales

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// CreditLimits gives a network back what its holds have cost, once they are paid for or reserved.
// The limits are against holding seats without buying them, and must not stop a campus from filling the house.
func (s *Service) CreditLimits(committed []rules.Change) {
	for _, change := range committed {
		hold, b := change.Before, change.After
		if hold == nil || private.Of(hold).Client == "" {
			continue
		}
		s.Limits.Seats.Credit(private.Of(hold).Client, earnestSeats(b)-earnestSeats(hold))
		if p := b.Purchase(); p != nil && p.AtProvider() {
			s.Limits.Payments.Credit(private.Of(hold).Client, 1)
		}
	}
}

// earnestSeats are paid for, or bound by the limits on reservations. Free tickets are neither.
func earnestSeats(b *booking.Booking) int {
	if b.Purchase() != nil || rules.IsReserved(b) {
		return len(b.Seats)
	}
	return 0
}
