package seatmap

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/usher-cinema/usher/catalog"
)

// Lengths are in CSS pixels, before any zoom. seatmap.css draws a seat within one pitch.
const (
	pitch    = 32
	rowPitch = 37
	// clearance is how near two things may be drawn before one hides the other.
	clearance = 20
	margin    = 44
	zoneGap   = 4 * pitch
	// screenHeight is the space above the first row, in which the screen is drawn.
	screenHeight = 84
)

type point struct{ x, y int }

// grid knows what has been drawn where.
type grid map[point][]point

func (f grid) free(p point) bool {
	for column := p.x/pitch - 1; column <= p.x/pitch+1; column++ {
		for row := p.y/pitch - 1; row <= p.y/pitch+1; row++ {
			if slices.ContainsFunc(f[point{column, row}], func(q point) bool { return max(p.x-q.x, q.x-p.x, p.y-q.y, q.y-p.y) < clearance }) {
				return false
			}
		}
	}
	return true
}

func (f grid) take(p point) {
	cell := point{p.x / pitch, p.y / pitch}
	f[cell] = append(f[cell], p)
}

// makeRoom moves a zone that would cover others to the right of those at its depth.
func (f grid) makeRoom(zone, others []point) {
	if !slices.ContainsFunc(zone, func(p point) bool { return !f.free(p) }) {
		return
	}
	least, most := bounds(zone)
	shift := 0
	for _, p := range others {
		if p.y > least.y-rowPitch && p.y < most.y+rowPitch {
			shift = max(shift, p.x+zoneGap-least.x)
		}
	}
	for i := range zone {
		zone[i].x += shift
	}
}

// spread takes the seats' places, and moves each seat that finds its own taken along its row.
func (f grid) spread(seats []point) {
	var hidden []*point
	for i, p := range seats {
		if f.free(p) {
			f.take(p)
		} else {
			hidden = append(hidden, &seats[i])
		}
	}
	reached := map[point]int{}
	for _, p := range hidden {
		wanted := *p
		for p.x = max(p.x, reached[wanted]); !f.free(*p); {
			p.x += pitch
		}
		reached[wanted] = p.x
		f.take(*p)
	}
}

// Sign is the name of a row or a zone, drawn beside its seats.
type Sign struct {
	Text string
	Zone bool
	// Slide is how far the sign may move along its row to stay in view.
	Slide int
	at    point
}

// layout is where everything in a plan is drawn.
type layout struct {
	seats []point
	signs []Sign
	size  point
}

func layOut(seats []catalog.Seat) layout {
	left := slices.MinFunc(seats, func(a, b catalog.Seat) int { return cmp.Compare(a.X, b.X) }).X
	front := slices.MinFunc(seats, func(a, b catalog.Seat) int { return cmp.Compare(a.Y, b.Y) }).Y
	top := screenHeight
	if seats[0].Zone != "" {
		top += rowPitch
	}
	l, taken := layout{seats: make([]point, len(seats))}, grid{}
	for i, seat := range seats {
		l.seats[i] = point{margin + int(math.Round((seat.X-left)*pitch)), top + int(math.Round((seat.Y-front)*rowPitch))}
	}
	// Real plans have seats, and whole zones, on top of each other. Every seat must be within reach.
	forEachRun(seats, zoneOf, func(start, end int) {
		taken.makeRoom(l.seats[start:end], l.seats[:start])
		taken.spread(l.seats[start:end])
	})
	_, corner := bounds(l.seats)
	l.size = point{corner.x + pitch + margin, corner.y + rowPitch + margin/4}
	l.signRows(seats, taken)
	l.signZones(seats)
	return l
}

func bounds(points []point) (least, most point) {
	least, most = points[0], points[0]
	for _, p := range points {
		least, most = point{min(least.x, p.x), min(least.y, p.y)}, point{max(most.x, p.x), max(most.y, p.y)}
	}
	return least, most
}

// forEachRun calls visit for each stretch of seats that have the same key.
func forEachRun[K comparable](seats []catalog.Seat, key func(catalog.Seat) K, visit func(start, end int)) {
	start := 0
	for i := range seats {
		if i+1 == len(seats) || key(seats[i+1]) != key(seats[i]) {
			visit(start, i+1)
			start = i + 1
		}
	}
}

func zoneOf(s catalog.Seat) string { return s.Zone }

func rowOf(s catalog.Seat) [2]string { return [2]string{s.Zone, s.Row} }

// signRows labels both ends of each row: at the walls if it is straight and the room has no zones.
func (l *layout) signRows(seats []catalog.Seat, taken grid) {
	forEachRun(seats, rowOf, func(start, end int) {
		byX := func(a, b point) int { return cmp.Compare(a.x, b.x) }
		first, last := slices.MinFunc(l.seats[start:end], byX), slices.MaxFunc(l.seats[start:end], byX)
		if least, most := bounds(l.seats[start:end]); least.y == most.y && seats[start].Zone == "" {
			first.x, last.x = margin, l.size.x-margin-pitch
		}
		for _, sign := range []Sign{
			{Text: seats[start].Row, at: point{first.x - pitch - 4, first.y}, Slide: last.x - first.x},
			{Text: seats[start].Row, at: point{last.x + pitch + 4, last.y}},
		} {
			if taken.free(sign.at) {
				taken.take(sign.at)
				l.signs = append(l.signs, sign)
			}
		}
	})
}

func (l *layout) signZones(seats []catalog.Seat) {
	forEachRun(seats, zoneOf, func(start, end int) {
		if least, most := bounds(l.seats[start:end]); seats[start].Zone != "" {
			l.signs = append(l.signs, Sign{Text: seats[start].Zone, Zone: true, at: point{(least.x + most.x) / 2, least.y - rowPitch - 8}})
		}
	})
}

func (l layout) stylesheet() []byte {
	css := fmt.Appendf(nil, ".seatmap{--width:%d;--height:%d}\n", l.size.x, l.size.y)
	for i, p := range l.seats {
		css = fmt.Appendf(css, "#s%d{left:%dpx;top:%dpx}\n", i, p.x, p.y)
	}
	for i, sign := range l.signs {
		css = fmt.Appendf(css, "#sign%d{left:%dpx;top:%dpx}\n", i, sign.at.x, sign.at.y)
		if sign.Slide > 0 {
			css = fmt.Appendf(css, "#sign%d{--left:%dpx;width:%dpx}\n", i, sign.at.x, seatSide+sign.Slide)
		}
	}
	return css
}
