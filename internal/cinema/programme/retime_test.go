package programme_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/testkit"
)

func TestANewTimeWithoutAnIDStopsAnImportUntilTheOperatorChooses(t *testing.T) {
	each(t, func(f *fixture) {
		ids := f.apply(venue(rio(), at("1", "01-23 12:00", "A"), at("1", "01-23 18:00", "A"), at("1", "01-24 18:00", "B"))).ShowIDs
		upload := func(answer catalog.ChangedTimes, rows ...string) error {
			text := sixColumns + "\nLondon,Rio," + strings.Join(rows, ",90\nLondon,Rio,") + ",90"
			files := []importer.File{{Name: "a.csv", Data: []byte(text)}}
			_, err := importer.Upload(f.Context(), f.Service, importer.Options{ChangedTimes: answer}, false, files)
			return err
		}
		for _, rows := range [][]string{
			{"1,A,2031-01-23 18:15"}, {"1,A,2031-01-24 00:15"}, {"2,A,2031-01-23 18:00"},
			{"1,A,2031-01-24 15:00", "1,A,2031-01-23 12:00", "1,B,2031-01-24 18:00"},
		} {
			got := fmt.Sprint(upload("", rows...))
			testkit.Contains(f, got, `may be a new time for "A" (Rio, screen 1, 2031-01-23 18:00)`, "--replace", "--add")
			if !strings.HasPrefix(got, "a.csv:2: ") {
				f.Errorf("there is more than the question: %s", got)
			}
		}
		testkit.Contains(f, fmt.Sprint(upload("both", "1,A,2031-01-23 20:00")), "must be replace or add")
		f.wantShows("1 01-23 12:00 A", "1 01-23 18:00 A", "1 01-24 18:00 B")

		f.Must(upload(catalog.ReplaceTimes, "1,A,2031-01-23 18:15"))
		if start := f.App.Show(ids[1]).Start; start.Minute() != 15 {
			f.Errorf("the show starts at %s", start)
		}
		f.book(ids[1], 1)
		testkit.Contains(f, fmt.Sprint(upload(catalog.ReplaceTimes, "1,A,2031-01-23 20:00")), "has seats sold or held")
		f.Must(upload(catalog.AddTimes, "1,A,2031-01-23 20:00"))
		// Another day, another screen's own programme and a day in full leave no doubt.
		f.Must(upload("", "1,A,2031-01-25 18:00", "2,A,2031-01-23 15:00"))
		f.Must(upload("", "1,B,2031-01-24 18:00", "1,B,2031-01-24 21:00"))
		f.wantShows("1 01-23 12:00 A", "2 01-23 15:00 A", "1 01-23 18:15 A", "1 01-23 20:00 A", "1 01-24 18:00 B", "1 01-24 21:00 B", "1 01-25 18:00 A")
	})
}
