package rules

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/private"
)

// minimum is the least that can be paid for b online, in whole steps. It is 0 where b is not paid for online.
func (s *Show) minimum(b *booking.Booking) int64 {
	if b.AtCounter {
		return 0
	}
	step := catalog.Step(s.Cinema.Currency)
	return (s.policies.Minimum(s.Cinema) + step - 1) / step * step
}

// makePayable waives what a provider would not take: a total under its minimum, or what is finer than the currency's step.
func (s *Show) makePayable(b *booking.Booking) {
	switch minimum, total := s.minimum(b), owed(b); {
	case total < minimum:
		waive(b, total)
	case minimum > 0:
		waive(b, total%catalog.Step(b.Currency))
	}
}

// spendablePoints is as many of b's points as leave either nothing to pay, or an amount that can be paid.
func (s *Show) spendablePoints(b *booking.Booking) int64 {
	total := owed(b)
	if b.Points >= total {
		return total
	}
	return min(b.Points-b.Points%catalog.Step(b.Currency), total-s.minimum(b))
}

// Waive confirms a hold for nothing, since its provider has refused an attempt as too small.
func (s *Show) Waive(before *booking.Booking, id booking.EntryID) (*booking.Booking, error) {
	b := before.Clone()
	p := b.Payment(id)
	if private.Of(p).Page != "" || !p.Open() {
		return before, nil
	}
	if err := s.claim(b); err != nil {
		return nil, err
	}
	s.closeAttempt(b, p)
	waive(b, b.Total)
	includeTax(b)
	Tally(b)
	s.confirm(b, nil, Till{})
	b.Test = p.Test
	return s.put(before, b), nil
}

// waive adds an amount to the discounts of b's lines.
func waive(b *booking.Booking, amount int64) {
	if amount == 0 {
		return
	}
	for i, share := range spread(amount, owedByLine(b)) {
		b.Lines[i].Discount += share
	}
}

func owed(b *booking.Booking) (total int64) {
	for _, line := range b.Lines {
		total += line.Paid()
	}
	return total
}

func owedByLine(b *booking.Booking) []int64 {
	amounts := make([]int64, len(b.Lines))
	for i, line := range b.Lines {
		amounts[i] = line.Paid()
	}
	return amounts
}

// spreadInSteps is spread in whole steps of the currency as far as they go, so that each line can be refunded by itself.
func (s *Show) spreadInSteps(amount int64, weights []int64) []int64 {
	step := catalog.Step(s.Cinema.Currency)
	if step == 1 || amount < step {
		return spread(amount, weights)
	}
	room := make([]int64, len(weights))
	for i, weight := range weights {
		room[i] = weight / step
	}
	shares := spread(amount/step, room)
	for i := range shares {
		shares[i] *= step
		amount, room[i] = amount-shares[i], weights[i]-shares[i]
	}
	for i, share := range spread(amount, room) {
		shares[i] += share
	}
	return shares
}
