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
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

// process is another server on the cinema's database, with nightly backups.
func (c *cinema) process(folder string) *backup.Service {
	st := testkit.Get(store.Open(c.Context(), c.Location))
	c.Cleanup(func() { st.Close() })
	return backup.New(st, c.Clock.Now, backup.Options{Folder: folder, Prefix: "usher", Keep: 2})
}

func TestThereIsOneBackupForEachNightThatAServerSeesAndTheLatestAreKept(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, location string) {
		c, folder := openCinema(t, location, "stripe"), t.TempDir()
		for _, name := range []string{"usher-mine.backup", "usher-2031-01-01-0300.backup.partial-1"} {
			testkit.Must(t, os.WriteFile(filepath.Join(folder, name), nil, 0o600))
		}
		processes := []*backup.Service{c.process(folder), c.process(folder), c.process(folder)}
		after := func(wait time.Duration, want ...string) {
			t.Helper()
			c.Clock.Advance(wait)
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

		last := testkit.Get(processes[0].Status(t.Context())).Last
		file := testkit.Get(os.ReadFile(last.File))
		if filepath.Base(last.File) != third || last.Bytes != int64(len(file)) || !last.At.Equal(c.Now()) {
			t.Errorf("the last backup is given as %+v", last)
		}
		c.Location = testdb.EmptySQLite(t)
		testkit.Must(t, restore(t, c.Location, file))
		if status := testkit.Get(c.process(folder).Status(t.Context())); status != (backup.Status{}) {
			t.Errorf("the restored database says %+v", status)
		}
	})
}

func TestAFailedNightlyBackupIsKnownToEveryProcessAndTriedAgainInAnHour(t *testing.T) {
	t.Parallel()
	c, folder := openCinema(t, testdb.EmptySQLite(t), "stripe"), filepath.Join(t.TempDir(), "nightly")
	one, other := c.process(folder), c.process(folder)
	testkit.Must(t, os.WriteFile(folder, nil, 0o600))
	if one.Nightly(t.Context()) == nil {
		t.Fatal("a backup was made in a folder that is a file")
	}
	c.Clock.Advance(59 * time.Minute)
	testkit.Must(t, errors.Join(os.Remove(folder), other.Nightly(t.Context())))
	if status := testkit.Get(other.Status(t.Context())); !strings.Contains(status.Failure.Cause, "not a directory") || status.Last.File != "" {
		t.Errorf("the status is %+v", status)
	}
	c.Clock.Advance(time.Minute)
	testkit.Must(t, other.Nightly(t.Context()))
	if status := testkit.Get(one.Status(t.Context())); status.Failure.Cause != "" || status.Last.File == "" {
		t.Errorf("the status is %+v", status)
	}
}

func TestADatabaseThatTakesNoWritesIsStillBackedUpAndSaysSo(t *testing.T) {
	t.Parallel()
	c, folder := openCinema(t, testdb.EmptySQLite(t), "stripe"), t.TempDir()
	testkit.Must(t, execute(t, c.Store.DB(), "CREATE TRIGGER jam BEFORE INSERT ON settings BEGIN SELECT RAISE(ABORT, 'jammed'); END"))
	p := c.process(folder)
	if err := p.Nightly(t.Context()); err == nil || len(filesIn(folder)) != 1 || !strings.Contains(testkit.Get(p.Status(t.Context())).Failure.Cause, "jammed") {
		t.Errorf("got %v, the files %v and %+v", err, filesIn(folder), testkit.Get(p.Status(t.Context())))
	}
}

func TestADatabaseWithoutACinemaPushesNoBackupOut(t *testing.T) {
	t.Parallel()
	c, folder := &cinema{App: testapp.Setup{NoCinema: true}.Open(t, testdb.EmptySQLite(t))}, t.TempDir()
	testkit.Must(t, c.process(folder).Nightly(t.Context()))
	if files := filesIn(folder); files != nil {
		t.Errorf("the folder has %v", files)
	}
}
