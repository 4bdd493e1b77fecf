package rules

import (
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
)

// Swap gives tickets back for as many others, in one step.
type Swap struct {
	// Seats are the tickets to give back, and nil stands for all.
	Seats []string
	// Show has the new seats, To. It is the same show, or another at its cinema.
	Show catalog.ID
	To   []string
	// Balance is what the buyer was told to pay or, if negative, would get back.
	Balance int64
	// Method is [booking.Cash] or [booking.Card], for paying it.
	Method string
	// Late allows it although the show has begun.
	Late bool
}

// PricedExchange is an exchange that is priced, with the old tickets' seats free and no money moved yet.
type PricedExchange struct {
	from, to *Show
	old      *booking.Booking
	given    []string
	// New is the booking that is to be, and Credit what was paid for the tickets that it replaces.
	New    *booking.Booking
	Credit int64
}

// Balance is what the buyer pays or, if negative, gets back.
func (x *PricedExchange) Balance() int64 { return x.New.Total - x.Credit }

// Exchange begins to swap tickets of a booking for seats at a show, which may be s itself. The new tickets have today's
// prices, and keep the types, discounts and points of the old. The decision must go on to [PricedExchange.Complete], or fail.
func (s *Show) Exchange(before *booking.Booking, to *Show, swap Swap) (*PricedExchange, error) {
	if err := s.checkExchange(before, to, swap); err != nil {
		return nil, err
	}
	old := before.Clone()
	lines, err := cancelLines(old, swap.Seats, false)
	if err != nil {
		return nil, err
	}
	x := &PricedExchange{from: s, to: to, old: old, given: seatsOn(lines)}
	if len(x.given) == 0 || len(x.given) != len(swap.To) {
		return nil, fault.New(fault.Invalid, "pick as many new seats as there are tickets to exchange, which is %d", len(x.given))
	}
	if err := checkNotAdmitted(lines); err != nil {
		return nil, err
	}
	if err := s.lockAllowances(old); err != nil {
		return nil, err
	}
	credit := money.ExchangeCredit(old, lines)
	x.Credit = credit.Amount
	usePrepaid(old, credit.Prepaid)
	account := returnPoints(old, credit.Points)
	s.put(before, old)

	if x.New, err = to.replacement(old, lines, swap.To); err != nil {
		return nil, err
	}
	if x.New.Points > 0 && account != "" { // an erased buyer has no claims
		addClaim(x.New, private.Claim{Key: account, Amount: x.New.Points})
	}
	return x, nil
}

func (s *Show) checkExchange(b *booking.Booking, to *Show, swap Swap) error {
	switch p := b.Purchase(); {
	case b.Status == booking.Pending:
		return fault.New(fault.NotPaid, "this booking is not paid for, so it has no tickets to exchange")
	case b.Status != booking.Confirmed:
		return s.checkHeld(b)
	case s.Cancelled():
		return errShowCancelled
	case b.Test:
		return fault.New(fault.Invalid, "test tickets cannot be exchanged, since no money was paid for them")
	case to.Cinema.ID != s.Cinema.ID:
		return fault.New(fault.Invalid, "tickets can only be exchanged within their cinema")
	case p != nil && p.Disputed > 0:
		return fault.New(fault.CancellationClosed, "the buyer's bank is disputing this payment, so its tickets cannot be exchanged")
	case !swap.Late && to != s && !s.now.Before(s.Start):
		return fault.New(fault.CancellationClosed, "the show has begun, so only a manager can exchange its tickets for another")
	}
	return nil
}

// replacement is a hold, not yet put, that has seats in place of the tickets among lines, and the other lines as they were.
func (s *Show) replacement(old *booking.Booking, lines []booking.Line, ids []string) (*booking.Booking, error) {
	staff := Holder{Buyer: old.Buyer, Staff: true}
	seats, err := s.pick(&booking.Request{Seats: ids}, staff, 0)
	if err != nil {
		return nil, err
	}
	// A booking's tickets come before its other lines.
	types := map[string]string{}
	for n, i := range seats {
		if slices.ContainsFunc(StaffTicketTypes(s.Cinema), func(t catalog.TicketType) bool { return t.Name == lines[n].Name }) {
			types[s.Plan.Seats()[i].ID] = lines[n].Name
		}
	}
	b := s.newHold(s.nextID(), staff, s.Cinema.Hold)
	b.Contact = old.Contact
	tickets, err := s.appendTickets(nil, nil, seats, types, staff)
	if err != nil {
		return nil, err
	}
	b.Lines = money.ExchangeLines(tickets, lines)
	Tally(b)
	return b, nil
}

// Complete carries the old tickets' money over to the new booking, and confirms that. The difference is taken at the till, or owed back.
func (x *PricedExchange) Complete(balance int64, till Till) (*booking.Booking, error) {
	if balance != x.Balance() {
		return nil, fault.New(fault.AmountChanged, "the difference is now %s", x.to.Cinema.FormatMoney(x.Balance()))
	}
	from, to, old, b := x.from, x.to, x.old.Clone(), x.New
	carried, back := min(x.Credit, b.Total), max(0, -balance)
	noMoney := Till{booking.Exchange, till.Staff}
	from.emit(old, booking.EventCancelled, booking.EventDetails{Seats: x.given, Amount: back, Reason: booking.Exchanged})
	for _, source := range money.RefundSources(old, carried) {
		r := from.addRefund(old, old.Payment(source.Payment), source.Amount, booking.Exchanged)
		r.Status, r.ByHand, r.Reference = booking.RefundPaid, false, b.ID.String()
		event := from.emit(old, booking.EventCarried, booking.EventDetails{Payment: r.Payment, Refund: r.ID, Amount: -r.Amount})
		event.Moved, event.Till = -r.Amount, noMoney
	}
	from.refund(old, back, booking.CheaperSeats)
	from.put(x.old, old)

	to.emit(b, booking.EventHeld, booking.EventDetails{Seats: b.Seats})
	if carried > 0 {
		p := to.addPayment(b, booking.Exchange)
		p.Status, p.Amount, p.Reference = booking.PaymentSuccess, carried, old.Refunds[len(x.old.Refunds)].ID.String()
		event := to.emit(b, booking.EventCarried, booking.EventDetails{Payment: p.ID, Amount: carried})
		event.Moved, event.Till = carried, noMoney
	}
	if err := to.confirmAtTill(b, b.Total-carried, till); err != nil {
		return nil, err
	}
	b.RefundTiers = money.ExchangeTiers(old.RefundTiers, to.Start.Sub(from.Start))
	return to.put(nil, b), nil
}
