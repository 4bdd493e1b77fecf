package rules

import (
	"cmp"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// Cancel releases a hold, or cancels tickets under the refund policy.
// It changes nothing in a booking that has ended.
func (s *Show) Cancel(before *booking.Booking, c booking.Cancellation) (*booking.Booking, error) {
	c.Seats = c.Named()
	switch {
	case c.Seats != nil && len(c.Seats) == 0:
		return nil, fault.New(fault.Invalid, "seats is empty: name some, or leave it out to cancel the whole booking")
	case !before.Live():
		return before, nil
	case before.Status == booking.Pending && c.Seats != nil:
		return nil, fault.New(fault.NotPaid, "a hold is released whole: to give up some of its seats, change it")
	case before.Status == booking.Confirmed && c.HoldOnly:
		return nil, errAlreadyPaid
	}
	return s.ApplyTo(before, func(o *Order, b *booking.Booking) error {
		if b.Status != booking.Confirmed {
			o.releaseHold(b)
			return nil
		}
		quote, err := o.cancelTickets(b, c.Seats, c.Override)
		if err != nil || len(quote.Seats) == 0 {
			return err
		}
		return o.checkQuoted(c.Refund, quote)
	})
}

// releaseHold leaves the rest of a basket standing.
func (o *Order) releaseHold(b *booking.Booking) {
	switch {
	case b.Status != booking.Pending:
	case o.WasConfirmed() || len(o.Bookings)+len(o.Lines) == 1:
		o.end(booking.Cancelled, booking.ByBuyer)
	default:
		o.dropHold(b)
		o.changed()
	}
}

func (o *Order) checkQuoted(quoted *int64, quote booking.Quote) error {
	if quoted != nil && *quoted != quote.Amount {
		return fault.New(fault.AmountChanged, "the refund is now %s", o.Venue().FormatMoney(quote.Amount))
	}
	return nil
}

// Quote says what a cancellation would return now. It is for a decision whose changes are undone.
func (s *Show) Quote(b *booking.Booking, c booking.Cancellation) (booking.Quote, error) {
	switch b.Status {
	case booking.Confirmed:
		o, err := s.OrderOf(b)
		if err != nil {
			return booking.Quote{}, err
		}
		return o.cancelTickets(o.via, c.Named(), c.Override)
	case booking.Pending:
		return booking.Quote{Seats: slices.Clone(b.Seats), Currency: b.Currency}, nil
	}
	return booking.Quote{}, s.checkHeld(b)
}

// cancelTickets cancels a booking's tickets for some seats, or with nil for all. At a cancelled show the whole booking goes.
func (o *Order) cancelTickets(b *booking.Booking, seats []string, override *catalog.Percent) (booking.Quote, error) {
	c := money.Cancellation{Override: override, ByCinema: o.ShowOf(b).Cancelled()}
	reason, err := reasonFor(c)
	if err != nil {
		return booking.Quote{}, err
	}
	return o.cancelBooking(b, seats, c, reason)
}

func reasonFor(c money.Cancellation) (booking.Reason, error) {
	switch {
	case c.ByCinema:
		return booking.ShowCalledOff, nil
	case c.Override == nil:
		return booking.ByBuyer, nil
	case *c.Override >= 0 && *c.Override <= 100:
		return booking.ByStaff, nil
	}
	return "", fault.New(fault.Invalid, "the share to give back must be from 0 to 100 percent")
}

// cancelBooking cancels lines of b, and makes due what [money.RefundFor] says is owed for them.
// The order's own add-ons go with its last tickets, unless they were collected.
func (o *Order) cancelBooking(b *booking.Booking, seats []string, c money.Cancellation, reason booking.Reason) (booking.Quote, error) {
	if err := o.lockAllowances(); err != nil {
		return booking.Quote{}, err
	}
	quote, changing := booking.Quote{Currency: o.Currency}, o.Unpaid()
	lines, err := cancelLines(b, seats, c.ByCinema)
	if err == nil && !c.ByCinema && c.Override == nil {
		err = cmp.Or(checkNotAdmitted(lines), checkWholeFamilies(b, lines), checkGroupsKept(b))
	}
	if err == nil && b.Hire && b.Status != booking.Cancelled {
		err = errHireIsWhole
	}
	if err == nil {
		err = o.ShowOf(b).checkSofasGivenUp(b, lines, "%s are one sofa, which is cancelled only whole")
	}
	quote.Seats = seatsOn(lines)
	if err != nil || len(lines) == 0 {
		return quote, err
	}
	if changing {
		o.end(booking.Cancelled, reason)
	}
	o.memos.AddVoid(o.Order, lines, reason)
	if c.ByCinema {
		lines = money.Pointers(b.Lines) // what was kept of earlier cancellations goes back too
	}
	if !slices.ContainsFunc(o.Bookings, isConfirmed) {
		lines = append(lines, o.cancelOwn(reason, func(l *booking.Line) bool { return l.Kind == booking.AddOnLine && !used(l) })...)
	}
	c.Lines, c.Booking, c.Show = lines, b, o.ShowOf(b).Show
	refund, err := o.owe(c)
	if err != nil {
		return quote, err
	}
	quote.Amount, quote.Points = refund.Amount, refund.Points
	returnPoints(b, refund.Points)
	if c.ByCinema {
		private.Of(b).Claims = nil
	}
	o.emit(b, booking.EventCancelled, booking.EventDetails{Seats: quote.Seats, Amount: quote.Amount, Reason: reason})
	o.refund(b, quote.Amount, reason)
	return quote, nil
}

// owe works out a cancellation's refund, and notes it on the lines.
func (o *Order) owe(c money.Cancellation) (money.Refund, error) {
	c.Order, c.Cinema, c.At = o.Order, o.Venue(), o.home.now
	refund, err := money.RefundFor(c, o.home.policies.Refunds)
	o.usePrepaid(refund.Prepaid)
	money.Owe(c.Lines, refund)
	return refund, err
}

// cancelLines cancels the tickets for some seats, or with nil for all, and returns the lines that were not cancelled before.
// A compulsory add-on goes with each ticket, and the other add-ons and the fee with the last.
func cancelLines(b *booking.Booking, seats []string, whole bool) (cancelled []*booking.Line, err error) {
	seats, err = ticketsNamed(b, seats)
	if err != nil {
		return nil, err
	}
	named := func(l *booking.Line) bool { return slices.Contains(seats, l.Seat) }
	left := len(slices.DeleteFunc(liveTickets(b), named))
	if whole || seats == nil || left == 0 {
		b.Status = booking.Cancelled
	}
	spare := spareCompulsory(b, left)
	for i := range b.Lines {
		if line := &b.Lines[i]; !line.Cancelled && (b.Status == booking.Cancelled || named(line) || spare[i]) {
			line.Cancelled = true
			cancelled = append(cancelled, line)
		}
	}
	countUses(b)
	return cancelled, nil
}

func seatsOn(lines []*booking.Line) []string {
	seats := []string{}
	for _, line := range lines {
		if line.Kind == booking.TicketLine {
			seats = append(seats, line.Seat)
		}
	}
	return seats
}

func admitted(l booking.Line) bool { return !l.AdmittedAt.IsZero() }

// used is true of a ticket that was let in, and of an add-on that was collected.
func used(l *booking.Line) bool { return admitted(*l) || !l.CollectedAt.IsZero() }

func checkNotAdmitted(lines []*booking.Line) error {

	switch seats := seatsOn(slices.DeleteFunc(slices.Clone(lines), func(l *booking.Line) bool { return !used(l) })); {
	case len(seats) == 0:
		return nil
	case catalog.IsTicketID(seats[0]):
		refusal := fault.New(fault.CancellationClosed, "already used at the door: %s", i18n.Plural(len(seats), "%d ticket", "%d tickets", len(seats)))
		refusal.Seats = seats
		return refusal
	default:
		return seatError(fault.CancellationClosed, "already used at the door: %s", seats)
	}
}

// cancelUnpaid cancels what is unused of an order whose money has all gone back, in refunds and in disputes that are lost.
func (o *Order) cancelUnpaid() error {
	var lost int64
	for p := range o.Purchases {
		lost += private.Of(p).Lost
	}
	paidFor := slices.ContainsFunc(money.SoldLines(o.Order), func(l *booking.Line) bool { return !l.Cancelled && l.Paid() > 0 })
	if !paidFor || o.Kept() > lost {
		return nil
	}
	if err := o.lockAllowances(); err != nil {
		return err
	}
	if o.Unpaid() {
		o.end(booking.Cancelled, booking.AlreadyCancelled)
	}
	reason := booking.MadeAtProvider
	if lost > 0 {
		reason = booking.DisputeLost
	}
	for _, b := range o.Bookings {
		unused := seatsOn(slices.DeleteFunc(liveTickets(b), used))
		if !isConfirmed(b) || len(unused) == 0 || o.ShowOf(b).Cancelled() {
			continue
		}
		lines, _ := cancelLines(b, unused, false) // they are its own seats
		for _, line := range lines {
			returnPoints(b, line.Points)
		}
		o.memos.AddVoid(o.Order, lines, reason)
		o.emit(b, booking.EventCancelled, booking.EventDetails{Seats: unused, Reason: reason})
	}
	if lines := o.cancelOwn(reason, func(l *booking.Line) bool { return !used(l) }); lines != nil {
		o.emit(nil, booking.EventOrderCancelled, booking.EventDetails{Reason: reason, Lines: o.indexesOf(lines)})
	}
	return nil
}
