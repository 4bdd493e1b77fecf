package seatmap

import (
	"crypto/sha256"
	"fmt"
	"html"
	"strconv"
	"weak"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/web/squeeze"
)

// prepared is what all maps of a plan have in common, in any language and at any price.
type prepared struct {
	layout
	// tag identifies the stylesheet.
	tag   string
	rows  []row
	marks []marks
}

type row struct {
	zone, name string
	start, end int
}

// marks are the parts of a seat's checkbox that no other has, as HTML.
type marks struct{ opening, id, number string }

// preparedSeatBytes is about what a seat takes in prepared.
const preparedSeatBytes = 140

// preparations needs no invalidation, as a plan never changes.
var preparations = squeeze.Cache[weak.Pointer[catalog.Plan], *prepared]{Limit: 12 << 20}

func prepare(plan *catalog.Plan) *prepared {
	key := weak.Make(plan)
	if p, found := preparations.Get(key); found {
		return p
	}
	seats := plan.Seats()
	p := &prepared{layout: layOut(seats), marks: make([]marks, len(seats))}
	p.tag = fmt.Sprintf("%.6x", sha256.Sum256(p.stylesheet()))
	forEachRun(seats, rowOf, func(start, end int) { p.rows = append(p.rows, row{seats[start].Zone, seats[start].Row, start, end}) })
	for i, seat := range seats {
		id := html.EscapeString(seat.ID)
		p.marks[i] = marks{`<input type="checkbox" name="seat" value="` + id + `" id="s` + strconv.Itoa(i) + `" `, id, strconv.Itoa(seat.Number)}
	}
	preparations.Put(key, p, preparedSeatBytes*len(seats))
	return p
}

// Stylesheet puts a plan's seats and signs in their places, which the content security policy lets no attribute do.
// Its tag is the one in [Map.StylePath].
func Stylesheet(plan *catalog.Plan) (css []byte, tag string) {
	if plan.Unreserved() {
		return nil, ""
	}
	p := prepare(plan)
	return p.stylesheet(), p.tag
}
