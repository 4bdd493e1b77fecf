package seatmap

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
)

// Alternative is another pick for a party that has lost some of its seats. The zero value is none.
type Alternative struct {
	// Party is the whole pick, and New the seats to tell of: those that take the place of others.
	Party, New []string
	// Moves is set if the party gives up seats that it still has, to stay together.
	Moves bool
	// Apart is set if people who were side by side would no longer be.
	Apart bool
}

// Alternative finds the nearest seats of the same kinds that the seat rules allow. Those who had picked
// seats side by side move together, and are parted only if the room has no such seats left.
func (m *Map) Alternative(lost []*Seat, now time.Time) Alternative {
	if len(lost) == 0 {
		return Alternative{}
	}
	var wanted, own []int
	for i := range m.Seats {
		seat := &m.Seats[i]
		if seat.Picked || slices.Contains(lost, seat) {
			wanted = append(wanted, i)
		}
		if seat.Own {
			own = append(own, i)
		}
	}
	allowed := m.PickTest(own, now)
	if party := m.reseat(m.blocks(wanted), allowed); party != nil {
		return m.describe(wanted, party)
	}
	singles := slices.Collect(slices.Chunk(wanted, 1))
	if party := m.reseat(singles, allowed); party != nil {
		alternative := m.describe(wanted, party)
		alternative.Apart = true
		return alternative
	}
	return Alternative{}
}

func (m *Map) describe(wanted, party []int) (a Alternative) {
	a.Moves = slices.ContainsFunc(wanted, func(i int) bool { return m.Seats[i].Picked && !slices.Contains(party, i) })
	for _, block := range m.blocks(party) {
		moved := a.Moves && slices.ContainsFunc(block, func(i int) bool { return !m.Seats[i].Picked })
		for _, i := range block {
			a.Party = append(a.Party, m.Seats[i].ID)
			if moved || !m.Seats[i].Picked {
				a.New = append(a.New, m.Seats[i].ID)
			}
		}
	}
	return a
}

// blocks cuts sorted positions into those that follow each other in one row.
func (m *Map) blocks(positions []int) (blocks [][]int) {
	start := 0
	for n, i := range positions {
		if n+1 == len(positions) || positions[n+1] != i+1 || !m.sameRow(i, i+1) {
			blocks, start = append(blocks, positions[start:n+1]), n+1
		}
	}
	return blocks
}

func (m *Map) sameRow(a, b int) bool {
	return rowOf(m.Seats[a].Seat.Seat) == rowOf(m.Seats[b].Seat.Seat)
}

// reseat returns the sorted positions of a party once each block that has lost a seat has moved, or nil if one cannot.
func (m *Map) reseat(blocks [][]int, allowed func([]int) bool) (party []int) {
	var broken [][]int
	for _, block := range blocks {
		if slices.ContainsFunc(block, func(i int) bool { return !m.Seats[i].Picked }) {
			broken = append(broken, block)
		} else {
			party = append(party, block...)
		}
	}
	for _, block := range broken {
		party = m.add(party, block, allowed)
		if party == nil {
			return nil
		}
	}
	return party
}

// add returns the party with the best stand-in for a block, or nil if there is none.
func (m *Map) add(party, block []int, allowed func([]int) bool) []int {
	for _, first := range m.replacements(block) {
		with := slices.Clone(party)
		for n := range block {
			with = append(with, first+n)
		}
		slices.Sort(with)
		if len(slices.Compact(with)) == len(party)+len(block) && allowed(with) {
			return with
		}
	}
	return nil
}

// These weigh a change against a move of one seat sideways.
const (
	rowCost   = 2.5
	classCost = 4
)

// replacements returns where each stretch of open seats begins that could take a block's place, the best first.
func (m *Map) replacements(block []int) (firsts []int) {
	was := m.Seats[block[0] : block[0]+len(block)]
	needs, costs := countSeats(was), make([]float64, len(m.Seats))
	for first := 0; first+len(block) <= len(m.Seats); first++ {
		seats := m.Seats[first : first+len(block)]
		if m.sameRow(first, first+len(block)-1) && countSeats(seats).meets(needs) {
			firsts, costs[first] = append(firsts, first), moveCost(was, seats)
		}
	}
	slices.SortStableFunc(firsts, func(a, b int) int { return cmp.Compare(costs[a], costs[b]) })
	return firsts
}

func moveCost(from, to []Seat) (cost float64) {
	for n := range from {
		cost += math.Hypot(to[n].X-from[n].X, rowCost*(to[n].Y-from[n].Y))
		if to[n].Class != from[n].Class {
			cost += classCost
		}
	}
	return cost
}

// seatCounts counts what a stretch of seats has.
type seatCounts struct{ taken, aisles, wheelchairs, companions int }

func countSeats(seats []Seat) (count seatCounts) {
	for n := range seats {
		seat := &seats[n]
		if !seat.Open() {
			count.taken++
		}
		if n > 0 && !seat.Joined {
			count.aisles++
		}
		switch seat.Kind {
		case catalog.Wheelchair:
			count.wheelchairs++
		case catalog.Companion:
			count.companions++
		default:
		}
	}
	return count
}

func (has seatCounts) meets(needs seatCounts) bool {
	return has.taken == 0 && has.aisles <= needs.aisles && has.wheelchairs == needs.wheelchairs &&
		(has.companions <= needs.companions || needs.wheelchairs > 0)
}
