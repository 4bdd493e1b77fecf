package importer_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

const onePlanFile = regal + "[[cinema.screen]]\nname = '1'\nplan_file = 'plan.txt'\n"

func write(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestImportNamesUnreadableRowsAndClashesTogether(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		st, err := store.Open(t.Context(), location)
		if err != nil {
			t.Fatal(err)
		}
		defer st.Close()
		service, folder := programme.New(st, new(testapp.Clock).Now), t.TempDir()
		write(t, folder, "plan.txt", "A rrr\r\n")
		const sound = header + "Pune,Regal,1,Sholay,2031-01-23 17:30,204\n"
		venue, week := write(t, folder, "v.toml", onePlanFile), write(t, folder, "week.csv", sound+
			"Pune,Regal,1,Don,soon,166\nPune,Regal,1,Don,2031-01-23 20:00,166\nPune,Regal,9,Don,2031-01-24 20:00,166\n")

		_, err = importer.Import(t.Context(), service, importer.Options{}, false, venue, week)
		wantProblems(t, err, week+":2: "+week+":4", week+":3: soon", week+`:5: no screen "9"`)

		write(t, folder, "week.csv", sound)
		report, err := importer.Import(t.Context(), service, importer.Options{}, false, venue, week)
		if err != nil || report.Cinemas.Added != 1 || report.Shows.Added != 1 {
			t.Errorf("got %v, %v", report, err)
		}
	})
}

func TestLaterFilesCorrectEarlierOnes(t *testing.T) {
	screen := func(name, plan string) string { return "[[cinema.screen]]\nname='" + name + "'\nplan='" + plan + "'\n" }
	changes, err := importer.Read(importer.Options{}, []importer.File{
		file("a.toml", regal+screen("1", "A r")+screen("2", "A r")),
		file("a.csv", header+"Pune,Regal,1,Don,2031-01-23 09:00,90\nPune,Regal,1,Don,2031-01-23 17:30,90"),
		file("b.toml", regal+"tax = 18\n"+screen("2", "A rr")),
		file("b.csv", header+"PUNE,regal,1,Sholay,2031-01-23 5:30pm,204"),
	})
	if err != nil || len(changes.Venues) != 1 || len(changes.Screenings) != 2 {
		t.Fatalf("got %+v, %v", changes, err)
	}
	venue := changes.Venues[0]
	if venue.Tax != 18 || len(venue.Screens) != 2 || venue.Screens[1].Plan != "A rr" || changes.Screenings[1].Movie != "Sholay" {
		t.Errorf("got %+v", changes)
	}
}

func TestUploadsNeverReadTheDisk(t *testing.T) {
	plan := write(t, t.TempDir(), "plan.txt", "A rrr")
	_, err := read(file("v.toml", strings.Replace(onePlanFile, "plan.txt", plan, 1)))
	wantProblems(t, err, "v.toml:9: not among the files")
}

func TestFilesThatCannotBeReadSayWhy(t *testing.T) {
	_, missing := importer.Import(t.Context(), nil, importer.Options{}, true, filepath.Join(t.TempDir(), "gone.csv"))
	_, huge := read(importer.File{Name: "a.csv", Data: make([]byte, importer.MaxFileSize+1)})
	_, long := read(file("a.csv", header+strings.Repeat(",\n", catalog.MaxScreenings+1)))
	_, encoding := importer.Read(importer.Options{Encoding: "klingon"}, nil)
	if !errors.Is(missing, fault.NotFound) || !errors.Is(huge, fault.TooLarge) || !errors.Is(long, fault.TooLarge) || !errors.Is(encoding, fault.Invalid) {
		t.Errorf("got %v; %v; %v; %v", missing, huge, long, encoding)
	}
	_, err := read(file("week.xls", ""))
	wantProblems(t, err, "week.xls: .xlsx")
}
