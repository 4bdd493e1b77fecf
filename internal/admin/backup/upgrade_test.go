package backup_test

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

var quiet = slog.New(slog.DiscardHandler)

// laterRelease has one more migration than this one.
func laterRelease(migration string) *store.Schema {
	scripts := fstest.MapFS{"migrations/999_later.sql": {Data: []byte(migration)}}
	for _, script := range testkit.Get(filepath.Glob("../../store/migrations/*.sql")) {
		scripts["migrations/"+filepath.Base(script)] = &fstest.MapFile{Data: testkit.Get(os.ReadFile(script))}
	}
	return store.NewSchema(scripts)
}

func TestAMigrationComesAfterABackupAndStopsTheWritesOfOlderServers(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, location string) {
		ctx, o := t.Context(), backup.Options{Folder: t.TempDir(), Prefix: "usher", Keep: 1}
		testkit.Must(t, testkit.Get(backup.Open(ctx, location, o, quiet)).Close()) // an empty database needs no backup
		c, later := openCinema(t, location, "stripe"), laterRelease("CREATE TABLE regions (name TEXT NOT NULL)")
		refused := func(want string) func(*store.Store, error) {
			return func(_ *store.Store, err error) {
				t.Helper()
				if err == nil || !strings.Contains(err.Error(), want) || filesIn(o.Folder) != nil {
					t.Fatalf("got %v and the files %v, want %q and none", err, filesIn(o.Folder), want)
				}
				testkit.Must(t, c.Ready(ctx))
			}
		}
		refused("usher serve")(later.Open(ctx, location, nil))
		refused("could not be backed up")(backup.OpenAs(ctx, later, location, backup.Options{Folder: os.DevNull, Keep: 1}, quiet))
		refused("migrate to version")(backup.OpenAs(ctx, laterRelease("nonsense"), location, o, quiet))

		held := c.hold(c.Evening, "A1")
		testkit.Must(t, testkit.Get(backup.OpenAs(ctx, later, location, o, quiet)).Close())
		_, holding := c.Sales.Hold(ctx, trusted, c.Evening, &booking.Request{Count: 1})
		for what, err := range map[string]error{"a hold": holding, "a setting": c.Store.PutSettings(ctx, map[string]string{"a": "b"}), "readiness": c.Ready(ctx)} {
			if !errors.Is(err, fault.Unavailable) {
				t.Errorf("%s gave %v", what, err)
			}
		}

		back := testdb.EmptySQLite(t)
		testkit.Must(t, restore(t, back, testkit.Get(os.ReadFile(filepath.Join(o.Folder, filesIn(o.Folder)[0])))))
		if rows := contents(t, connect(t, back))["bookings"]; len(rows) != 1 {
			t.Errorf("the way back has the bookings %v, want %s", rows, held.ID)
		}
	})
}

func TestAMigrationWaitsForAWriterThatLocksInTheOtherOrder(t *testing.T) {
	t.Parallel()
	ctx, location := t.Context(), testdb.EmptyPostgres(t)
	testkit.Must(t, testkit.Get(store.Open(ctx, location)).Close())
	db, migrated := connect(t, location), make(chan error, 1)
	testkit.Must(t, sqldb.Transact(ctx, db, sqldb.Write, func(tx sqldb.Tx) error {
		testkit.Get(sqldb.Exists(ctx, tx, "SELECT id FROM installation"))
		go func() {
			st, err := laterRelease("ALTER TABLE show_heads ADD region TEXT").Open(ctx, location, func(sqldb.DB, int) error { return nil })
			if err == nil {
				err = st.Close()
			}
			migrated <- err
		}()
		testkit.Eventually(t, "the migration wanted its locks", func() bool {
			return testkit.Get(sqldb.Exists(ctx, db, `SELECT pid FROM pg_stat_activity JOIN pg_locks USING (pid)
				WHERE relation = 'schema_versions'::regclass AND query LIKE '%LOCK TABLE%' AND wait_event IS NOT NULL`))
		})
		_, err := sqldb.Exists(ctx, tx, "SELECT version FROM show_heads FOR UPDATE")
		return err
	}))
	testkit.Must(t, <-migrated)
}
