package importer_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
)

// checkSoundOrRefused is what holds for any input: it is refused with a code, or all that it gives passes the catalog's checks.
func checkSoundOrRefused(t *testing.T, changes catalog.Changes, err error) {
	t.Helper()
	if err != nil && fault.CodeOf(err) == "" {
		t.Fatalf("no code on %v", err)
	}
	var problems catalog.Problems
	for _, venue := range changes.Venues {
		problems = append(problems, venue.Check()...)
	}
	for _, screening := range changes.Screenings {
		problems = append(problems, screening.Check()...)
	}
	for _, coupon := range changes.Coupons {
		problems = append(problems, coupon.Check()...)
	}
	if len(problems) > 0 {
		t.Fatalf("accepted in spite of %v", problems)
	}
}

func fuzzFile(f *testing.F, name string, seeds ...string) {
	f.Helper()
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		changes, err := read(file(name, text))
		checkSoundOrRefused(t, changes, err)
	})
}

func FuzzVenueFile(f *testing.F) {
	fuzzFile(f, "v.toml", regal, everyKey, "cinema = [{ screen = [{ plan = '''\nA r''' }] }]")
}

func FuzzCSV(f *testing.F) {
	fuzzFile(f, "a.csv", header+`a,b,c,"d, e",2031-01-23 17:30,90`,
		"Week\ncity;cinema;screen;film;date;time;tags;Price_a\na;b;c;d;Thu 23 Jan 2031;7.30pm +01;x|y;9,50")
}

// FuzzWorksheet varies the XML inside a workbook, since hardly any change to the zip itself gets past its checksums.
func FuzzWorksheet(f *testing.F) {
	const sheet = "xl/worksheets/sheet1.xml"
	data := workbook(f, nil, headings("Start"), amelieAt(formatted{day, dateAndTime})).Data
	book, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		f.Fatal(err)
	}
	seed, err := fs.ReadFile(book, sheet)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, xml []byte) {
		var changed bytes.Buffer
		out := zip.NewWriter(&changed)
		err := out.AddFS(fstest.MapFS{sheet: {Data: xml}})
		for _, part := range book.File {
			if part.Name != sheet {
				err = errors.Join(err, out.Copy(part))
			}
		}
		if err := errors.Join(err, out.Close()); err != nil {
			t.Fatal(err)
		}
		changes, err := read(file("a.xlsx", changed.String()))
		checkSoundOrRefused(t, changes, err)
	})
}

func FuzzPretixPlan(f *testing.F) {
	f.Add(hall(zone("L", 0, row("A", 0, "1@0 2@25 2@25")), zone("R", 90, row("A", 0, "1@0,1e9"))))
	f.Add(hall(zone("", 0, row("1", 0, "1@0 2@25"))))
	f.Fuzz(func(t *testing.T, plan string) {
		changes, err := read(file("v.toml", drawnHall), file("hall.json", plan))
		checkSoundOrRefused(t, changes, err)
	})
}
