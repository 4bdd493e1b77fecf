package importer_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/importer"
)

const header = "city,cinema,screen,movie,start,minutes\n"

const regal = `[[cinema]]
name = "Regal"
city = "Pune"
timezone = "Asia/Kolkata"
currency = "INR"
prices = { regular = "200" }
`

func file(name, text string) importer.File { return importer.File{Name: name, Data: []byte(text)} }

func read(main importer.File, plans ...importer.File) (catalog.Changes, error) {
	return importer.Read(importer.Options{}, []importer.File{main}, plans...)
}

func mustRead(t *testing.T, main importer.File, plans ...importer.File) catalog.Changes {
	t.Helper()
	changes, err := read(main, plans...)
	if err != nil {
		t.Fatal(err)
	}
	return changes
}

// wantProblems checks that err has exactly these problems. Each is its source, ": " and a part of its message.
func wantProblems(t *testing.T, err error, want ...string) {
	t.Helper()
	problems, _ := errors.AsType[catalog.Problems](err)
	if len(problems) != len(want) || !errors.Is(err, fault.Invalid) {
		t.Errorf("got %v\nwant %q", err, want)
		return
	}
	for i, problem := range problems {
		if source, part, _ := strings.Cut(want[i], ": "); problem.Source != source || !strings.Contains(problem.Message, part) {
			t.Errorf("got %q, want %q", problem, want[i])
		}
	}
}
