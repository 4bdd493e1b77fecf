package rules

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Collect takes an amount that staff are about to be paid, which may be part of the balance that they were shown.
// Unlike a payment that is reported afterwards, a refusal records nothing, since the money is still the buyer's.
func (o *Order) Collect(amount, balance int64, till Till) (err error) {
	if err := o.checkPayable(&balance); err != nil {
		return err
	}
	if balance == 0 {
		o.confirm(nil, Till{Staff: till.Staff})
		return nil
	}
	if amount <= 0 || amount > balance {
		return fault.New(fault.WrongAmount, "take more than nothing, and no more than the %s that is due", o.Venue().FormatMoney(balance))
	}
	till.Method, err = o.tenderToPay(till.Method)
	if err != nil {
		return err
	}
	if err := o.checkAttempts(); err != nil && amount < balance {
		return err
	}
	p := o.addPayment("")
	p.Amount = amount
	setTender(p, till.Method)
	o.take(p, till)
	return nil
}

// tender returns the cinema's spelling of one of its tenders.
func (o *Order) tender(name string) (string, error) {
	tenders := o.Venue().Tenders.OrDefault()
	i := slices.IndexFunc(tenders, func(t string) bool { return names.Key(t) == names.Key(name) })
	if i < 0 {
		return "", fault.New(fault.Invalid, "say how it is paid: this cinema's tenders are %s, and not %.40q", strings.Join(tenders, ", "), name)
	}
	if key := names.Key(name); key == booking.Cash || key == booking.Card || key == booking.Invoice {
		return key, nil
	}
	return tenders[i], nil
}

// tenderToPay is tender for a new payment. An invoice brings no money, so refusing one loses none.
func (o *Order) tenderToPay(name string) (string, error) {
	tender, err := o.tender(name)
	if tender == booking.Invoice && o.Name == "" {
		return "", fault.New(fault.Invalid, "an order on invoice needs the name of whoever is to pay it")
	}
	return tender, err
}

// setTender leaves a payment that a caller has reported an external one, since its reference belongs to those.
func setTender(p *booking.Payment, tender string) {
	p.Provider, p.Method = booking.External, tender
	if p.Reference == "" && (tender == booking.Cash || tender == booking.Card) {
		p.Provider, p.Method = tender, ""
	}
}

// CorrectTender moves a payment to another tender, by two new entries in the ledger. For a payment
// on invoice, that is how it gets paid. Any other was rung up wrongly, and stays with whoever took it.
func (o *Order) CorrectTender(id booking.EntryID, till Till) (err error) {
	p := o.Payment(id)
	switch {
	case p == nil || p.Status != booking.PaymentSuccess:
		return fault.New(fault.NotFound, "this order has no payment %s", id)
	case p.Provider == booking.Imported:
		return fault.New(fault.Invalid, "an earlier system took this payment, so it is in no tender here")
	case p.AtProvider() || p.Provider == booking.Gift:
		return fault.New(fault.Invalid, "Usher took this payment itself, so its tender cannot be wrong")
	}
	if till.Method != booking.External {
		till.Method, err = o.tender(till.Method)
		if err != nil {
			return err
		}
	}
	was, amount := Till{p.Tender(), catalog.ID(private.Of(p).Staff)}, p.Amount
	for _, r := range o.Refunds {
		if r.Payment == p.ID && r.Method == booking.Invoice { // it was taken off the invoice, and never came
			amount -= r.Amount
		}
	}
	switch {
	case was.Method == till.Method:
		return nil
	case till.Method == booking.Invoice && (o.Name == "" || o.Refundable(p) != p.Amount):
		return fault.New(fault.Invalid, "only a payment with no refund, in an order that has a name, can be put on invoice")
	case was.Method == booking.Invoice:
		private.Of(p).Staff = int64(till.Staff)
	default:
		till.Staff = cmp.Or(was.Staff, till.Staff)
		was.Staff = till.Staff
	}
	setTender(p, till.Method)
	event := *o.emit(o.lead(), booking.EventPaymentCorrected, booking.EventDetails{Payment: p.ID, Amount: amount})
	o.record(&event, p, -amount, was, nil)
	o.record(&event, p, amount, till, nil)
	return nil
}

// HandOver marks the add-ons that are paid for as collected, or as not. They are the order's
// own, and those of the booking that the caller has named or, if it named none, of all.
func (o *Order) HandOver(collected bool) error {
	lines := money.SoldLines(o.Order)
	if o.via != nil {
		lines = money.SoldLines(&booking.Order{Bookings: []*booking.Booking{o.via}, Lines: o.Lines})
	}
	lines = slices.DeleteFunc(lines, func(l *booking.Line) bool { return l.Kind != booking.AddOnLine || l.Cancelled })
	if len(lines) == 0 {
		return fault.New(fault.NotPaid, "nothing that is paid for is waiting to be collected")
	}
	changed := false
	for _, line := range lines {
		switch {
		case line.CollectedAt.IsZero() != collected:
			continue
		case collected:
			line.CollectedAt = o.home.now
		default:
			line.CollectedAt = time.Time{}
		}
		changed = true
	}
	switch {
	case changed:
		o.emit(o.lead(), EventNoted, booking.EventDetails{})
	case collected: // a retry is answered by its key, so this is somebody else asking
		return fault.New(fault.AlreadyCollected, "this was collected already, at %s",
			i18n.Time(lines[len(lines)-1].CollectedAt, "15:04 on 2 Jan"))
	}
	return nil
}

// Resend has the order's mail sent again, or only the tickets of the booking that the caller has named.
// It first corrects the contact by what the request gives.
func (o *Order) Resend(r *booking.Request) error {
	status := o.Status
	if o.via != nil {
		status = o.via.Status
	}
	if status != booking.Confirmed {
		return noTickets(status)
	}
	contact, hadAccount := o.Contact, o.Account() != ""
	if err := o.home.setContact(&contact, r); err != nil {
		return err
	}
	o.setContact(contact, o.Business)
	if o.Email == "" && o.Phone == "" || hadAccount && o.Account() == "" {
		return fault.New(fault.Invalid, "give an email address or a phone number to send the tickets to")
	}
	if o.via == nil && !o.Lone() {
		o.emit(nil, booking.EventOrderResent, booking.EventDetails{})
		return nil
	}
	b := cmp.Or(o.via, o.lead())
	o.emit(b, booking.EventResent, booking.EventDetails{Seats: b.Seats})
	return nil
}

func noTickets(status booking.Status) error {
	switch status {
	case booking.Pending:
		return fault.New(fault.NotPaid, "the booking is pending, so it has no tickets")
	case booking.Expired:
		return fault.New(fault.NotPaid, "the booking is expired, so it has no tickets")
	}
	return fault.New(fault.NotPaid, "the booking is cancelled, so it has no tickets")
}
