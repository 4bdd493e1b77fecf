package reseat

import (
	"cmp"
	"slices"

	"github.com/usher-cinema/usher/catalog"
)

// way is one way of filling a room.
type way struct {
	// Those of at least the standing pinned keep their seats if they can, before anybody else is placed.
	pinned Standing
	// yielding lets the rest keep theirs too, unless a larger group has needed them.
	yielding bool
	// largestFirst goes by size before class, which keeps more together at the cost of downgrades.
	largestFirst bool
	// These are the costs of leaving a seat on its own, of cutting a free stretch in two, and of each seat left in it.
	lone, cut, spare float64
}

// ways go from the one that disturbs least to the one that packs tightest.
var ways = []way{
	{pinned: Holding, lone: 0.05},
	{pinned: Holding, lone: 0.3, cut: 2},
	{pinned: Seated, yielding: true, lone: 0.05},
	{pinned: Seated, lone: 0.3, cut: 2},
	{pinned: Seated, cut: 2, spare: 2},
	{pinned: Seated, largestFirst: true, cut: 2, spare: 2},
}

// attempt is a room that is being filled in one way.
type attempt struct {
	*problem
	way
	free []stretch
	// bounds is room for takeBest to work in.
	bounds []float64
	// taken, and wanted by a group that could keep it, have an entry for each seat of To.
	taken, wanted []bool
	// drift is how far each party's first group has gone, so that its others can follow.
	drift map[int]point

	outcomes []Outcome
	// harmed counts downgrades, and splits twice. moved counts the groups that have other seats.
	harmed, moved int
}

func (p *problem) try(w way, groups []*group) *attempt {
	a := &attempt{
		problem: p, way: w, taken: slices.Clone(p.Closed), wanted: make([]bool, len(p.to)),
		drift: map[int]point{}, outcomes: make([]Outcome, len(p.Parties)),
	}
	var waiting, unplaced []*group
	for _, g := range groups {
		if g.kept != nil && p.Parties[g.party].Standing >= w.pinned {
			a.seat(g, g.kept)
			continue
		}
		waiting = append(waiting, g)
		for _, i := range g.kept {
			a.wanted[i] = w.yielding
		}
	}
	a.findFree()
	slices.SortStableFunc(waiting, a.inTurn)
	for _, g := range waiting {
		switch seats := a.takeWhole(g); {
		case seats != nil:
			a.seat(g, seats)
		case g.wheelchairs > 0: // at once, while the seats beside the spaces are free
			a.seat(g, a.takePieces(g))
		default:
			unplaced = append(unplaced, g)
		}
	}
	for _, g := range unplaced {
		a.seat(g, a.takePieces(g))
	}
	for _, o := range a.outcomes {
		a.harmed += 2*rank(o.Split) + rank(o.Downgraded)
	}
	return a
}

func (a *attempt) inTurn(g, h *group) int {
	paid := func(g *group) int { return rank(a.Parties[g.party].Standing >= Paid) }
	first, second := h.turn-g.turn, len(h.people)-len(g.people)
	if a.largestFirst {
		first, second = second, first
	}
	return cmp.Or(rank(h.wheelchairs > 0)-rank(g.wheelchairs > 0), paid(h)-paid(g), first, second)
}

// takeWhole takes seats side by side for a group, and returns nil if there are none.
func (a *attempt) takeWhole(g *group) []int {
	for _, i := range g.kept {
		a.wanted[i] = false
	}
	if a.yielding && g.kept != nil && !slices.ContainsFunc(g.kept, func(i int) bool { return a.taken[i] }) {
		return a.take(slices.Min(g.kept), len(g.kept))
	}
	return a.takeBest(g, len(g.people), g.wheelchairs, a.aim(g))
}

func (a *attempt) aim(g *group) point {
	drift := a.drift[g.party]
	return point{g.at.x + drift.x, g.at.y + drift.y}
}

// takePieces splits a group into the largest pieces that there is room for, each near the one before.
// Each wheelchair user comes first, with a share of the companions.
func (a *attempt) takePieces(g *group) (seats []int) {
	aim, wheelchairs, others := a.aim(g), g.wheelchairs, len(g.people)-g.wheelchairs
	for wheelchairs+others > 0 {
		spaces, size := 0, others
		if wheelchairs > 0 {
			spaces, size = 1, 1+(others+wheelchairs-1)/wheelchairs
		}
		var piece []int
		// The party was admitted by count, so there is always a piece of one.
		for ; piece == nil && size > 0; size-- {
			piece = a.takeBest(g, size, spaces, aim)
		}
		aim = middle(a.toAt, piece[0], piece[len(piece)-1])
		seats, wheelchairs, others = append(seats, piece...), wheelchairs-spaces, others-len(piece)+spaces
	}
	return seats
}

// seat shares seats out among a group. Whoever can keep their seat's id does, so that a printed ticket stays true.
func (a *attempt) seat(g *group, seats []int) {
	party, o := a.Parties[g.party], &a.outcomes[g.party]
	if o.Seats == nil {
		o.Seats = make([]int, len(party.Seats))
		at := middle(a.toAt, seats[0], seats[len(seats)-1])
		a.drift[g.party] = point{at.x - g.at.x, at.y - g.at.y}
	}
	o.Split = o.Split || !together(a.to, seats)
	left := slices.DeleteFunc(slices.Sorted(slices.Values(seats)), func(i int) bool { return slices.Contains(g.namesakes, i) })
	a.moved += rank(len(left) > 0)
	for n, person := range g.people {
		old, i := &a.from[party.Seats[person]], g.namesakes[n]
		if !slices.Contains(seats, i) {
			next := slices.IndexFunc(left, func(i int) bool { return (a.to[i].Kind == catalog.Wheelchair) == (old.Kind == catalog.Wheelchair) })
			i = left[next]
			left = slices.Delete(left, next, next+1)
		}
		o.Seats[person], a.taken[i] = i, true
		o.Downgraded = o.Downgraded || a.worth[i] < a.Worth[old.Class]
	}
}
