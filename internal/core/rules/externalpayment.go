package rules

import (
	"cmp"
	"strings"

	"github.com/bojanz/currency"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/names"
)

const (
	maxReferenceLength = 255
	// maxAmount keeps every sum and percentage of amounts within 64 bits.
	maxAmount = 1e15
)

// Report takes a caller's word about a payment that it handled itself: success confirms,
// failure cancels, and pending extends the hold. Money is recorded whatever the answer is.
func (s *Show) Report(before *booking.Booking, r booking.Report) (*booking.Booking, error) {
	r.Currency = cmp.Or(strings.ToUpper(r.Currency), before.Currency)
	if err := checkReport(r, before.Total); err != nil {
		return nil, err
	}
	b := before.Clone()
	p := paymentByReference(b, booking.External, r.ID)
	if p != nil {
		if p.Status == booking.PaymentSuccess || r.Status == p.Status || r.Status == booking.PaymentPending {
			return s.reportedAgain(before, p, r)
		}
	} else {
		if owner := s.reportedTo(r.ID); owner != (booking.ID{}) {
			return nil, fault.New(fault.PaymentConflict, "the payment %q belongs to another booking", r.ID)
		}
		if r.Status != booking.PaymentSuccess && len(b.Payments) >= maxAttempts {
			return nil, errTooManyAttempts
		}
		p = s.addPayment(b, booking.External)
		p.Reference = r.ID
	}

	switch r.Status {
	case booking.PaymentPending:
		if err := s.checkHeld(b); err != nil {
			return nil, err
		}
		s.extend(b)
		s.emit(b, booking.EventPaymentStarted, booking.EventDetails{Payment: p.ID, Amount: p.Amount})
		return s.put(before, b), nil
	case booking.PaymentFailed:
		s.failPayment(b, p)
		return s.put(before, b), CommitThenRefuse(s.expired(b))
	}
	if err := s.receivePayment(b, p, r.Amount, r.Currency); err != nil {
		return nil, err
	}
	return s.put(before, b), CommitThenRefuse(s.whyUnused(b, p))
}

// reportedAgain answers a report that repeats an earlier one, or that arrives after a later one.
func (s *Show) reportedAgain(b *booking.Booking, p *booking.Payment, r booking.Report) (*booking.Booking, error) {
	err := s.expired(b)
	if r.Status == booking.PaymentSuccess {
		err = s.whyUnused(b, p)
		if r.Amount != p.Amount || r.Currency != p.Currency {
			err = fault.New(fault.PaymentConflict, "the payment %q was reported before with another amount", r.ID)
		}
	}
	if err != nil {
		return nil, err
	}
	return b, nil
}

func (s *Show) expired(b *booking.Booking) error {
	if b.Status == booking.Expired || b.Closing {
		return s.checkHeld(b)
	}
	return nil
}

func checkReport(r booking.Report, total int64) error {
	switch {
	case r.ID == "":
		return fault.New(fault.Invalid, "the payment needs an id")
	case r.Status != booking.PaymentPending && r.Status != booking.PaymentSuccess && r.Status != booking.PaymentFailed:
		return fault.New(fault.Invalid, "the payment's status must be pending, success or failed, not %.20q", r.Status)
	case r.Amount < 0, r.Amount > maxAmount:
		return fault.New(fault.Invalid, "the payment's amount must be between 0 and %d", int64(maxAmount))
	case r.Status == booking.PaymentSuccess && r.Amount == 0 && total > 0:
		return fault.New(fault.Invalid, "a successful payment needs its amount")
	case !currency.IsValid(r.Currency):
		return fault.New(fault.Invalid, "%.20q is not a currency code", r.Currency)
	}
	return names.CheckText("the payment's id", r.ID, maxReferenceLength)
}
