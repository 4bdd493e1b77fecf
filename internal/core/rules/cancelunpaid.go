package rules

import (
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/money"
)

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
