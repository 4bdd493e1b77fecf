package programme_test

import (
	"strings"
	"testing"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/testkit"
)

const editedRows = sixColumns + `,id,price_regular,rating
London,Rio,1,Priced,2031-01-23 12:00,90,,,
London,Rio,1,Moved,2031-01-23 15:00,90,,,
London,Rio,1,Named,2031-01-23 18:00,90,n,,
London,Rio,1,Deleted,2031-01-23 21:00,90,,,`

// move leaves a show as a move in the office would.
func (f *fixture) move(id catalog.ID, hours int64) {
	f.Helper()
	f.Exec("UPDATE shows SET starts_at = starts_at + $2 WHERE id = $1", int64(id), hours*3600_000_000)
}

func TestAProgrammeUndoesNoEditOfAShow(t *testing.T) {
	each(t, func(f *fixture) {
		f.apply(venue(rio()))
		ids := f.imports(editedRows).ShowIDs
		_, err := f.EditShow(f.Context(), ids[0], func(s *catalog.Screening) error {
			s.Prices, s.Minutes = map[string]int64{"regular": 2000}, 95
			return nil
		})
		f.Must(err)
		f.move(ids[1], 24)
		f.move(ids[2], 24*30)
		f.Must(f.DeleteShow(f.Context(), ids[3]))
		testkit.Contains(f, f.imports(editedRows).String(), "Nothing changed.", "minutes, prices.regular", "21:00) was removed")

		rated := strings.NewReplacer("12:00,90,,,", "12:00,90,,,15", "15:00,90,,,", "15:00,90,,,15", "n,,", "n,,15").Replace(editedRows)
		testkit.Contains(f, f.imports(rated).String(), "Shows:   0 added, 3 updated")
		testkit.Contains(f, f.imports(rated).String(), "Nothing changed.")
		f.wantShows("1 01-23 12:00 Priced", "1 01-24 15:00 Moved", "1 02-22 18:00 Named")
		if s := f.App.Show(ids[0]); s.Prices["regular"] != 2000 || s.Minutes != 95 || s.Rating != "15" {
			f.Errorf("got %+v", s.Details)
		}
		f.refusesFile(strings.Replace(rated, "12:00,90,,,", "12:00,90,,30,", 1), "1.csv:2: a conflict", `"regular £20.00" to "regular £30.00"`)
		f.refusesFile(strings.Replace(rated, "18:00", "18:30", 1), "1.csv:4: a conflict", "start")

		// The file catches up with the move, and the office puts the deleted show on again.
		again := f.apply(shows(at("1", "01-23 21:00", "Deleted"))).ShowIDs[0]
		report := f.imports(strings.NewReplacer("01-23 15:00", "01-24 15:00", "21:00,90", "21:00,91").Replace(rated))
		if report.Shows.Added != 0 || report.ShowIDs[1] != ids[1] || f.App.Show(again).Minutes != 91 {
			f.Errorf("got %s", report)
		}
	})
}

func TestShowsThatMovedIntoEachOthersTimesAreStillKnown(t *testing.T) {
	each(t, func(f *fixture) {
		rows := func(first, second string) string {
			return sixColumns + "\nLondon,Rio,1,A,2031-01-23 " + first + ",90\nLondon,Rio,1,A,2031-01-23 " + second + ",90"
		}
		f.apply(venue(rio()))
		ids := f.imports(rows("18:00", "20:00")).ShowIDs
		f.move(ids[0], 2)
		f.move(ids[1], 2)
		for _, file := range []string{rows("18:00", "20:00"), rows("20:00", "22:00"), rows("20:00", "22:00")} {
			if report := f.imports(file); report.Shows != (catalog.Tally{Unchanged: 2}) || report.ShowIDs[0] != ids[0] {
				f.Errorf("got %s", report)
			}
		}
	})
}
