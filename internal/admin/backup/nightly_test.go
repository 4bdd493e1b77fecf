package backup_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

// process is another server on the cinema's database, with nightly backups.
func (c *cinema) process(folder string) *backup.Service {
	st := get(store.Open(c.t.Context(), c.location))
	c.t.Cleanup(func() { st.Close() })
	return backup.New(st, c.clock.Now, backup.Options{Folder: folder, Prefix: "usher", Keep: 2})
}

func TestThereIsOneBackupForEachNightThatAServerSeesAndTheLatestAreKept(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		c, folder := openCinema(t, location, "stripe"), t.TempDir()
		for _, name := range []string{"usher-mine.backup", "usher-2031-01-01-0300.backup.partial-1"} {
			must(t, os.WriteFile(filepath.Join(folder, name), nil, 0o600))
		}
		processes := []*backup.Service{c.process(folder), c.process(folder), c.process(folder)}
		after := func(wait time.Duration, want ...string) {
			t.Helper()
			c.clock.Advance(wait)
			var together sync.WaitGroup
			for _, p := range processes {
				together.Go(func() {
					if err := p.Nightly(t.Context()); err != nil {
						t.Error(err)
					}
				})
			}
			together.Wait()
			if got := filesIn(folder); !slices.Equal(got, append(want, "usher-mine.backup")) {
				t.Fatalf("the folder has %v, want %v", got, want)
			}
		}
		const first, second, third = "usher-2031-01-20-1130.backup", "usher-2031-01-21-0300.backup", "usher-2031-01-24-0900.backup"
		after(0, first)
		after(15*time.Hour+29*time.Minute, first)
		after(time.Minute, first, second)
		after(78*time.Hour, second, third) // the machine was off until morning

		last := get(processes[0].Status(t.Context())).Last
		file := get(os.ReadFile(last.File))
		if filepath.Base(last.File) != third || last.Bytes != int64(len(file)) || !last.At.Equal(c.Now()) {
			t.Errorf("the last backup is given as %+v", last)
		}
		c.location = testdb.SQLite(t)
		must(t, restore(t, c.location, file))
		if status := get(c.process(folder).Status(t.Context())); status != (backup.Status{}) {
			t.Errorf("the restored database says %+v", status)
		}
	})
}

func TestAFailedNightlyBackupIsKnownToEveryProcessAndTriedAgainInAnHour(t *testing.T) {
	t.Parallel()
	c, folder := openCinema(t, testdb.SQLite(t), "stripe"), filepath.Join(t.TempDir(), "nightly")
	one, other := c.process(folder), c.process(folder)
	must(t, os.WriteFile(folder, nil, 0o600))
	if one.Nightly(t.Context()) == nil {
		t.Fatal("a backup was made in a folder that is a file")
	}
	c.clock.Advance(59 * time.Minute)
	must(t, errors.Join(os.Remove(folder), other.Nightly(t.Context())))
	if status := get(other.Status(t.Context())); !strings.Contains(status.Failure.Cause, "not a directory") || status.Last.File != "" {
		t.Errorf("the status is %+v", status)
	}
	c.clock.Advance(time.Minute)
	must(t, other.Nightly(t.Context()))
	if status := get(one.Status(t.Context())); status.Failure.Cause != "" || status.Last.File == "" {
		t.Errorf("the status is %+v", status)
	}
}

func TestADatabaseThatTakesNoWritesIsStillBackedUpAndSaysSo(t *testing.T) {
	t.Parallel()
	c, folder := openCinema(t, testdb.SQLite(t), "stripe"), t.TempDir()
	must(t, execute(t, c.Store.DB(), "CREATE TRIGGER jam BEFORE INSERT ON settings BEGIN SELECT RAISE(ABORT, 'jammed'); END"))
	p := c.process(folder)
	if err := p.Nightly(t.Context()); err == nil || len(filesIn(folder)) != 1 || !strings.Contains(get(p.Status(t.Context())).Failure.Cause, "jammed") {
		t.Errorf("got %v, the files %v and %+v", err, filesIn(folder), get(p.Status(t.Context())))
	}
}

func TestADatabaseWithoutACinemaPushesNoBackupOut(t *testing.T) {
	t.Parallel()
	c, folder := &cinema{t: t, location: testdb.SQLite(t), clock: new(testapp.Clock)}, t.TempDir()
	must(t, c.process(folder).Nightly(t.Context()))
	if files := filesIn(folder); files != nil {
		t.Errorf("the folder has %v", files)
	}
}
