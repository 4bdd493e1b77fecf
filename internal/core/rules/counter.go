package rules

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
)

// Collect confirms a hold whose total staff are about to take. Unlike a payment that is
// reported afterwards, a refusal records nothing, since the money is still the buyer's.
func (s *Show) Collect(hold *booking.Booking, total int64, till Till) (*booking.Booking, error) {
	if err := s.checkHeld(hold); err != nil {
		return nil, err
	}
	if total != hold.Total {
		return nil, s.totalChanged(hold)
	}
	b := hold.Clone()
	if err := s.recheckClaims(b); err != nil {
		return nil, err
	}
	if err := s.confirmAtTill(b, total, till); err != nil {
		return nil, err
	}
	return s.put(hold, b), nil
}

// confirmAtTill confirms b with a payment of the amount, if that is more than nothing.
func (s *Show) confirmAtTill(b *booking.Booking, amount int64, till Till) error {
	if amount == 0 {
		s.confirm(b, nil, Till{})
		return nil
	}
	if till.Method != booking.Cash && till.Method != booking.Card {
		return fault.New(fault.Invalid, "say whether %s is paid in cash or by card", s.Cinema.FormatMoney(amount))
	}
	p := s.addPayment(b, till.Method)
	p.Status, p.Amount = booking.PaymentSuccess, amount
	s.confirm(b, p, till)
	return nil
}

// Resend has a booking's tickets sent again, after correcting its contact by what the request gives.
func (s *Show) Resend(before *booking.Booking, r *booking.Request) (*booking.Booking, error) {
	if before.Status != booking.Confirmed {
		return nil, fault.New(fault.NotPaid, "the booking is %s, so it has no tickets", before.Status)
	}
	b := before.Clone()
	if err := s.setContact(&b.Contact, r); err != nil {
		return nil, err
	}
	if b.Email == "" && b.Phone == "" || before.Account() != "" && b.Account() == "" {
		return nil, fault.New(fault.Invalid, "give an email address to send the tickets to")
	}
	s.emit(b, booking.EventResent, booking.EventDetails{Seats: b.Seats})
	return s.put(before, b), nil
}
