package importer_test

import (
	"reflect"
	"testing"

	"github.com/usher-cinema/usher/catalog"
)

func TestOpeningsAreReadAsStartsAre(t *testing.T) {
	want := catalog.Opening{OnSale: "2031-01-09 18:00", WaitingRoom: new(true)}
	for _, keys := range []string{"on_sale = \"9 Jan 2031 6pm\"\nwaiting_room = true", "on_sale = 2031-01-09T18:00:00\nwaiting_room = \"yes\""} {
		if got := mustRead(t, file("v.toml", "[[movie]]\ntitle = \"Dune\"\n"+keys)).Releases[0]; got.Title != "Dune" || !reflect.DeepEqual(got.Opening, want) {
			t.Errorf("%s gave %+v", keys, got)
		}
	}
	rows := mustRead(t, file("p.csv", "city,cinema,screen,movie,start,On sale,Waiting room\n"+
		"Pune,Regal,1,Dune,2031-01-23 19:00,9 Jan 2031 6pm,Yes\nPune,Regal,2,Dune,2031-01-23 19:00,,\n")).Screenings
	if !reflect.DeepEqual(rows[0].Opening, want) || rows[1].Opening != (catalog.Opening{}) {
		t.Errorf("got %+v and %+v", rows[0].Opening, rows[1].Opening)
	}
}

func TestAFaultyOpeningIsNamedWithItsLine(t *testing.T) {
	_, err := read(file("v.toml", "[[movie]]\non_sale = \"01/02/2031 18:00\"\nwaiting_room = \"maybe\"\n"))
	wantProblems(t, err, "v.toml:1: title is missing", "v.toml:2: is ambiguous", "v.toml:3: must be true or false")
	_, err = read(file("p.csv", "city,cinema,screen,movie,start,on_sale\nPune,Regal,1,Dune,2031-01-23 19:00,soon\n"))
	wantProblems(t, err, `p.csv:2: on_sale "soon" is not a date and time`)
}

func TestFaultySeatRulesAndLimitsOnHoarding(t *testing.T) {
	_, err := read(file("v.toml", regal+"held_per_buyer = 4\nheld_per_address = 0\nno_lone_seats = 2\ncompanion_release = \"0m\"\n"))
	wantProblems(t, err, "v.toml:7: at least the most seats", "v.toml:8: above zero", "v.toml:9: true or false", "v.toml:10: above zero")
}
