package money

import (
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
)

// ExchangeCredit is what some of b's lines are worth towards other tickets: what was paid for them, as far as the cinema has it.
func ExchangeCredit(b *booking.Booking, lines []booking.Line) (credit Refund) {
	credit.Amount, credit.Points = Total(lines)
	credit = credit.lessPrepaid(b)
	credit.Amount = min(credit.Amount, b.Kept())
	return credit
}

// ExchangeLines returns the lines of a booking that has new tickets in place of those that come first in old.
// Each keeps its discount and points as far as its price goes, and the other lines stay as they were.
func ExchangeLines(tickets, old []booking.Line) []booking.Line {
	lines := slices.Concat(tickets, old[len(tickets):])
	for i := range lines {
		line := &lines[i]
		line.Cancelled = false
		line.Discount = min(old[i].Discount, line.Price)
		line.Points = min(old[i].Points, line.Price-line.Discount)
	}
	includeTax(lines)
	return lines
}

// ExchangeTiers keeps the deadlines of a refund policy where they were, for tickets to a later show.
// Otherwise an exchange would turn tickets that are no longer refunded into ones that are.
func ExchangeTiers(tiers []catalog.RefundTier, laterBy time.Duration) []catalog.RefundTier {
	tiers = slices.Clone(tiers)
	for i := range tiers {
		tiers[i].Before += max(0, laterBy)
	}
	return tiers
}
