package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/pricing"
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
		return nil, s.stillHeld(b)
	}

	quote, err := s.strike(b, c.Seats)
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
	if i := slices.IndexFunc(b.Claims, isPoints); i >= 0 {
		b.Claims[i].Amount -= quote.Points
	}
	if !s.CancelledAt.IsZero() {
		reason, b.Claims = booking.ShowCalledOff, nil
	}
	s.emit(b, booking.EventCancelled, booking.EventDetails{Seats: quote.Seats, Amount: quote.Amount, Reason: reason})
	s.owe(b, b.Purchase(), quote.Amount, reason)
	return s.put(before, b), nil
}

// Quote says what cancelling some seats of a booking, or all of them, would return now.
func (s *Show) Quote(b *booking.Booking, seats []string) (booking.Quote, error) {
	switch b.Status {
	case booking.Confirmed:
		return s.strike(b.Clone(), seats)
	case booking.Pending:
		return booking.Quote{Seats: slices.Clone(b.Seats), Currency: b.Currency}, nil
	}
	return booking.Quote{}, s.stillHeld(b)
}

// strike cancels lines of b and works out the refund. The add-ons and the fee go with the last
// ticket. At a cancelled show the whole booking goes, and all that is left of its payment comes back.
func (s *Show) strike(b *booking.Booking, seats []string) (booking.Quote, error) {
	lines, err := linesFor(b, seats)
	if err != nil {
		return booking.Quote{}, err
	}
	calledOff := !s.CancelledAt.IsZero()
	if calledOff || seats == nil || len(lines) == len(b.Seats) {
		b.Status, lines = booking.Cancelled, nil
		for i := range b.Lines {
			if !b.Lines[i].Cancelled {
				lines = append(lines, &b.Lines[i])
			}
		}
	}
	quote := booking.Quote{Seats: []string{}, Currency: b.Currency}
	for _, line := range lines {
		if line.Cancelled = true; line.Kind == booking.TicketLine {
			quote.Seats = append(quote.Seats, line.Seat)
		}
		money, moneyErr := s.refundOf(b, line.Paid())
		points, pointsErr := s.refundOf(b, line.Points)
		if err := cmp.Or(moneyErr, pointsErr); err != nil {
			return booking.Quote{}, err
		}
		quote.Amount, quote.Points = quote.Amount+money, quote.Points+points
	}
	if p := b.Purchase(); p != nil && (calledOff || b.Refundable(p) < quote.Amount) {
		quote.Amount = max(0, b.Refundable(p))
	}
	return quote, nil
}

func (s *Show) refundOf(b *booking.Booking, paid int64) (int64, error) {
	if !s.CancelledAt.IsZero() {
		return paid, nil
	}
	refund, err := s.policies.Refunds.Refund(pricing.Cancellation{Show: s.Show, Tiers: b.RefundTiers, At: s.now, Paid: paid})
	return min(max(refund, 0), paid), err
}

// linesFor returns, in the booking's order, the tickets among seats that are not cancelled yet.
func linesFor(b *booking.Booking, seats []string) (lines []*booking.Line, err error) {
	for _, seat := range seats {
		if seat == "" || !slices.ContainsFunc(b.Lines, func(l booking.Line) bool { return strings.EqualFold(l.Seat, seat) }) {
			return nil, seatError(fault.UnknownSeat, "this booking has no ticket for ", []string{seat})
		}
	}
	for i, line := range b.Lines {
		if !line.Cancelled && slices.ContainsFunc(seats, func(seat string) bool { return strings.EqualFold(line.Seat, seat) }) {
			lines = append(lines, &b.Lines[i])
		}
	}
	return lines, nil
}

// CallOff cancels the show. Sales stop and holds end at once, and a worker cancels the paid bookings.
func (s *Show) CallOff() {
	if !s.CancelledAt.IsZero() {
		return
	}
	s.CancelledAt = s.now
	s.emit(nil, booking.EventShowCancelled, booking.EventDetails{})
	for _, hold := range s.holds() {
		b := hold.Clone()
		s.endHold(b, booking.Cancelled, booking.ShowCalledOff)
		s.put(hold, b)
	}
	s.sendErrand(CancellationWorker, s.ID.String())
}

// RefundSome cancels up to limit bookings of a cancelled show, and reports whether none is left.
func (s *Show) RefundSome(limit int) (done bool, err error) {
	numbers := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(s.owner))), func(n int64) bool { return n == 0 })
	for _, number := range numbers[:min(limit, len(numbers))] {
		b, failure := s.Booking(booking.ID{Show: s.ID, Number: number})
		if failure == nil {
			_, failure = s.Cancel(b, booking.Cancellation{})
		}
		// Going on gathers all the records that are wanted in one round.
		err = cmp.Or(err, failure)
	}
	return len(numbers) <= limit, err
}
