package programme_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit"
)

const (
	rioFile    = "[[cinema]]\nname = 'Rio'\ncity = 'London'\ntimezone = 'Europe/London'\ncurrency = 'GBP'\nprices = { regular = 9, premium = 12 }\n"
	sixColumns = "city,cinema,screen,movie,start,minutes"
)

// upload imports files, which are programmes unless they begin as a venue file does.
func (f *fixture) upload(texts ...string) (catalog.Report, error) {
	var files []importer.File
	for i, text := range texts {
		name := fmt.Sprint(i+1, ".csv")
		if strings.HasPrefix(text, "[[") {
			name = fmt.Sprint(i+1, ".toml")
		}
		files = append(files, importer.File{Name: name, Data: []byte(text)})
	}
	return importer.Upload(f.Context(), f.Service, importer.Options{}, false, files)
}

func (f *fixture) imports(texts ...string) catalog.Report {
	f.Helper()
	report, err := f.upload(texts...)
	f.Must(err)
	return report
}

func (f *fixture) refusesFile(text string, parts ...string) {
	f.Helper()
	_, err := f.upload(text)
	testkit.Contains(f, fmt.Sprint(err), parts...)
}

func (f *fixture) onlyCinema() *catalog.Cinema {
	f.Helper()
	all, err := f.Search.AllCinemas(f.Context())
	if f.Must(err); len(all) != 1 {
		f.Fatalf("there are %d cinemas", len(all))
	}
	return all[0]
}

func (f *fixture) inOffice(edit func(*catalog.Venue)) {
	f.Helper()
	_, err := f.EditCinema(f.Context(), f.onlyCinema().ID, func(v *catalog.Venue) error { edit(v); return nil })
	f.Must(err)
}

func (f *fixture) wantChanges(report catalog.Report, want string) {
	f.Helper()
	if len(report.Changes) != 1 || !strings.HasSuffix(report.Changes[0], ": "+want) {
		f.Errorf("got %q, want %q", report.Changes, want)
	}
}

func TestAnAbsentColumnKeepsADetailAndAnEmptyCellClearsIt(t *testing.T) {
	each(t, func(f *fixture) {
		const row = "\nLondon,Rio,1,Gala,2031-01-23 18:00,90"
		const full = sixColumns + ",id,rating,language,format,tags,on_sale,waiting_room,price_regular,price_premium" + row + ",a,15,French,70mm,gala,2031-01-10 09:00,yes,30,40"
		f.apply(venue(rio()))
		f.imports(full)
		testkit.Contains(f, f.imports(sixColumns+row).String(), "Nothing changed.")
		if report := f.imports("city,cinema,screen,movie,start\nLondon,Rio,1,Gala,2031-01-23 18:00"); len(report.Changes)+len(report.Notes) > 0 {
			f.Errorf("without minutes: %s", report)
		}
		f.wantChanges(f.imports(sixColumns+",rating,Price Premium"+row+",,"),
			`rating from "15" to none, prices from "premium £40.00, regular £30.00" to "regular £30.00"`)
		f.wantChanges(f.imports(full, sixColumns+",id,price_premium"+row+",a,"), `rating from none to "15"`)

		f.refusesFile(sixColumns+",id\nLondon,Rio,1,Gala,2031-01-09 18:00,90,a", "on_sale 2031-01-10 09:00 is not before")
		f.wantChanges(f.imports("city,cinema,screen,movie,start\nLondon,Rio,1,Other,2031-01-23 18:00"),
			`movie from "Gala" to "Other", minutes from "90" to none, rating from "15" to none, language from "French" to none, format from "70mm" to none, tags from "gala" to none`)

		inYen, s := rio(), at("1", "01-23 18:00", "Other")
		inYen.Currency = "JPY"
		f.refuse(venue(inYen, s), "in the old currency")
		s.Clear = []string{"on_sale"}
		f.wantChanges(f.apply(shows(s)), `minutes from none to "90", on_sale from "2031-01-10 09:00" to none`)
		s.Clear = []string{"ratings"}
		f.refuse(shows(s), `clear has "ratings"`)
	})
}

func TestAVenueFileLeavesTheOfficesTermsAndEndsItsOwn(t *testing.T) {
	each(t, func(f *fixture) {
		f.imports(rioFile + "surcharges = [{ percent = 10 }]\nloyalty = 5")
		f.inOffice(func(v *catalog.Venue) {
			v.Tax, v.Refunds, v.Payments, v.Locale = 20, []catalog.RefundTier{}, []string{"counter"}, "cy-GB"
			v.Prices["box"], v.Prices["regular"], v.MaxHold = 3000, 1000, 20*time.Minute
		})
		f.inOffice(func(v *catalog.Venue) { v.Fee.Amount = 50 })
		report := f.imports(rioFile + "loyalty = 5")
		f.wantChanges(report, "surcharges")
		testkit.Contains(f, report.String(), "through the API: fee, locale, max_hold, payments, prices.box, prices.regular, refunds, tax")
		if c := f.onlyCinema(); c.Tax != 20 || len(c.Refunds)+len(c.Surcharges) > 0 || c.Prices["box"] != 3000 || c.Prices["regular"] != 1000 {
			f.Errorf("stored %+v", c)
		}
		testkit.Contains(f, f.imports(rioFile+"loyalty = 5").String(), "Nothing changed.")
		f.refusesFile(rioFile+"hold = '30m'", "max_hold must be at least", "set in the office")
		f.refusesFile(strings.Replace(rioFile, "GBP", "JPY", 1), "fee was set in GBP", "prices.box was set in GBP")

		// A term that is spelt out as nothing counts as given, and one that is given just as it is becomes the file's.
		f.refusesFile(rioFile+"loyalty = 5\ntax = 0", "a conflict", `tax from "20" to none`)
		testkit.Contains(f, f.imports(rioFile+"loyalty = 5\npayments = ['counter']").String(), "Nothing changed.")
		f.wantChanges(f.imports(rioFile), `loyalty from "5" to none, payments`)

		misspelt := rio()
		misspelt.Clear = []string{"fees"}
		f.refuse(venue(misspelt), `clear has "fees"`)
	})
}

func TestAnImportNamesTheShowsThatItSeemsToReplace(t *testing.T) {
	each(t, func(f *fixture) {
		ids := f.apply(venue(rio(), at("1", "01-23 10:00", "A"), at("1", "01-23 12:00", "A"), at("1", "01-23 14:00", "Not In The File"),
			at("1", "01-23 16:00", "A"), at("1", "01-23 18:00", "A"), at("1", "01-24 18:00", "A"), at("2", "01-23 18:00", "A"))).ShowIDs
		f.cancel(ids[1])
		f.Clock.Set(time.Date(2031, 1, 23, 11, 0, 0, 0, time.UTC))
		report := f.apply(shows(at("1", "01-23 16:00", "A"), at("1", "01-23 20:00", "A")))
		if report.Shows.Added != 1 || len(report.Notes) != 1 {
			f.Fatalf("got %s", report)
		}
		testkit.Contains(f, report.Notes[0], `"A" (Rio, screen 1, 2031-01-23 18:00), which is not in this import and stays on sale`, "delete or cancel it")

		edited, err := f.EditShow(f.Context(), ids[3], func(s *catalog.Screening) error { s.Minutes = 80; return nil })
		if f.Must(err); len(edited.Notes) > 0 {
			f.Errorf("an edit notes %q", edited.Notes)
		}
	})
}

func TestAnExportedShowIsKnownByItsIDWhereverItMoves(t *testing.T) {
	each(t, func(f *fixture) {
		ids := f.apply(venue(rio(), at("1", "01-24 18:00", "A"), at("1", "01-24 20:00", "B"))).ShowIDs
		first := time.Date(2031, 1, 24, 0, 0, 0, 0, time.UTC)
		week, err := f.Week(f.Context(), f.onlyCinema().ID, first)
		f.Must(err)
		exported := week.Screenings(first)
		testkit.Contains(f, f.apply(shows(exported...)).String(), "Nothing changed.")
		f.wantRevisions(ids, 1, 1)

		exported[0].Start = "2031-06-01 15:00"
		f.wantChanges(f.apply(shows(exported[0])), `start from "2031-01-24 18:00" to "2031-06-01 15:00"`)
		f.Must(f.DeleteShow(f.Context(), ids[1]))
		testkit.Contains(f, f.apply(shows(exported...)).String(), "Shows:   1 added, 0 updated, 1 unchanged")
		testkit.Contains(f, f.apply(shows(exported...)).String(), "Nothing changed.")

		f.Clock.Set(time.Date(2031, 6, 2, 0, 0, 0, 0, time.UTC))
		exported[0].Start = "2031-06-08 15:00"
		testkit.Contains(f, f.apply(shows(exported[0])).String(), "Shows:   1 added, 0 updated")
	})
}

func TestAFileWithACinemasFormerNameIsRefused(t *testing.T) {
	each(t, func(f *fixture) {
		f.apply(venue(rio()))
		f.inOffice(func(v *catalog.Venue) { v.Name = "Rio Dalston" })
		f.inOffice(func(v *catalog.Venue) { v.City = "Hackney" })
		const now = `"Rio" in "London" is now "Rio Dalston" in "Hackney"`
		f.refuse(venue(rio()), now)
		f.Service = f.Within(access.Only(f.onlyCinema().ID))
		f.refuse(shows(at("1", "01-23 18:00", "A")), now)

		f.Service = f.Within(access.AllCinemas())
		_, _, err := f.AddCinema(f.Context(), rio())
		f.Must(err)
		testkit.Contains(f, f.apply(venue(rio())).String(), "Screens: 2 added")
	})
}
