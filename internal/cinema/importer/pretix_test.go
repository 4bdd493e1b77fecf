package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/catalog"
)

const drawnHall = regal + "[[cinema.screen]]\nname = 'Hall'\nplan_file = 'hall.json'\n"

// row writes a row at a height, from seats written as "number@x" or "number@x,y".
func row(label string, y int, seats string) string {
	var written []string
	for seat := range strings.FieldsSeq(seats) {
		number, place, _ := strings.Cut(seat, "@")
		at := strings.Split(place+",0", ",")
		written = append(written, fmt.Sprintf(`{"seat_guid":"same","seat_number":%q,"category":"REGULAR","position":{"x":%s,"y":%s}}`, number, at[0], at[1]))
	}
	return fmt.Sprintf(`{"row_number":%q,"position":{"x":0,"y":%d},"seats":[%s]}`, label, y, strings.Join(written, ","))
}

func zone(name string, x int, rows ...string) string {
	return fmt.Sprintf(`{"name":%q,"position":{"x":%d,"y":-50},"areas":[],"rows":[%s]}`, name, x, strings.Join(rows, ","))
}

func hall(zones ...string) string {
	return `{"name":"Hall","zones":[` + strings.Join(zones, ",") + `]}`
}

func drawnSeats(t *testing.T, plan string) []catalog.Seat {
	t.Helper()
	return mustRead(t, file("v.toml", drawnHall), file("hall.json", plan)).Venues[0].Screens[0].Seats
}

func TestNeighboursAndAislesComeFromTheDrawing(t *testing.T) {
	usual := row("Z", 900, "1@0 2@25 3@50 4@75 5@100 6@125 7@150")
	for want, rows := range map[string][]string{
		"A1+A2+A3 A4+A5":    {row("A", 0, "4@100 1@0 3@50 2@25 5@125")},
		"A1+A2+A3+A4":       {row("A", 0, "3@50 4@75"), row("A", 0, "1@0 2@25")},
		"A1+A2+A3":          {row("A", 0, "3@0 2@25 1@50")},
		"A1+A2+A3+A4+A5":    {row("A", 0, "1@0,0 2@22,12 3@46,18 4@70,12 5@92,0")},
		"Box1+Box2 Box3":    {row("Box", 0, "1@0,0 3@1,80 2@-1,25")},
		"L1+L2+L3+L4 L5":    {row("L", 0, "1@0 2@40 3@80 4@120 5@200")},
		"A1 A2":             {row("A", 0, "1@0 2@50")},
		"2-1+2-2 10-1+10-2": {row("10", 0, "1@0 2@25"), row("2", 40, "1@0 2@25")},
		"A1+A1a A1_2":       {row("A", 0, "1@0 1a@25 1@100")},
	} {
		var got strings.Builder
		for _, seat := range drawnSeats(t, hall(zone("Ground", 0, append(rows, usual)...))) {
			got.WriteString(map[bool]string{true: "+", false: " "}[seat.Joined] + seat.ID)
		}
		if got.String() != " "+want+" Z1+Z2+Z3+Z4+Z5+Z6+Z7" {
			t.Errorf("got %q, want %q", got.String(), want)
		}
	}
}

func TestZonesThatShareLabelsGoIntoTheIDs(t *testing.T) {
	seats := drawnSeats(t, hall(zone("Upper / left", 100, row("A", 50, "1@0 2@25")), zone("Stalls", -25, row("A", 0, "1@0 2@25"))))
	want := catalog.Seat{ID: "Upper-left-A2", Zone: "Upper / left", Row: "A", Number: 2, X: 6, Y: 2, Class: "regular", Kind: catalog.Standard, Joined: true}
	if len(seats) != 4 || seats[0].ID != "Stalls-A1" || seats[3] != want {
		t.Errorf("got %+v", seats)
	}
	seats = drawnSeats(t, hall(zone("Circle", 0, row("B", 50, "1@0")), zone("Stalls", 0, row("A", 0, "1@0"))))
	if seats[0].ID != "B1" {
		t.Errorf("got %+v", seats)
	}
}

func TestCategoryNamesMarkWheelchairPlaces(t *testing.T) {
	venue := strings.Replace(drawnHall, "regular", `"Wheelchair space"`, 1)
	plan := strings.Replace(hall(zone("", 0, row("A", 0, "1@0"))), "REGULAR", "Wheelchair space", 1)
	if seat := mustRead(t, file("v.toml", venue), file("hall.json", plan)).Venues[0].Screens[0].Seats[0]; seat.Kind != catalog.Wheelchair {
		t.Errorf("got %+v", seat)
	}
}

func TestASeatWithoutACategoryIsRegular(t *testing.T) {
	plan := strings.Replace(hall(zone("", 0, row("A", 0, "1@0 2@25"))), "REGULAR", "", 1)
	if seats := drawnSeats(t, plan); seats[0].Class != catalog.Regular || seats[1].Class != catalog.Regular {
		t.Errorf("got %+v", seats)
	}
}

func TestARowsLabelNamesIt(t *testing.T) {
	labelled := func(label, number string, y int) string {
		return strings.Replace(row(number, y, "1@0"), "{", fmt.Sprintf(`{"row_label":%q,"seat_label":"Seat %%s",`, label), 1)
	}
	for want, rows := range map[string][]string{
		"Box left:Box-left1 Box right:Box-right1": {labelled("Box left", "1", 0), labelled("Box right", "1", 90)},
		"1:1-1 Box 1:Box-1-1":                     {labelled("Box %s", "1", 0), row("1", 90, "1@0")},
		"Café:Café1":                              {labelled("Cafe\u0301", "1", 0)},
		"A:A1 B:B1":                               {labelled("Row %s", "A", 0), labelled("Row %s", "B", 90)},
		"A:A1 Box 1:Box-1-1":                      {labelled("Reihe %s", "A", 0), labelled("Box %s", "1", 90)},
	} {
		var got []string
		for _, seat := range drawnSeats(t, hall(zone("", 0, rows...))) {
			got = append(got, seat.Row+":"+seat.ID)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBrokenDrawingsAreRefused(t *testing.T) {
	sound := hall(zone("", 0, row("A", 0, "1@0")))
	for plan, want := range map[string]string{
		"{\n\n]":          "hall.json:3: not a pretix seating plan",
		"{\n\"zones\":1}": "hall.json:2: zones cannot be a JSON number",
		"{}":              "hall.json: no seats",
		strings.Replace(sound, "seat_number", "n", 1):   "hall.json: needs a seat_number and a position",
		strings.Replace(sound, "REGULAR", "Balcony", 1): `v.toml:9: no price for its "Balcony"`,
	} {
		_, err := read(file("v.toml", drawnHall), file("hall.json", plan))
		wantProblems(t, err, want)
	}
}
