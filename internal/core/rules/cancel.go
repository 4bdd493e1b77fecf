package rules

import (
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
)

// Cancel releases a hold, or cancels tickets under the refund policy.
// It changes nothing in a booking that has ended.
func (s *Show) Cancel(before *booking.Booking, c booking.Cancellation) (*booking.Booking, error) {
	b := before.Clone()
	switch {
	case c.Seats != nil && len(c.Seats) == 0:
		return nil, fault.New(fault.Invalid, "seats is empty: name some, or leave it out to cancel the whole booking")
	case !b.Live():
		return before, nil
	case b.Status == booking.Pending && c.Seats != nil:
		return nil, fault.New(fault.NotPaid, "a hold is released whole: to give up some of its seats, change it")
	case b.Status == booking.Pending:
		s.endHold(b, booking.Cancelled, booking.ByBuyer)
		return s.put(before, b), nil
	case c.HoldOnly:
		return nil, s.checkHeld(b)
	}

	quote, err := s.cancelTickets(b, c, s.Cancelled())
	switch {
	case err != nil:
		return nil, err
	case len(quote.Seats) == 0:
		return before, nil
	case c.Refund != nil && *c.Refund != quote.Amount:
		return nil, fault.New(fault.AmountChanged, "the refund is now %s", s.Cinema.FormatMoney(quote.Amount))
	}
	if err := s.lockAllowances(b); err != nil {
		return nil, err
	}
	reason := booking.ByBuyer
	if c.Override != nil {
		reason = booking.ByStaff
	}
	returnPoints(b, quote.Points)
	if s.Cancelled() {
		reason, private.Of(b).Claims = booking.ShowCalledOff, nil
	}
	s.emit(b, booking.EventCancelled, booking.EventDetails{Seats: quote.Seats, Amount: quote.Amount, Reason: reason})
	s.refund(b, quote.Amount, reason)
	return s.put(before, b), nil
}

// Quote says what a cancellation would return now.
func (s *Show) Quote(b *booking.Booking, c booking.Cancellation) (booking.Quote, error) {
	switch b.Status {
	case booking.Confirmed:
		return s.cancelTickets(b.Clone(), c, s.Cancelled())
	case booking.Pending:
		return booking.Quote{Seats: slices.Clone(b.Seats), Currency: b.Currency}, nil
	}
	return booking.Quote{}, s.checkHeld(b)
}

// cancelTickets cancels lines of b, and returns what [money.RefundFor] says is owed for them.
// When the cinema cancels, the whole booking goes.
func (s *Show) cancelTickets(b *booking.Booking, c booking.Cancellation, byCinema bool) (booking.Quote, error) {
	if !byCinema && c.Override != nil && !(*c.Override >= 0 && *c.Override <= 100) {
		return booking.Quote{}, fault.New(fault.Invalid, "the share to give back must be from 0 to 100 percent")
	}
	lines, err := cancelLines(b, c.Seats, byCinema)
	if err == nil && !byCinema && c.Override == nil {
		err = checkNotAdmitted(lines)
	}
	if err != nil {
		return booking.Quote{}, err
	}
	cancellation := money.Cancellation{Show: s.Show, Booking: b, Lines: lines, At: s.now, Override: c.Override, ByCinema: byCinema}
	refund, err := money.RefundFor(cancellation, s.policies.Refunds)
	if err != nil {
		return booking.Quote{}, err
	}
	usePrepaid(b, refund.Prepaid)
	return booking.Quote{Seats: seatsOn(lines), Amount: refund.Amount, Points: refund.Points, Currency: b.Currency}, nil
}

// cancelLines cancels the tickets for some seats, or with nil for all, and returns the lines that were not cancelled before.
// The add-ons and the fee go with the last ticket.
func cancelLines(b *booking.Booking, seats []string, whole bool) (cancelled []booking.Line, err error) {
	for _, seat := range seats {
		if seat == "" || !slices.ContainsFunc(b.Lines, func(l booking.Line) bool { return strings.EqualFold(l.Seat, seat) }) {
			return nil, seatError(fault.UnknownSeat, "this booking has no ticket for ", []string{seat})
		}
	}
	named := func(l *booking.Line) bool {
		return slices.ContainsFunc(seats, func(seat string) bool { return strings.EqualFold(l.Seat, seat) })
	}
	if whole || seats == nil || len(slices.DeleteFunc(liveTickets(b), named)) == 0 {
		b.Status = booking.Cancelled
	}
	for i := range b.Lines {
		if line := &b.Lines[i]; !line.Cancelled && (b.Status == booking.Cancelled || named(line)) {
			line.Cancelled = true
			cancelled = append(cancelled, *line)
		}
	}
	return cancelled, nil
}

func seatsOn(lines []booking.Line) []string {
	seats := []string{}
	for _, line := range money.AppendKind(nil, lines, booking.TicketLine) {
		seats = append(seats, line.Seat)
	}
	return seats
}

func admitted(l booking.Line) bool { return !l.AdmittedAt.IsZero() }

func checkNotAdmitted(lines []booking.Line) error {
	used := slices.DeleteFunc(slices.Clone(lines), func(l booking.Line) bool { return !admitted(l) })
	if len(used) > 0 {
		return seatError(fault.CancellationClosed, "already used at the door: ", seatsOn(used))
	}
	return nil
}

// cancelUnpaid cancels the unused tickets of a booking whose money has all gone back, in refunds and in disputes that are lost.
func (s *Show) cancelUnpaid(b *booking.Booking, lost int64) error {
	paidFor := slices.ContainsFunc(b.Lines, func(l booking.Line) bool { return !l.Cancelled && l.Paid() > 0 })
	if b.Status != booking.Confirmed || !paidFor || b.Kept() > lost || s.Cancelled() {
		return nil
	}
	unused := seatsOn(slices.DeleteFunc(slices.Clone(b.Lines), func(l booking.Line) bool { return l.Cancelled || admitted(l) }))
	if len(unused) == 0 {
		return nil
	}
	if err := s.lockAllowances(b); err != nil {
		return err
	}
	lines, err := cancelLines(b, unused, false)
	if err != nil {
		return err
	}
	_, points := money.Total(lines)
	returnPoints(b, points)
	reason := booking.MadeAtProvider
	if lost > 0 {
		reason = booking.DisputeLost
	}
	s.emit(b, booking.EventCancelled, booking.EventDetails{Seats: unused, Reason: reason})
	return nil
}
