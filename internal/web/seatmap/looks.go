package seatmap

import (
	"fmt"
	"html"

	"github.com/usher-cinema/usher/catalog"
)

// shapesOfSeats is how many classes seatmap.css can tell apart by shape as well as by colour.
const shapesOfSeats = 5

// Look is how a class is drawn: its place among the classes, from the cheapest.
type Look int

// Class is the look's in seatmap.css.
func (l Look) Class() string { return fmt.Sprintf("look%d", l%shapesOfSeats) }

// Badge is a number for the corner of a seat whose shape a cheaper class has too, and otherwise zero.
func (l Look) Badge() int {
	if l < shapesOfSeats {
		return 0
	}
	return int(l) + 1
}

// attributes draw the seat at an index of some, with its look, its kind and its place on a sofa.
func (l layout) attributes(seats []catalog.Seat, i int, look Look) string {
	class, data := "seat "+look.Class()+" "+html.EscapeString(string(seats[i].Kind)), ""
	if look.Badge() != 0 {
		data = fmt.Sprintf(` data-badge="%d"`, look.Badge())
	}
	if sofa := seats[i].Sofa; sofa != 0 {
		data += fmt.Sprintf(` data-sofa="%d"`, sofa)
		for _, j := range []int{i - 1, i + 1} {
			switch {
			case j < 0 || j == len(seats) || seats[j].Sofa != sofa:
			case l.seats[j].x < l.seats[i].x:
				class += " joins-left"
			default:
				class += " joins-right"
			}
		}
	}
	return `class="` + class + `"` + data
}
