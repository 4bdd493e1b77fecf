package catalog

import (
	"slices"

	"github.com/usher-cinema/usher/fault"
)

// MaxSofaSeats is the size of the longest sofa.
const MaxSofaSeats = 10

// sofaAt returns the stretch of seats that are sold with one: only itself, unless it is on a sofa.
func sofaAt(seats []Seat, seat int) (start, end int) {
	start, end = seat, seat+1
	for splitsSofa(seats, start) {
		start--
	}
	for splitsSofa(seats, end) {
		end++
	}
	return start, end
}

func splitsSofa(seats []Seat, at int) bool {
	return at > 0 && at < len(seats) && seats[at].Sofa != 0 && seats[at].Sofa == seats[at-1].Sofa
}

func checkSofas(seats []Seat) error {
	seen := map[int]bool{}
	for i := 0; i < len(seats); i++ {
		first := seats[i]
		if first.Sofa == 0 {
			continue
		}
		_, end := sofaAt(seats, i)
		sofa := seats[i:end]
		switch {
		case seen[first.Sofa] || slices.ContainsFunc(sofa[1:], func(s Seat) bool { return !s.Joined }):
			return fault.New(fault.Invalid, "the sofa at %s has seats that are not side by side", first.ID)
		case len(sofa) < 2 || len(sofa) > MaxSofaSeats:
			return fault.New(fault.Invalid, "the sofa at %s must have from 2 to %d seats, not %d", first.ID, MaxSofaSeats, len(sofa))
		case slices.ContainsFunc(sofa, func(s Seat) bool { return s.Kind != Standard }):
			return fault.New(fault.Invalid, "the sofa at %s cannot have a wheelchair space or a companion seat", first.ID)
		case slices.ContainsFunc(sofa, func(s Seat) bool { return s.Class != first.Class }):
			return fault.New(fault.Invalid, "the sofa at %s must be all of one class", first.ID)
		}
		seen[first.Sofa], i = true, end-1
	}
	return nil
}

func (p *Plan) sharesSofa(seat int, taken []bool) bool {
	start, end := p.Sofa(seat)
	return slices.Contains(taken[start:end], true)
}

// HasSofas reports whether any seat is on a sofa.
func (p *Plan) HasSofas() bool { return p.hasSofas }

// Sofa returns the positions, from start up to end, of the seats that are sold as one with a seat.
// Unless it is on a sofa, that is the seat alone.
func (p *Plan) Sofa(seat int) (start, end int) { return sofaAt(p.seats, seat) }

// SplitsSofa reports whether a block of seats that began or ended just before a position would cut a sofa in two.
func (p *Plan) SplitsSofa(at int) bool { return p.hasSofas && splitsSofa(p.seats, at) }

// WholeSofas returns ids with the other seats of their sofas added.
func (p *Plan) WholeSofas(ids []string) []string {
	if !p.hasSofas {
		return ids
	}
	whole, listed := slices.Clone(ids), map[int]bool{}
	var named []int
	for _, id := range ids {
		if i, found := p.Find(id); found {
			named, listed[i] = append(named, i), true
		}
	}
	for _, seat := range named {
		for i, end := p.Sofa(seat); i < end; i++ {
			if !listed[i] {
				whole, listed[i] = append(whole, p.seats[i].ID), true
			}
		}
	}
	return whole
}
