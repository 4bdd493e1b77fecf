// Package reseat finds new seats for a show's audience, in another room or in what is left of its own.
//
// It is pure, and the same request always has the same answer. Who fits is settled first, by counting
// alone, so nobody is turned away whom splitting a party would seat. Several ways of filling the room
// are then tried, and one that moves more people is taken only if it splits or downgrades fewer.
package reseat

import (
	"cmp"
	"slices"

	"github.com/usher-cinema/usher/catalog"
)

// Request is an audience and the room that it is to sit in.
type Request struct {
	From, To *catalog.Plan
	// SameRoom is set if a seat's id means the same place in both plans.
	SameRoom bool
	// Closed has an entry for each seat of To, and is set where nobody may sit.
	Closed []bool
	// Worth ranks the classes.
	Worth map[string]int64
	// Parties come in the order of their claim, the earliest first.
	Parties []Party
}

// Standing is the strength of a party's claim to seats.
type Standing int

// The standings, from the weakest.
const (
	Holding Standing = iota
	Paid
	// Seated is in the room already, and is never moved to suit others.
	Seated
)

// Party is people who get seats all or none. Whoever is in a wheelchair space needs one.
type Party struct {
	// Seats are positions in From.
	Seats    []int
	Standing Standing
}

// Outcome is what becomes of a party.
type Outcome struct {
	// Seats has the position in To for each of the party's seats, and is nil if it does not fit.
	Seats []int
	// Split is set if some who sat side by side no longer do.
	Split bool
	// Downgraded is set if somebody is in a class of less worth.
	Downgraded bool
}

// movesPerHarm is how many more groups may be moved to spare one party a downgrade. A split is worth twice as many.
const movesPerHarm = 10

// Plan returns an outcome for each party.
func Plan(r Request) []Outcome {
	p := newProblem(r)
	groups := p.admit(p.groups())
	var best *attempt
	for _, way := range ways {
		a := p.try(way, groups)
		if best == nil || a.harmed < best.harmed && a.moved-best.moved <= movesPerHarm*(best.harmed-a.harmed) {
			best = a
		}
		if best.harmed == 0 {
			break
		}
	}
	return best.outcomes
}

// admit returns the groups of the parties for which the room has enough seats and wheelchair spaces.
func (p *problem) admit(byParty [][]*group) (admitted []*group) {
	var spaces, seats int
	for i, seat := range p.to {
		switch {
		case p.Closed[i]:
		case seat.Kind == catalog.Wheelchair:
			spaces++
		default:
			seats++
		}
	}
	// Within a room, nobody loses a sound seat to somebody of the same standing.
	displaced := func(party int) int {
		return rank(p.SameRoom && slices.ContainsFunc(byParty[party], func(g *group) bool { return g.kept == nil }))
	}
	order := make([]int, len(p.Parties))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(p.Parties[b].Standing, p.Parties[a].Standing), displaced(a)-displaced(b))
	})
	for _, party := range order {
		wheelchairs := 0
		for _, g := range byParty[party] {
			wheelchairs += g.wheelchairs
		}
		if others := len(p.Parties[party].Seats) - wheelchairs; wheelchairs <= spaces && others <= seats {
			spaces, seats, admitted = spaces-wheelchairs, seats-others, append(admitted, byParty[party]...)
		}
	}
	return admitted
}

func rank(set bool) int {
	if set {
		return 1
	}
	return 0
}
