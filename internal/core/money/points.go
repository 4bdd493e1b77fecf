package money

import "github.com/usher-cinema/usher/booking"

// spendPoints spends as many of the points as leave either nothing to pay, or an amount that can be paid.
func spendPoints(lines []booking.Line, points, minimum, step int64) {
	if points <= 0 {
		return
	}
	if total, _ := Total(lines); points < total {
		points = min(points-points%step, total-minimum)
	}
	for i, share := range sharesInSteps(points, weigh(lines, booking.Line.Paid), step) {
		lines[i].Points = share
	}
}

// PointsEarned is what a booking earns as it stands: on the money that the cinema keeps for lines that are not cancelled.
func PointsEarned(b *booking.Booking) int64 {
	p := b.Purchase()
	if p == nil || p.Test {
		return 0
	}
	var paid int64
	for _, line := range b.Lines {
		if !line.Cancelled {
			paid += line.Paid()
		}
	}
	return b.Loyalty.Of(max(0, min(paid, b.Kept()-p.Disputed)))
}
