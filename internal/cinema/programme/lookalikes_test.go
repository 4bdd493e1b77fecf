package programme_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/testkit"
)

func TestATitleThatDiffersOnlyByMarksIsTheSameFilmOrIsRefused(t *testing.T) {
	each(t, func(f *fixture) {
		f.apply(venue(rio()))
		const same, another, refused = "the same film", "another film", "refused"
		for i, c := range []struct {
			stored, typed string
			minutes       int
			want          string
		}{
			{"Monsoon Café", "monsoon cafe", 90, same},
			{"Amelie", "Amélie", 92, same},
			{"Łódź", "Lodz", 0, same},
			{"Η Θάλασσα", "Η ΘΑΛΑΣΣΑ", 90, same},
			{"Ёлки", "Елки", 90, same},
			{"Dune: Part Two", "Dune - Part Two", 90, same},
			{"Rosé", "Rose", 120, refused},
			{"Crème", "Créme", 90, refused},
			{"Mắt", "Mất", 120, another},
			{"Мой", "Мои", 90, another},
			{"दिल", "दल", 90, another},
			{"カラス", "ガラス", 90, another},
			{"1.5", "15", 90, another},
		} {
			day := fmt.Sprintf("02-%02d 18:00", i+1)
			first, typed := f.App.Show(f.apply(shows(at("1", day, c.stored))).ShowIDs[0]), at("2", day, c.typed)
			typed.Minutes = c.minutes
			got := refused
			if report, err := f.Apply(f.Context(), shows(typed), false); err != nil {
				testkit.Contains(f, err.Error(), c.stored, "may or may not be")
			} else if f.App.Show(report.ShowIDs[0]).Movie == first.Movie {
				got = same
			} else {
				got = another
			}
			if got != c.want {
				f.Errorf("%q beside %q is %s, want %s", c.typed, c.stored, got, c.want)
			}
		}
	})
}

func TestTwoSpellingsInOneImportMakeOneFilm(t *testing.T) {
	each(t, func(f *fixture) {
		changes := venue(rio(), at("1", "01-23 18:00", "Monsoon Cafe"), at("2", "01-23 18:00", "Monsoon Café"))
		changes.Releases = release("MONSOON CAFE", "2031-01-09 18:00", nil).Releases
		report := f.apply(changes)
		testkit.Contains(f, report.String(), "Movies:  1 added, 0 updated, 0 unchanged")
		for _, id := range report.ShowIDs {
			testkit.Contains(f, f.App.Show(id).Movie.Title, "Monsoon Café")
			f.wantOpening(id, "2031-01-09T18:00:00Z", false)
		}
		testkit.Contains(f, f.apply(changes).String(), "Nothing changed.")

		_, _, err := f.AddMovie(f.Context(), catalog.Release{Title: "Monsoon Cafe"})
		testkit.Contains(f, fmt.Sprint(err), `much like "Monsoon Café"`)
	})
}

func TestACinemaOrAScreenWithoutItsAccentsIsNotAddedAgain(t *testing.T) {
	each(t, func(f *fixture) {
		file := func(cinema, city, screen string) string {
			return strings.NewReplacer("'Rio'", cinema, "'London'", city).Replace(rioFile) + "screen = [{ name = " + screen + ", plan = 'A rr' }]"
		}
		f.imports(file("'Río'", "'Malmö'", "'Salón'"))
		testkit.Contains(f, f.imports(file("'Ri\u0301o'", "'Malmo\u0308'", "'Salo\u0301n'")).String(), "Nothing changed.")
		f.refusesFile(file("'Rio'", "'Malmö'", "'Salón'"), `much like "Río" in "Malmö"`)
		f.refusesFile(file("'Río'", "'Malmo'", "'Salón'"), `much like "Río" in "Malmö"`)
		f.refusesFile(file("'Río'", "'Malmö'", "'Salon'"), `much like "Salón"`)
		testkit.Contains(f, f.imports(file("'Río'", "'Malmö'", "'Salon', plan = 'A r' }, { name = 'Salón'")).String(), "Screens: 1 added")
	})
}
