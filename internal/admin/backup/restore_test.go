package backup_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func restore(t *testing.T, location string, file []byte) error {
	_, err := backup.Restore(t.Context(), location, bytes.NewReader(file), testapp.Epoch, nil)
	return err
}

func someBackup(t *testing.T) []byte {
	c := openCinema(t, testdb.EmptySQLite(t), "stripe")
	c.Confirm(c.hold(c.Evening, "A1"))
	return testkit.Get(io.ReadAll(c.backUp()))
}

// rewritten changes what is inside a backup, and gives it a checksum that is right.
func rewritten(file []byte, change func([]byte) []byte) []byte {
	reader := testkit.Get(zstd.NewReader(nil))
	defer reader.Close()
	return testkit.Get(zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))).EncodeAll(change(testkit.Get(reader.DecodeAll(file, nil))), nil)
}

// flipped changes one bit, at an index or soon after. It passes over those that only point a match at the same bytes elsewhere.
func flipped(file []byte, at int) []byte {
	reader := testkit.Get(zstd.NewReader(nil))
	defer reader.Close()
	for ; ; at++ {
		damaged := slices.Clone(file)
		damaged[at] ^= 0x10
		if _, err := reader.DecodeAll(damaged, nil); err != nil {
			return damaged
		}
	}
}

func replacing(old, next string) func([]byte) []byte {
	return func(inside []byte) []byte { return bytes.Replace(inside, []byte(old), []byte(next), 1) }
}

func TestABackupThatCannotBeRestoredLeavesTheTargetAsItWas(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, location string) {
		file := someBackup(t)
		refused := func(what string, file []byte, want string) {
			t.Helper()
			if err := restore(t, location, file); err == nil || !strings.Contains(err.Error(), want) {
				t.Fatalf("%s: got %v, want %q", what, err, want)
			}
		}
		for _, at := range []int{0, 3, 20, len(file) / 2, len(file) - 5, len(file) - 1} {
			refused(fmt.Sprint("cut at ", at), file[:at], "cut short")
			refused(fmt.Sprint("a bit flipped at ", at), flipped(file, at), "not a whole Usher backup")
		}
		refused("another kind of file", []byte("SQLite format 3\x00"), "does not begin like one")
		refused("two backups in one", slices.Concat(file, file), "damaged")
		refused("without its last table", rewritten(file, func(inside []byte) []byte { return inside[:len(inside)-1] }), "cut short")
		refused("other tables", rewritten(file, replacing(`"cities"`, `"towns;"`)), "tables are not those")
		refused("a later release's", rewritten(file, replacing(fmt.Sprint(`version":`, store.Current.Version()), `version":9`)), "version 9, from a newer Usher")

		if store.IsPostgres(location) {
			if tables := shape(t, connect(t, location)); len(tables) > 0 {
				t.Errorf("the database has the tables %v", tables)
			}
		} else if files := filesIn(filepath.Dir(location)); files != nil {
			t.Errorf("the folder has %v", files)
		}
		testkit.Must(t, restore(t, location, file))
	})
}

func TestARestoreOverwritesNothing(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, location string) {
		st := testkit.Get(store.Open(t.Context(), location))
		defer st.Close()
		testkit.Get(st.Secret(t.Context(), "tickets"))
		before := contents(t, st.DB())
		if err := restore(t, location, someBackup(t)); !errors.Is(err, store.ErrNotEmpty) {
			t.Errorf("got %v", err)
		}
		if after := contents(t, st.DB()); !reflect.DeepEqual(after, before) {
			t.Errorf("the database has %v, and had %v", after, before)
		}
	})
}

func TestARestoredFileIsPrivateAndNeverMeetsTheLogOfAnother(t *testing.T) {
	t.Parallel()
	file, location := someBackup(t), testdb.EmptySQLite(t)
	testkit.Must(t, os.WriteFile(location+"-wal", []byte("of a database that was moved away"), 0o600))
	if err := restore(t, location, file); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
	testkit.Must(t, errors.Join(os.Remove(location+"-wal"), restore(t, location, file)))
	if got := fmt.Sprint(filesIn(filepath.Dir(location)), testkit.Get(os.Stat(location)).Mode()); got != "[usher.db] -rw-------" {
		t.Errorf("the folder has %s", got)
	}
}

func TestALaterReleaseRestoresABackupAtItsVersionAndThenMigrates(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, location string) {
		later := laterRelease(`
			ALTER TABLE cities RENAME COLUMN name TO title;
			CREATE TABLE regions (name TEXT NOT NULL);
			INSERT INTO regions SELECT 'Greater ' || title FROM cities;`)
		testkit.Must(t, backup.RestoreAs(t.Context(), later, location, bytes.NewReader(someBackup(t)), testapp.Epoch))

		var region string
		var version int
		testkit.Get(sqldb.Get(t.Context(), connect(t, location), []any{&region, &version}, "SELECT name, (SELECT max(version) FROM schema_versions) FROM regions"))
		if region != "Greater Pune" || version != later.Version() {
			t.Errorf("the region is %q at version %d", region, version)
		}
	})
}

// Webhooks and emails are known by the number of their event, and live maps resume from one.
func TestARestoredDatabaseReusesNoIDAndNoEventNumber(t *testing.T) {
	t.Parallel()
	c := openCinema(t, testdb.EmptySQLite(t), "stripe")
	c.hold(c.Evening, "A1")
	file := testkit.Get(io.ReadAll(c.backUp()))
	lost := c
	for range 2 { // the second restore loses what came after the first
		lostHold, lostSeats := lost.hold(c.Evening, "B1"), testkit.Get(lost.Sales.Seats(t.Context(), c.Evening))
		c.Clock.Advance(time.Second)
		restored := c.restored(bytes.NewReader(file), testdb.EmptySQLite(t))
		if seats := testkit.Get(restored.Sales.Seats(t.Context(), c.Evening)); seats.Version <= lostSeats.Version {
			t.Errorf("the show is at version %d, and had got to %d", seats.Version, lostSeats.Version)
		}
		if hold := restored.hold(c.Evening, "B2"); hold.ID.Number <= lostHold.ID.Number {
			t.Errorf("the hold %s came after %s", hold.ID, lostHold.ID)
		}
		resumed, fresh := testkit.Get(restored.Live.Watch(t.Context(), catalog.OnlineChannel, c.Evening, lostSeats.Version)), testkit.Get(restored.Live.Watch(t.Context(), catalog.OnlineChannel, c.Evening, 0))
		if !bytes.Equal(resumed.First, fresh.First) {
			t.Errorf("a map of the lost history was sent %s", resumed.First)
		}
		lost = restored
	}
}
