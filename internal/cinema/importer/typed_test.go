package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/importer"
)

func TestNumbersInOtherNotationsAreRead(t *testing.T) {
	for _, row := range []string{"2031-01-23 17:30,1.22E+02,9.50E+00", "２０３１－０１－２３ １７：３０,１２２,９．５"} {
		s := mustRead(t, file("a.csv", "city,cinema,screen,movie,start,minutes,price_regular\nPune,Regal,1,Don,"+row)).Screenings[0]
		if s.Start != "2031-01-23 17:30" || s.Minutes != 122 || s.WrittenPrices["regular"] != "9.5" {
			t.Errorf("%s is read as %+v", row, s)
		}
	}
}

func TestAPositionIsNeverTakenForZero(t *testing.T) {
	const plan = `{"zones": [{"rows": [{"row_number": "A", "position": %s, "seats": [
		{"seat_number": "1", "category": "regular", "position": {"x": 0, "y": 0}}, {"seat_number": "2", "category": "regular", "position": %s}]}]}]}`
	readPlan := func(row, seat string) ([]catalog.Seat, error) {
		return importer.ReadPretix(file("hall.json", fmt.Sprintf(plan, row, seat)), catalog.Policies{})
	}
	if seats, err := readPlan("null", `{"x": "25", "y": "0"}`); err != nil || seats[1].X != 1 {
		t.Errorf("got %+v, %v", seats, err)
	}
	_, err := readPlan(`{"x": null, "y": 0}`, `{"x": 25, "y": 0}`)
	wantProblems(t, err, `hall.json: the position of row "A"`)
	_, err = readPlan("null", `{"x": 25}`)
	wantProblems(t, err, "hall.json: seat 2 of row")
}

func TestANoBreakSpaceInAVenueFileIsNamed(t *testing.T) {
	_, err := read(file("v.toml", strings.Replace(regal, "city = ", "city =\u00a0", 1)))
	wantProblems(t, err, "v.toml:3: no-break space")
}

func TestACinemaStandsInForAMissingColumnButNotForAnEmptyCell(t *testing.T) {
	opts := importer.Options{Cinema: &catalog.Cinema{City: "Pune", Name: "Regal"}}
	changes, err := importer.Read(opts, []importer.File{file("a.csv", "cinema,screen,movie,start\nEros,1,Don,2031-01-23 17:30")})
	if err != nil || changes.Screenings[0].City != "Pune" || changes.Screenings[0].Cinema != "Eros" {
		t.Errorf("got %+v, %v", changes, err)
	}
	_, err = importer.Read(opts, []importer.File{file("a.csv", "cinema,screen,movie,start\n,1,Don,2031-01-23 17:30")})
	wantProblems(t, err, "a.csv:2: cinema is missing")
}
