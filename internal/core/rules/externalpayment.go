package rules

import (
	"cmp"
	"strings"

	"github.com/bojanz/currency"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/names"
)

const (
	maxReferenceLength = 255
	// maxAmount keeps every sum and percentage of amounts within 64 bits.
	maxAmount = 1e15
)

// Report takes a caller's word about a payment that it handled itself: success pays, failure cancels, and pending extends
// the holds. Money is recorded whatever the answer is. A caller that has named a booking must pay the whole balance.
func (o *Order) Report(r booking.Report) (err error) {
	r.Currency = cmp.Or(strings.ToUpper(r.Currency), o.Currency)
	if err := checkReport(r, o.amountToPay()); err != nil {
		return err
	}
	p := o.paymentByReference(booking.External, r.ID)
	if p == nil {
		p, err = o.addReported(r)
		if err != nil {
			return err
		}
	} else if p.Status == booking.PaymentSuccess || r.Status == p.Status || r.Status == booking.PaymentPending {
		return o.reportedAgain(p, r)
	}
	if r.Method != "" && !catalog.IsPartner(o.Channel) { // what a partner takes is in none of the cinema's tenders
		p.Method, err = o.tenderToPay(r.Method)
		if err != nil {
			return err
		}
	}
	switch r.Status {
	case booking.PaymentPending:
		if err := o.checkUnpaid(); err != nil {
			return err
		}
		o.extend()
		o.emit(o.lead(), booking.EventPaymentStarted, booking.EventDetails{Payment: p.ID, Amount: p.Amount})
		return nil
	case booking.PaymentFailed:
		o.failPayment(p)
		return CommitThenRefuse(o.expired())
	}
	if err := o.receive(p, r.Amount, r.Currency, o.via == nil); err != nil {
		return err
	}
	return CommitThenRefuse(o.whyUnused(p))
}

func (o *Order) addReported(r booking.Report) (*booking.Payment, error) {
	if owner := o.home.reportedTo(ReportedKey(o.Order, r.ID)); owner != (booking.ID{}) {
		return nil, fault.New(fault.PaymentConflict, "the payment %q belongs to another booking", r.ID)
	}
	if err := o.checkAttempts(); err != nil && r.Status != booking.PaymentSuccess {
		return nil, err
	}
	p := o.addPayment(booking.External)
	p.Reference = r.ID
	return p, nil
}

// reportedAgain answers a report that repeats an earlier one, or that arrives after a later one.
func (o *Order) reportedAgain(p *booking.Payment, r booking.Report) error {
	switch {
	case r.Status != booking.PaymentSuccess:
		return o.expired()
	case r.Amount != p.Amount || r.Currency != p.Currency:
		return fault.New(fault.PaymentConflict, "the payment %q was reported before with another amount", r.ID)
	}
	return o.whyUnused(p)
}

func (o *Order) expired() error {
	if o.Status == booking.Expired || o.Closing {
		return holdExpired(o.ExpiresAt)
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
