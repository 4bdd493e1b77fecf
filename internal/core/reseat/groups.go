package reseat

import (
	"cmp"
	"math"
	"slices"

	"github.com/usher-cinema/usher/catalog"
)

// sameView is how far a seat in another room may be from one with the same id, and still pass for it.
const sameView = 0.25

// point is a place in a room whose sides are each 1 long, so that rooms of any size can be compared.
type point struct{ x, y float64 }

func (p point) to(q point) float64 { return math.Sqrt((p.x-q.x)*(p.x-q.x) + (p.y-q.y)*(p.y-q.y)) }

type box struct{ least, most point }

func boxOf(points []point) box {
	b := box{points[0], points[0]}
	for _, p := range points {
		b = box{point{min(b.least.x, p.x), min(b.least.y, p.y)}, point{max(b.most.x, p.x), max(b.most.y, p.y)}}
	}
	return b
}

func (b box) to(p point) float64 {
	return p.to(point{min(max(p.x, b.least.x), b.most.x), min(max(p.y, b.least.y), b.most.y)})
}

func scaled(seats []catalog.Seat) []point {
	points := make([]point, len(seats))
	for i, seat := range seats {
		points[i] = point{seat.X, seat.Y}
	}
	b := boxOf(points)
	for i, p := range points {
		points[i] = point{(p.x - b.least.x + 0.5) / (b.most.x - b.least.x + 1), (p.y - b.least.y + 0.5) / (b.most.y - b.least.y + 1)}
	}
	return points
}

// middle is the centre of the places from first to last.
func middle(points []point, first, last int) point {
	return point{(points[first].x + points[last].x) / 2, (points[first].y + points[last].y) / 2}
}

// problem is a request with what every attempt needs to know about it.
type problem struct {
	Request
	from, to     []catalog.Seat
	fromAt, toAt []point
	// worth has an entry for each seat of To.
	worth []int64
	// classes is the worth of each class in To, the least first.
	classes []int64
}

func newProblem(r Request) *problem {
	p := &problem{Request: r, from: r.From.Seats(), to: r.To.Seats()}
	p.fromAt, p.toAt = scaled(p.from), scaled(p.to)
	for _, seat := range p.to {
		p.worth = append(p.worth, r.Worth[seat.Class])
	}
	p.classes = slices.Compact(slices.Sorted(slices.Values(p.worth)))
	return p
}

// group is those of a party who sit side by side.
type group struct {
	party int
	// people are indexes into the party's seats, along the row.
	people      []int
	wheelchairs int
	worth       int64
	// turn ranks the group by class. One whose class the room lacks comes between the next below and the one below that.
	turn int
	at   point
	// namesakes has the position in To of the seat with each person's id, or -1.
	namesakes []int
	// kept is the namesakes if they are as good as the seats that the group has, and otherwise nil.
	kept []int
}

func (p *problem) groups() (byParty [][]*group) {
	byParty = make([][]*group, len(p.Parties))
	for n, party := range p.Parties {
		people := make([]int, len(party.Seats))
		for i := range people {
			people[i] = i
		}
		slices.SortFunc(people, func(a, b int) int { return cmp.Compare(party.Seats[a], party.Seats[b]) })
		for start, end := 0, 1; end <= len(people); end++ {
			if end == len(people) || !beside(p.from, party.Seats[people[end-1]], party.Seats[people[end]]) {
				byParty[n], start = append(byParty[n], p.group(n, people[start:end])), end
			}
		}
	}
	return byParty
}

func beside(seats []catalog.Seat, left, right int) bool {
	return right == left+1 && seats[right].Joined
}

// together reports whether positions, in any order, are one stretch of seats side by side.
func together(seats []catalog.Seat, positions []int) bool {
	sorted := slices.Sorted(slices.Values(positions))
	for i := 1; i < len(sorted); i++ {
		if !beside(seats, sorted[i-1], sorted[i]) {
			return false
		}
	}
	return true
}

func (p *problem) group(party int, people []int) *group {
	seats := p.Parties[party].Seats
	g := &group{party: party, people: people, at: middle(p.fromAt, seats[people[0]], seats[people[len(people)-1]])}
	sound := true
	for _, person := range people {
		old := &p.from[seats[person]]
		g.wheelchairs += rank(old.Kind == catalog.Wheelchair)
		g.worth = max(g.worth, p.Worth[old.Class])
		i, found := p.To.Find(old.ID)
		if !found || p.Closed[i] || (p.to[i].Kind == catalog.Wheelchair) != (old.Kind == catalog.Wheelchair) {
			i = -1
		}
		g.namesakes = append(g.namesakes, i)
		sound = sound && i >= 0 && p.worth[i] >= p.Worth[old.Class] &&
			(p.SameRoom || p.worth[i] == p.Worth[old.Class] && p.to[i].Kind == old.Kind && p.toAt[i].to(p.fromAt[seats[person]]) <= sameView)
	}
	place, found := slices.BinarySearch(p.classes, g.worth)
	if g.turn = 2 * place; !found {
		g.turn -= 3
	}
	if sound && together(p.to, g.namesakes) {
		g.kept = g.namesakes
	}
	return g
}
