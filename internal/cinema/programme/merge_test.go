package programme_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/testkit"
)

const wholeFile = rioFile + `tax = 20
screen = [{ name = '1', plan = 'A rrrr.pp' }, { name = '2', plan = 'A rrr' }, { name = 'Attic', plan = 'A r' }]
[[movie]]
title = 'Dune'
on_sale = '2031-01-05 10:00'
[[coupon]]
code = 'FREE'
percent = 100
[[coupon]]
code = 'HALF'
percent = 50
`

const duneRow = sixColumns + "\nLondon,Rio,1,Dune,2031-01-23 18:00,90"

func (f *fixture) screens() []catalogstore.ScreenSetup {
	f.Helper()
	screens, err := f.ScreenSetups(f.Context(), f.onlyCinema().ID)
	f.Must(err)
	return screens
}

func (f *fixture) screenID(name string) catalog.ID {
	f.Helper()
	return catalog.ID(f.number("SELECT id FROM screens WHERE name = $1", name))
}

func (f *fixture) editScreen(name string, to catalog.Screen) {
	f.Helper()
	_, _, err := f.SaveScreen(f.Context(), f.onlyCinema().ID, programme.ScreenChange{ID: f.screenID(name), Screen: to})
	f.Must(err)
}

func (f *fixture) movieID(title string) catalog.ID {
	f.Helper()
	return catalog.ID(f.number("SELECT id FROM movies WHERE title = $1", title))
}

func (f *fixture) editMovie(title string, edit func(*catalog.Release)) error {
	_, err := f.EditMovie(f.Context(), f.movieID(title), func(r *catalog.Release) error { edit(r); return nil })
	return err
}

func (f *fixture) editCoupon(code string, edit func(*catalog.Coupon)) {
	f.Helper()
	_, err := f.EditCoupon(f.Context(), code, func(c *catalog.Coupon) error { edit(c); return nil })
	f.Must(err)
}

func (f *fixture) coupon(code string) catalog.Coupon {
	f.Helper()
	coupon, err := f.Coupon(f.Context(), code)
	f.Must(err)
	return coupon
}

// editEverything changes in the office each thing that wholeFile describes.
func (f *fixture) editEverything() {
	f.Helper()
	f.inOffice(func(v *catalog.Venue) { v.Name, v.Prices["regular"], v.Tax = "RIO", 1000, 0 })
	f.editScreen("2", catalog.Screen{Plan: "A rrrrr"})
	f.Must(f.RemoveScreen(f.Context(), f.onlyCinema().ID, f.screenID("Attic")))
	f.Must(f.editMovie("Dune", func(r *catalog.Release) { r.OnSale, r.WaitingRoom = "2031-01-20 10:00", new(true) }))
	f.Must(f.DeleteCoupon(f.Context(), "FREE"))
	f.editCoupon("HALF", func(c *catalog.Coupon) { c.Uses = 1 })
}

// wantEdits checks that all of editEverything still holds.
func (f *fixture) wantEdits(show catalog.ID) {
	f.Helper()
	if c := f.onlyCinema(); c.Name != "RIO" || c.Prices["regular"] != 1000 || c.Tax != 0 {
		f.Errorf("the cinema is %+v", c)
	}
	if screens := f.screens(); len(screens) != 2 || screens[1].Capacity != 5 {
		f.Errorf("the screens are %+v", screens)
	}
	f.wantOpening(show, "2031-01-20T10:00:00Z", true)
	if _, err := f.Coupon(f.Context(), "FREE"); !errors.Is(err, fault.NotFound) {
		f.Errorf("the withdrawn coupon: %v", err)
	}
	if half := f.coupon("HALF"); half.Uses != 1 {
		f.Errorf("the limited coupon is %+v", half)
	}
}

func TestAnImportAppliesOnlyWhatHasChangedInTheFile(t *testing.T) {
	each(t, func(f *fixture) {
		show := f.imports(wholeFile, duneRow).ShowIDs[0]
		f.editEverything()
		testkit.Contains(f, f.imports(wholeFile, duneRow).String(), "Nothing changed.", "prices.regular, tax", "coupon FREE was removed", "screen Attic was removed")
		f.wantEdits(show)

		f.imports(strings.NewReplacer("premium = 12", "premium = 13", "percent = 50", "percent = 40", "rrrr.pp", "rrrr.ppp").Replace(wholeFile))
		f.wantEdits(show)
		if f.onlyCinema().Prices["premium"] != 1300 || f.coupon("HALF").Percent != 40 || f.screens()[0].Capacity != 7 {
			f.Error("the file's own changes were not applied")
		}
	})
}

// conflicting changes in the file all that editEverything changes in the office.
var conflicting = strings.NewReplacer("regular = 9", "regular = 11", "'A rrr'", "'A rrrr'", "'A r'", "'A rr'", "01-05", "01-06",
	"percent = 100", "percent = 90", "percent = 50", "percent = 50\nuses = 9").Replace(wholeFile)

func TestAChangeOnBothSidesIsAConflict(t *testing.T) {
	each(t, func(f *fixture) {
		show := f.imports(wholeFile, duneRow).ShowIDs[0]
		f.editEverything()
		f.refusesFile(conflicting, "6 problems", "conflict", `regular £10.00" to "premium £12.00, regular £11.00"`, "screen 2", "screen Attic",
			`on_sale from "2031-01-20 10:00" to "2031-01-06 10:00"`, "coupon FREE", `uses from "1" to "9"`)
		f.wantEdits(show)

		// A file that agrees with the office has the value for its own again.
		f.imports(strings.Replace(wholeFile, "regular = 9", "regular = 10", 1))
		f.imports(wholeFile)
		if price := f.onlyCinema().Prices["regular"]; price != 900 {
			f.Errorf("the price is %d", price)
		}
	})
}

func TestAnAmountNeverPassesIntoAnotherCurrency(t *testing.T) {
	each(t, func(f *fixture) {
		const fiver = "[[coupon]]\ncode = 'FIVER'\namount = 5\ncurrency = 'GBP'\n"
		f.imports(rioFile + fiver)
		f.inOffice(func(v *catalog.Venue) { v.Currency = "JPY" })
		f.editCoupon("FIVER", func(c *catalog.Coupon) { c.Currency = "JPY" })
		testkit.Contains(f, f.imports(rioFile+fiver).String(), "Nothing changed.")
		f.refusesFile(rioFile+"fee = { amount = 1 }", "fee is in GBP here")
		f.refusesFile(strings.Replace(fiver, "5", "6", 1), "conflict")
	})
}

func TestAFormerNameAddsNoSecondScreenOrFilm(t *testing.T) {
	each(t, func(f *fixture) {
		show := f.imports(wholeFile, duneRow).ShowIDs[0]
		f.editScreen("1", catalog.Screen{Name: "Stalls"})
		f.editScreen("Stalls", catalog.Screen{Name: "Main"})
		f.Must(f.editMovie("Dune", func(r *catalog.Release) { r.Title = "Dune (1984)" }))
		testkit.Contains(f, f.imports(wholeFile, duneRow).String(), "Nothing changed.", `"1" is now called "Main"`, `"Dune" is taken for "Dune (1984)"`)

		later := f.imports(strings.Replace(duneRow, "01-23", "01-24", 1)).ShowIDs[0]
		if s := f.App.Show(later); s.Screen != "Main" || s.Movie != f.App.Show(show).Movie || len(f.screens()) != 3 {
			f.Errorf("got %+v", s)
		}
		f.imports("[[coupon]]\ncode = 'SAND'\npercent = 5\nmovies = ['Dune']")
		testkit.Contains(f, strings.Join(f.coupon("SAND").Movies, "|"), "Dune (1984)")
		f.refusesFile(sixColumns+"\nLondon,Rio,1,Dune,2031-01-25 18:00,155", `"Dune" may or may not be "Dune (1984)"`)

		f.imports(strings.Replace(wholeFile, "screen = [", "screen = [{ name = 'Main', plan = 'A rrrr.pp' }, ", 1))
		if screens := f.screens(); len(screens) != 4 {
			f.Errorf("a file with both names gives %+v", screens)
		}
	})
}

func TestTheOperatorResolvesConflictsOnceAndNothingElse(t *testing.T) {
	for _, answer := range []catalog.OnConflict{catalog.KeepEdits, catalog.OverwriteEdits} {
		t.Run(string(answer), func(t *testing.T) {
			each(t, func(f *fixture) {
				show := f.imports(wholeFile, duneRow).ShowIDs[0]
				f.editEverything()
				files := []importer.File{{Name: "rio.toml", Data: []byte(conflicting)}}
				_, err := importer.Upload(f.Context(), f.Service, importer.Options{OnConflict: answer}, false, files)
				f.Must(err)
				testkit.Contains(f, f.imports(conflicting).String(), "Nothing changed.")
				if answer == catalog.KeepEdits {
					f.wantEdits(show)
					return
				}
				f.wantOpening(show, "2031-01-06T10:00:00Z", true)
				if c := f.onlyCinema(); c.Prices["regular"] != 1100 || c.Tax != 0 || len(f.screens()) != 3 || f.coupon("FREE").Percent != 90 || f.coupon("HALF").Uses != 9 {
					f.Errorf("the cinema is %+v, with %+v", c, f.screens())
				}
			})
		})
	}
}

func TestChangesThatAreNoImportHoldAndOutlastAnUnchangedFile(t *testing.T) {
	each(t, func(f *fixture) {
		f.imports(wholeFile)
		f.Must(f.DeleteCoupon(f.Context(), "FREE"))
		f.inOffice(func(v *catalog.Venue) { v.Prices["regular"], v.Loyalty = 1000, 5 })
		changes := venue(rio())
		changes.Coupons = []catalog.Coupon{{Code: "FREE", Percent: 100}, {Code: "HALF", Percent: 50, Uses: 1}}
		f.apply(changes)
		testkit.Contains(f, f.imports(wholeFile).String(), "Nothing changed.")
		if c := f.onlyCinema(); c.Prices["regular"] != 950 || c.Tax != 0 || c.Loyalty != 5 || f.coupon("FREE").Percent != 100 || f.coupon("HALF").Uses != 1 {
			f.Errorf("the cinema is %+v", c)
		}
	})
}
