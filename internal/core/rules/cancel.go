package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/private"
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

	quote, err := s.strike(b, c)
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
	if i := slices.IndexFunc(private.Of(b).Claims, isPoints); i >= 0 {
		private.Of(b).Claims[i].Amount -= quote.Points
	}
	if !s.CancelledAt.IsZero() {
		reason, private.Of(b).Claims = booking.ShowCalledOff, nil
	}
	s.emit(b, booking.EventCancelled, booking.EventDetails{Seats: quote.Seats, Amount: quote.Amount, Reason: reason})
	giveBack(b, quote.Amount, func(p *booking.Payment, part int64) { s.owe(b, p, part, reason) })
	return s.put(before, b), nil
}

// giveBack shares an amount out among the payments that bought b's tickets.
func giveBack(b *booking.Booking, amount int64, from func(p *booking.Payment, part int64)) {
	for p := range b.Purchases {
		if part := min(amount, b.Refundable(p)); part > 0 {
			from(p, part)
			amount -= part
		}
	}
}

// Quote says what a cancellation would return now.
func (s *Show) Quote(b *booking.Booking, c booking.Cancellation) (booking.Quote, error) {
	switch b.Status {
	case booking.Confirmed:
		return s.strike(b.Clone(), c)
	case booking.Pending:
		return booking.Quote{Seats: slices.Clone(b.Seats), Currency: b.Currency}, nil
	}
	return booking.Quote{}, s.stillHeld(b)
}

// strike cancels lines of b and works out the refund. At a cancelled show the whole
// booking goes, and all that is left of its payment comes back.
func (s *Show) strike(b *booking.Booking, c booking.Cancellation) (booking.Quote, error) {
	calledOff := !s.CancelledAt.IsZero()
	if calledOff {
		c.Override = new(catalog.Percent(100))
	}
	if c.Override != nil && !(*c.Override >= 0 && *c.Override <= 100) {
		return booking.Quote{}, fault.New(fault.Invalid, "the share to give back must be from 0 to 100 percent")
	}
	lines, err := cancelLines(b, c.Seats, calledOff)
	if err == nil && c.Override == nil {
		err = checkUnused(lines)
	}
	if err != nil {
		return booking.Quote{}, err
	}
	quote := booking.Quote{Seats: seatsOn(lines), Currency: b.Currency}
	for _, line := range lines {
		money, moneyErr := s.refundOf(b, line.Paid(), c.Override)
		points, pointsErr := s.refundOf(b, line.Points, c.Override)
		if err := cmp.Or(moneyErr, pointsErr); err != nil {
			return booking.Quote{}, err
		}
		quote.Amount, quote.Points = quote.Amount+money, quote.Points+points
	}
	quote.Amount = lessPrepaid(b, quote.Amount)
	if p := b.Purchase(); p != nil && p.AtProvider() {
		quote.Amount = s.Cinema.Round(quote.Amount) // a price or a policy may have a finer amount than a provider can send
	}
	if calledOff || b.Kept() < quote.Amount {
		quote.Amount = b.Kept()
	}
	return quote, nil
}

// cancelLines cancels the tickets for some seats, or with nil for all. The add-ons and the fee go with the last ticket.
func cancelLines(b *booking.Booking, seats []string, whole bool) ([]*booking.Line, error) {
	lines, err := linesFor(b, seats)
	if err != nil {
		return nil, err
	}
	if whole || seats == nil || len(lines) == len(b.Seats) {
		b.Status, lines = booking.Cancelled, nil
		for i := range b.Lines {
			if !b.Lines[i].Cancelled {
				lines = append(lines, &b.Lines[i])
			}
		}
	}
	for _, line := range lines {
		line.Cancelled = true
	}
	return lines, nil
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

func checkUnused(lines []*booking.Line) error {
	used := slices.DeleteFunc(slices.Clone(lines), func(l *booking.Line) bool { return l.AdmittedAt.IsZero() })
	if len(used) > 0 {
		return seatError(fault.CancellationClosed, "already used at the door: ", seatsOn(used))
	}
	return nil
}

func (s *Show) refundOf(b *booking.Booking, paid int64, override *catalog.Percent) (int64, error) {
	if override != nil {
		return min(s.Cinema.Share(*override, paid), paid), nil
	}
	if b.RefundsInFull(s.now) {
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
