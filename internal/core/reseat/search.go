package reseat

import (
	"math"
	"slices"

	"github.com/usher-cinema/usher/catalog"
)

// What a choice of seats costs, where crossing the whole room costs 1.
const (
	downgradeCost = 10_000
	// companionCost keeps the seats beside wheelchair spaces for those who need them.
	companionCost = 1000
	upgradeCost   = 100
	// ousterCost is for each seat that another group could have kept, and changeCost for each that is not the group's own.
	ousterCost = 3
	changeCost = 0.02
	// mostSpare keeps the cost of spare seats below that of an upgrade.
	mostSpare = 40
)

// stretch is free seats side by side, from start up to end. The rest describes the run that they are part of.
type stretch struct {
	start, end        int
	box               box
	cheapest, dearest int64
}

func (a *attempt) findFree() {
	for _, run := range a.To.Runs() {
		worth := a.worth[run.Start:run.End]
		s := stretch{box: boxOf(a.toAt[run.Start:run.End]), cheapest: slices.Min(worth), dearest: slices.Max(worth)}
		for s.start = run.Start; s.start < run.End; s.start = s.end + 1 {
			for s.end = s.start; s.end < run.End && !a.taken[s.end]; {
				s.end++
			}
			if s.end > s.start {
				a.free = append(a.free, s)
			}
		}
	}
}

// take takes free seats side by side.
func (a *attempt) take(first, size int) (seats []int) {
	n := slices.IndexFunc(a.free, func(s stretch) bool { return s.start <= first && first < s.end })
	left, right := a.free[n], a.free[n]
	left.end, right.start = first, first+size
	a.free = slices.Replace(a.free, n, n+1, slices.DeleteFunc([]stretch{left, right}, func(s stretch) bool { return s.start == s.end })...)
	for i := first; i < first+size; i++ {
		seats, a.taken[i] = append(seats, i), true
	}
	return seats
}

// takeBest takes the cheapest seats side by side that include so many wheelchair spaces, and returns nil if there are none.
func (a *attempt) takeBest(g *group, size, spaces int, aim point) []int {
	best, least := -1, math.Inf(1)
	search := func(s *stretch) {
		for first := s.start; first+size <= s.end; first++ {
			if cost := a.cost(g, s, first, size, spaces, aim); cost < least {
				best, least = first, cost
			}
		}
	}
	// The most promising stretch goes first, after which few others need a look.
	bounds, promising := a.bounds[:0], 0
	for n := range a.free {
		if bounds = append(bounds, a.bound(g, &a.free[n], size, aim)); bounds[n] < bounds[promising] {
			promising = n
		}
	}
	if a.bounds = bounds; len(bounds) > 0 {
		search(&a.free[promising])
	}
	for n, bound := range bounds {
		if bound < least && n != promising {
			search(&a.free[n])
		}
	}
	if best < 0 {
		return nil
	}
	return a.take(best, size)
}

func (a *attempt) spareCost(s *stretch, size int) float64 {
	return a.spare * float64(min(s.end-s.start-size, mostSpare))
}

// bound is what no seats within a stretch can cost less than.
func (a *attempt) bound(g *group, s *stretch, size int, aim point) float64 {
	if s.end-s.start < size {
		return math.Inf(1)
	}
	bound := s.box.to(aim) + a.spareCost(s, size)
	switch {
	case s.dearest < g.worth:
		bound += downgradeCost
	case s.cheapest > g.worth:
		bound += upgradeCost
	}
	return bound
}

func (a *attempt) cost(g *group, s *stretch, first, size, spaces int, aim point) float64 {
	before, after := first-s.start, s.end-first-size
	cost := aim.to(middle(a.toAt, first, first+size-1)) + a.spareCost(s, size) +
		a.lone*float64(rank(before == 1)+rank(after == 1)) + a.cut*float64(rank(before > 0 && after > 0))
	var class float64
	for i := first; i < first+size; i++ {
		switch kind := a.to[i].Kind; {
		case kind == catalog.Wheelchair:
			spaces--
		case kind == catalog.Companion && g.wheelchairs == 0:
			cost += companionCost
		}
		switch worth := a.worth[i]; {
		case worth < g.worth:
			class = max(class, downgradeCost+upgradeCost*float64(g.worth-worth)/float64(g.worth))
		case worth > g.worth:
			class = max(class, upgradeCost)
		}
		cost += ousterCost*float64(rank(a.wanted[i])) + changeCost*float64(rank(a.SameRoom && !slices.Contains(g.namesakes, i)))
	}
	if spaces != 0 {
		return math.Inf(1)
	}
	return cost + class
}
