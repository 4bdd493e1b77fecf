package importer

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"github.com/usher-cinema/usher/catalog"
)

const (
	// aisle is the least step between two seats, in usual steps, that parts them.
	aisle = 1.4
	// usualStep is that of pretix's editor, for a plan without two seats in a row to measure.
	usualStep = 25
)

type point struct{ X, Y float64 }

// UnmarshalJSON takes numbers in quotes too. Anything else leaves the point unknown, and never at zero.
func (p *point) UnmarshalJSON(data []byte) error {
	written := struct{ X, Y json.Number }{}
	if string(data) == "null" {
		return nil
	}
	unreadable := json.Unmarshal(data, &written)
	x, noX := written.X.Float64()
	y, noY := written.Y.Float64()
	*p = (point{x, y})
	if cmp.Or(unreadable, noX, noY) != nil {
		p.X = math.NaN()
	}
	return nil
}

func (p point) known() bool { return !math.IsNaN(p.X) }

func (p point) plus(q point) point { return point{p.X + q.X, p.Y + q.Y} }

func (p point) distance(q point) float64 { return math.Hypot(p.X-q.X, p.Y-q.Y) }

// layOut turns drawn rows into seats. Nothing in a drawing marks neighbours, so they are told by their distance.
func layOut(rows []*drawnRow) []catalog.Seat {
	var all []float64
	corner := rows[0].seats[0].point
	for _, row := range rows {
		row.sortSeats()
		all = append(all, row.steps()...)
		for _, seat := range row.seats {
			corner = point{min(corner.X, seat.X), min(corner.Y, seat.Y)}
		}
	}
	width := cmp.Or(median(all), usualStep)
	inWidths := func(length float64) float64 { return math.Round(length/width*100) / 100 }

	var seats []catalog.Seat
	for _, row := range rows {
		// A row of recliners has a wider step of its own, if it is long enough to show one.
		step := width
		if steps := row.steps(); len(steps) >= 3 {
			step = min(median(steps), aisle*width)
		}
		for i, drawn := range row.seats {
			seat := row.seat(i)
			seat.X, seat.Y = inWidths(drawn.X-corner.X), inWidths(drawn.Y-corner.Y)
			seat.Joined = i > 0 && drawn.distance(row.seats[i-1].point) < aisle*step
			seats = append(seats, seat)
		}
	}
	makeUnique(seats)
	return seats
}

// sortSeats sorts the seats along the row, whether it runs across the room or down its side, so that their numbers rise.
func (r *drawnRow) sortSeats() {
	byX := func(a, b drawnSeat) int { return cmp.Compare(a.X, b.X) }
	byY := func(a, b drawnSeat) int { return cmp.Compare(a.Y, b.Y) }
	along := byX
	if slices.MaxFunc(r.seats, byY).Y-slices.MinFunc(r.seats, byY).Y > slices.MaxFunc(r.seats, byX).X-slices.MinFunc(r.seats, byX).X {
		along = byY
	}
	slices.SortStableFunc(r.seats, along)
	rising := 0
	for i := 1; i < len(r.seats); i++ {
		rising += cmp.Compare(r.seat(i).Number, r.seat(i-1).Number)
	}
	if rising < 0 {
		slices.Reverse(r.seats)
	}
}

// steps are the distances from each seat to the next, without those of seats drawn on top of each other.
func (r *drawnRow) steps() (steps []float64) {
	for i := 1; i < len(r.seats); i++ {
		if step := r.seats[i].distance(r.seats[i-1].point); step > 0 {
			steps = append(steps, step)
		}
	}
	return steps
}

// median takes the lower of two middle values, since aisles only ever lengthen a step. It is zero for none.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[(len(values)-1)/2]
}
