package rules

import (
	"cmp"
	"errors"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/pricing"
)

// Exchange swaps tickets of the booking that the caller has named for seats at a show, and returns their new booking.
// The new tickets have today's prices, and keep the types, discounts and points of the old. Staff get all that was paid
// towards them, and a buyer what cancelling would give back.
//
// With nothing to pay, or a tender to pay it in, the exchange is done at once. Otherwise the new seats are
// held and the order has a balance: the old tickets stay valid until that is paid.
func (o *Order) Exchange(to *Show, swap booking.Swap, who Holder, staff catalog.ID) (*booking.Booking, error) {
	old := o.via
	swap.Seats, swap.Tickets = swap.Named(), nil
	if err := o.checkExchange(old, to, swap); err != nil {
		return nil, err
	}
	if err := cmp.Or(o.lockAllowances(), o.beginChange(who)); err != nil {
		return nil, err
	}
	b, err := o.replacement(old, to, swap, who)
	if err != nil {
		return nil, err
	}
	balance := b.Total - b.Credit
	waits := balance > 0 && swap.Method == ""
	isKept := func(seat string) bool {
		return to.ID == old.Show && slices.Contains(old.Seats, seat) && slices.Contains(b.Seats, seat)
	}
	if waits && slices.ContainsFunc(b.Seats, isKept) {
		// A seat cannot be held for the new booking while the old one has it, so it stays where it is.
		swap.Seats, swap.To = slices.DeleteFunc(seatsOn(givenLines(old, b)), isKept), slices.DeleteFunc(slices.Clone(b.Seats), isKept)
		if len(swap.To) == 0 {
			return nil, fault.New(fault.Invalid, "these are the seats that the booking has")
		}
		return o.Exchange(to, swap, who, staff)
	}
	if swap.Balance != nil && *swap.Balance != balance {
		return nil, fault.New(fault.AmountChanged, "the difference is now %s", o.Venue().FormatMoney(balance))
	}
	o.Bookings, o.made = append(o.Bookings, b), append(o.made, b.ID)
	o.store()
	o.setDeadline(o.ExpiresAt)
	o.emit(b, booking.EventHeld, booking.EventDetails{Seats: b.Seats})
	if waits {
		return b, nil
	}
	return b, o.Collect(balance, max(0, balance), Till{swap.Method, staff})
}

func (o *Order) checkExchange(b *booking.Booking, to *Show, swap booking.Swap) error {
	from := o.ShowOf(b)
	switch {
	case b.Status == booking.Pending:
		return fault.New(fault.NotPaid, "this booking is not paid for, so it has no tickets to exchange")
	case b.Status != booking.Confirmed:
		return from.checkHeld(b)
	case from.Cancelled():
		return errShowCancelled
	case b.Hire:
		return errHireIsWhole
	case o.Test:
		return fault.New(fault.Invalid, "test tickets cannot be exchanged, since no money was paid for them")
	case to.Cinema.ID != o.Cinema:
		return fault.New(fault.Invalid, "tickets can only be exchanged within their cinema")
	case to.Unreserved() && swap.To != nil:
		return fault.New(fault.Invalid, "the new show has unreserved seating, so there are no seats to name: leave them out")
	case to.Unreserved() && to.ID == b.Show:
		return fault.New(fault.Invalid, "this show has unreserved seating, so its tickets can only be exchanged for another show")
	case disputed(o.Order):
		return fault.New(fault.CancellationClosed, "the buyer's bank is disputing this payment, so its tickets cannot be exchanged")
	case !swap.Late && to != from && !from.now.Before(from.Start):
		return fault.New(fault.CancellationClosed, "the show has begun, so only a manager can exchange its tickets for another")
	}
	return nil
}

func disputed(o *booking.Order) bool {
	return slices.ContainsFunc(o.Payments, func(p booking.Payment) bool { return p.Bought() && p.Disputed > 0 })
}

// replacement is a hold, not yet in the order, for seats in place of some of old's tickets.
// If those are its last, it has old's other lines too.
func (o *Order) replacement(old *booking.Booking, to *Show, swap booking.Swap, who Holder) (*booking.Booking, error) {
	trial := old.Clone()
	lines, err := cancelLines(trial, swap.Seats, false)
	count := len(seatsOn(lines))
	splitSofa := o.ShowOf(old).checkSofasGivenUp(trial, lines, "%s are one sofa, which is exchanged only whole")
	if err := cmp.Or(err, checkNotAdmitted(lines), splitSofa); err != nil {
		return nil, err
	}
	if err := checkWholeFamilies(trial, lines); err != nil && !who.Staff {
		return nil, err
	}
	if count == 0 {
		return nil, fault.New(fault.Invalid, "name a ticket to exchange that has not been cancelled or exchanged already")
	}
	if swap.To != nil && count != len(swap.To) {
		return nil, fault.New(fault.Invalid, "pick as many new seats as there are tickets to exchange, which is %d", count)
	}
	c := money.Cancellation{Order: o.Order, Cinema: o.Venue(), Lines: lines, Booking: old, Show: o.ShowOf(old).Show, At: o.home.now}
	if who.Staff {
		c.Override = new(catalog.Percent(100))
	} else if err := checkGroupsKept(trial); err != nil {
		return nil, err
	}
	credit, err := money.ExchangeCredit(c, o.home.policies.Refunds)
	if err != nil {
		return nil, err
	}
	who = who.continuing(old)
	who.Buyer, who.anyChannel = old.Buyer, who.Staff
	// The seats of an exchange that this one takes the place of count as free.
	for _, dropped := range o.dropped {
		if dropped.Show == to.ID {
			held := &booking.Booking{ID: dropped.ID, Status: booking.Pending, Seats: to.seatsOwnedBy(dropped)}
			to.vacate(held)
			defer to.occupy(held)
		}
	}
	seats, tickets, err := to.ticketsInPlaceOf(o.ShowOf(old), old, lines[:count], swap.To, who)
	if err != nil {
		return nil, err
	}
	terms, err := o.discountTerms(old, to)
	if err != nil {
		return nil, err
	}
	b := to.newHold(to.nextID(), who, 0)
	b.Contact, b.Business, b.Replaces, b.Credit = old.Contact, old.Business, old.ID, credit.Amount
	fitted := money.ExchangeCompulsory(lines, count, to.Show, to.now)
	b.Lines = money.ExchangeLines(tickets, fitted, terms, credit.Points, to.Show, to.now)
	to.nameTickets(b, seats)
	own := private.Of(b)
	own.GivenPoints, own.GivenPrepaid, own.Group = credit.Points, credit.Prepaid, private.Of(old).Group
	for i, line := range trial.Lines {
		if line.Cancelled && !old.Lines[i].Cancelled {
			own.Given = append(own.Given, i)
		}
	}
	Tally(b)
	return b, to.useMemberships(b, lines)
}

// seatsOwnedBy is those of a booking's seats that the show still has as its.
func (s *Show) seatsOwnedBy(b *booking.Booking) []string {
	seats := private.Of(b).Places
	if seats == nil {
		seats = b.Seats
	}
	return slices.DeleteFunc(slices.Clone(seats), func(seat string) bool {
		i, found := s.Plan.Find(seat)
		return !found || s.owner[i] != b.ID.Number
	})
}

// ticketsInPlaceOf prices seats, or with nil the best, with the ticket types of some of old's lines, whose seats count as free.
func (s *Show) ticketsInPlaceOf(
	from *Show, old *booking.Booking, given []*booking.Line, ids []string, who Holder,
) (seats []int, tickets []booking.Line, err error) {
	r := &booking.Request{Seats: ids}
	if ids == nil {
		r.Count = len(given)
	}
	if ids == nil && (s.Unreserved() || from.Unreserved()) {
		r.Wheelchairs = countWheelchairs(seatsOn(given), from.Show)
	}
	if s.ID == old.Show {
		freed := &booking.Booking{ID: old.ID, Status: old.Status, Seats: seatsOn(given)}
		s.vacate(freed)
		defer s.occupy(freed)
	}
	// The counter picks from its own seats, but tickets that stay a partner's use the partner's quota.
	channel := who.Source.Channel(who.Staff, who.Program)
	seller := channel
	if who.anyChannel {
		seller = catalog.CounterChannel
	}
	seats, err = s.pickOpenTo(seller, 0, ids == nil, func() ([]int, error) { return s.pickFree(r, who, 0) })
	if err == nil && (s.ID != old.Show || channel != old.Channel) {
		err = s.checkQuota(channel, 0, len(seats))
	}
	if err == nil && s.Unreserved() {
		seats, err = s.placesLike(seatsOn(given), from.Show, who)
	}
	if err == nil {
		err = s.checkHoldLimits(who, len(seats), 0, nil)
	}
	if err != nil {
		return nil, nil, err
	}
	types := map[string]string{}
	for n, i := range seats {
		if _, offered := findTicketType(s.offeredTypes(who), given[n].Name); offered {
			types[s.Plan.Seats()[i].ID] = given[n].Name
		}
	}
	tickets, err = s.appendTickets(nil, nil, seats, types, who, s.now)
	return seats, tickets, err
}

// discountTerms goes by the coupon of the booking that the tickets first came from.
func (o *Order) discountTerms(b *booking.Booking, to *Show) (money.DiscountTerms, error) {
	for b.Coupon == "" && o.Booking(b.Replaces) != nil {
		b = o.Booking(b.Replaces)
	}
	coupon, err := to.couponOf(b)
	switch {
	case errors.Is(err, errWanted):
		return 0, err
	case coupon == nil, coupon.Cap > 0, coupon.Buy > 0:
		return money.SameShareAtMost, nil
	case coupon.Percent == 0:
		return money.SameAmount, nil
	}
	trial := pricing.Order{Show: to.Show, At: b.CreatedAt, Tickets: []int64{0}, Coupon: &coupon.Coupon, Buyer: b.Buyer, Channel: b.Channel}
	if _, err := to.policies.Discounts.Discount(trial); err != nil {
		return money.SameShareAtMost, nil //nolint:nilerr // the coupon is not good for the new show
	}
	return money.SameShare, nil
}

func givenLines(old, replacement *booking.Booking) (lines []*booking.Line) {
	for _, i := range private.Of(replacement).Given {
		lines = append(lines, &old.Lines[i])
	}
	return lines
}

// recheckExchange ends one whose old tickets were used, or whose money has gone back, while it waited to be paid for.
func (o *Order) recheckExchange() error {
	for _, b := range holdsOf(o.Order) {
		old := o.Booking(b.Replaces)
		if old == nil {
			continue
		}
		gone := func(l *booking.Line) bool { return l.Cancelled || admitted(*l) }
		given := givenLines(old, b)
		refunded := min(o.Kept(), money.KeptOf(given)) < b.Credit
		if slices.ContainsFunc(given, gone) || disputed(o.Order) || refunded || o.ShowOf(old).Cancelled() {
			o.end(booking.Cancelled, booking.AlreadyCancelled)
			return fault.New(fault.BookingCancelled, "the old tickets can no longer be given back, so the exchange is off")
		}
	}
	return nil
}

// completeExchange cancels the tickets that b replaces, and carries their worth over to it. The payments
// stay as they are, so what b does not use up goes back the way that it came, as does any later refund.
// It returns the old lines that no credit note could take back.
func (o *Order) completeExchange(b *booking.Booking, staff catalog.ID) (uninvoiced []soldLine) {
	old, own := o.Booking(b.Replaces), private.Of(b)
	lines, _ := cancelLines(old, seatsOn(givenLines(old, b)), false) // they are its own seats
	if old.Status == booking.Cancelled {
		old.ExchangedFor = b.ID
	}
	carryCollected(b, lines)
	o.usePrepaid(own.GivenPrepaid)
	if account := returnPoints(old, own.GivenPoints); account != "" && b.Points > 0 { // an erased buyer has no claims
		addClaim(b, private.Claim{Key: account, Amount: b.Points})
	}
	countUses(b)
	own.Given, own.GivenPoints, own.GivenPrepaid = nil, 0, 0
	from, to := o.ShowOf(old), o.ShowOf(b)
	b.RefundTiers = money.ExchangeTiers(old.RefundTiers, to.Start.Sub(from.Start))

	carried := money.Carried(b)
	o.emit(old, booking.EventCancelled, booking.EventDetails{Seats: seatsOn(lines), Amount: b.Credit - carried, Reason: booking.Exchanged})
	before := o.appendSold(nil)
	parts := money.Carry(lines, money.Pointers(b.Lines), b.Credit, carried)
	uninvoiced = o.correct(before, booking.Exchanged)
	if p := o.Purchase(); carried > 0 {
		o.emit(old, booking.EventCarried, booking.EventDetails{Payment: p.ID, Amount: -carried})
		event := o.emit(b, booking.EventCarried, booking.EventDetails{Payment: p.ID, Amount: carried})
		o.record(event, p, 0, Till{booking.Exchange, staff}, parts)
	}
	b.Status = booking.Confirmed // so that its lines count as sold, should a refund be paid at once
	o.refund(old, b.Credit-carried, booking.CheaperSeats)
	return uninvoiced
}
