package seatmap

import (
	"testing"

	"github.com/usher-cinema/usher/catalog"
)

func TestEverySeatIsWithinReach(t *testing.T) {
	var seats []catalog.Seat
	for _, zone := range []struct {
		name string
		x, y float64
	}{{"Left", -3, -2}, {"Overlapping", 1, -2}, {"Behind", -3, 6}} {
		for row, label := range []string{"1", "2"} {
			for _, x := range []float64{0, 1, 2, 2, 2.1, 3, 4, 5} {
				seats = append(seats, catalog.Seat{Zone: zone.name, Row: label, X: zone.x + x, Y: zone.y + float64(row)})
			}
		}
	}
	l := layOut(seats)
	for i, p := range l.seats {
		if p.x < 0 || p.y < screenHeight || p.x+pitch > l.size.x || p.y+pitch > l.size.y {
			t.Errorf("seat %d is at %v, outside %v", i, p, l.size)
		}
		for j, q := range l.seats[:i] {
			if p.y == q.y && max(p.x-q.x, q.x-p.x) < clearance {
				t.Errorf("seat %d at %v hides seat %d at %v", i, p, j, q)
			}
		}
	}
	_, left := bounds(l.seats[:16])
	overlapping, _ := bounds(l.seats[16:32])
	if behind, _ := bounds(l.seats[32:]); overlapping.x <= left.x+pitch || behind.x != margin {
		t.Errorf("the zones reach %v, begin at %v and begin at %v; want only the second moved aside", left, overlapping, behind)
	}
	if want := 3 + 3*2*2; len(l.signs) != want {
		t.Errorf("got the signs %v, want one for each zone and two for each row", l.signs)
	}
}
