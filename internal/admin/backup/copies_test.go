package backup

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/admin/backup/bucket"
)

func TestAGenerationGoesOnlyWhenAWholeOneHasReplacedIt(t *testing.T) {
	now := time.Date(2031, 1, 20, 0, 0, 0, 0, time.UTC)
	// Each generation is named by its age in hours. With a ? it lacks its snapshot.
	for generations, want := range map[string]string{
		"0 24 48 72":                "72",
		"0 500 600 700":             "700",
		"0 1 2 3 47 49":             "49",
		"0 1? 2":                    "1?",
		"0? 100 200 300 400":        "",
		"0 1 2 3 4 5 6 7 8 9 10 11": "10 11",
	} {
		files := []bucket.File{{Name: "nightly/2020-01-01-030000Z.backup.age"}, {Name: "notes.txt"}, {Name: "continuous/notes.txt"}}
		names := strings.Fields(generations)
		for _, name := range names {
			var age time.Duration
			_, _ = fmt.Sscan(strings.TrimSuffix(name, "?"), &age)
			files = append(files, bucket.File{Name: "continuous/" + name + "/0/change", StoredAt: now.Add(-age * time.Hour)})
			if !strings.HasSuffix(name, "?") {
				files = append(files, bucket.File{Name: "continuous/" + name + "/9/snapshot"})
			}
		}
		var got []string
		for _, c := range outdated(group(files), "continuous/"+names[0]) {
			got = append(got, strings.TrimPrefix(c.Name, "continuous/"))
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("of %s, %v go, want %s", generations, got, want)
		}
	}
}
