package backup_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func connect(t *testing.T, location string) sqldb.DB {
	db := testkit.Get(store.Connect(t.Context(), location))
	t.Cleanup(func() { db.Close() })
	return db
}

func execute(t testing.TB, db sqldb.DB, sql string, args ...any) error {
	return sqldb.Transact(t.Context(), db, sqldb.Write, func(tx sqldb.Tx) error {
		_, err := tx.Exec(t.Context(), sql, args...)
		return err
	})
}

type column struct{ name, kind string }

// shape asks the database itself for its tables, as a backup does not.
func shape(t *testing.T, db sqldb.DB) map[string][]column {
	sql := "SELECT m.name, c.name, lower(c.type) FROM sqlite_schema AS m, pragma_table_info(m.name) AS c WHERE m.type = 'table' ORDER BY 2"
	if db.Dialect().Name == "postgres" {
		sql = `SELECT relname::text, attname::text, format_type(atttypid, NULL) FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
			WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r' AND attnum > 0 AND NOT attisdropped ORDER BY attname`
	}
	tables := map[string][]column{}
	testkit.Must(t, db.Query(t.Context(), func(row sqldb.Row) error {
		var table string
		var c column
		err := row.Scan(&table, &c.name, &c.kind)
		tables[table] = append(tables[table], c)
		return err
	}, sql))
	return tables
}

func names(columns []column) string {
	var all []string
	for _, c := range columns {
		all = append(all, c.name)
	}
	return strings.Join(all, ", ")
}

// contents has the rows of every table, in a form that is the same for both databases.
func contents(t *testing.T, db sqldb.DB) map[string][]string {
	all := map[string][]string{}
	for table, columns := range shape(t, db) {
		all[table] = testkit.Get(sqldb.List(t.Context(), db, func(row sqldb.Row, text *string) error {
			values, into := make([]any, len(columns)), make([]any, len(columns))
			for i := range into {
				into[i] = &values[i]
			}
			err := row.Scan(into...)
			*text = fmt.Sprint(values)
			return err
		}, "SELECT "+names(columns)+" FROM "+table))
		slices.Sort(all[table])
	}
	return all
}

// fillEveryTable adds a row of awkward values to each, trying again those whose parents come later.
func fillEveryTable(t *testing.T, db sqldb.DB) {
	tables := shape(t, db)
	delete(tables, "schema_versions")
	delete(tables, "installation")
	for len(tables) > 0 {
		var errs []error
		left := len(tables)
		for table, columns := range tables {
			var marks []string
			var values []any
			for i, c := range columns {
				marks = append(marks, fmt.Sprint("$", i+1))
				values = append(values, map[string]any{"bigint": int64(1<<62 + 1), "text": "007 'é'\n\\", "bytea": []byte{0, 0xff}}[c.kind])
			}
			err := execute(t, db, fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s)", table, names(columns), strings.Join(marks, ", ")), values...)
			errs = append(errs, err)
			if err == nil {
				delete(tables, table)
			}
		}
		if len(tables) == left {
			t.Fatalf("%v take no made-up row: %v", slices.Collect(maps.Keys(tables)), errors.Join(errs...))
		}
	}
}

func TestEveryTableTravelsToTheOtherKindOfDatabase(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, location string) {
		c := openCinema(t, location, "stripe")
		out := c.trade()
		other := testdb.EmptyPostgres
		if store.IsPostgres(location) {
			other = testdb.EmptySQLite
		}
		moved := c.restored(c.backUp(), other(t))
		contains(t, "", plain(readAll(t, moved.App, out)), plain(readAll(t, c.App, out)))
		sold := c.Confirm(c.hold(c.Evening, "A6"))
		if id, _, ok := moved.Tickets.Parse(c.Tickets.Tickets(sold)[0].Code); !ok || id != sold.ID {
			t.Error("the restored cinema does not know the signature of a ticket")
		}

		fillEveryTable(t, c.Store.DB())
		target := other(t)
		testkit.Get(backup.Restore(t.Context(), target, c.backUp(), c.Now(), nil))
		// What a restore changes on purpose.
		testkit.Must(t, execute(t, c.Store.DB(), `UPDATE show_heads SET version = version + 1000000, revised = version + 1000000;
			UPDATE jobs SET lease = 0; UPDATE return_schedules SET restored = 1;
			DELETE FROM sign_ins; DELETE FROM staff_links; DELETE FROM staff_sessions; DELETE FROM member_sessions;
			DELETE FROM changes; DELETE FROM change_marks;
			INSERT INTO settings VALUES ('`+store.RestoredSetting+`', 'yes')`))
		testkit.Must(t, execute(t, c.Store.DB(), fmt.Sprintf(`INSERT INTO settings VALUES ('%s', '%d');
			INSERT INTO document_gaps SELECT id, last + 1, last + 100000, %[2]d, %[2]d FROM document_series;
			UPDATE document_series SET last = last + 100000`, store.LastRestoreSetting, c.Now().UnixMicro())))
		recovery := testkit.Get(store.New(connect(t, target)).Setting(t.Context(), store.RecoverySetting))
		testkit.Must(t, c.Store.PutSettings(t.Context(), map[string]string{store.RecoverySetting: recovery}))
		got := contents(t, connect(t, target))
		for table, want := range contents(t, c.Store.DB()) {
			if !slices.Equal(got[table], want) {
				t.Errorf("%s has the rows\n%q, want\n%q", table, got[table], want)
			}
		}
	})
}

// interrupting runs a function before its first write.
type interrupting struct {
	bytes.Buffer
	with func()
}

func (w *interrupting) Write(data []byte) (int, error) {
	if w.Len() == 0 {
		w.with()
	}
	return w.Buffer.Write(data)
}

// ballast makes a table that comes before the sales so long that a backup reports its progress in the middle of it.
func (c *cinema) ballast() {
	c.Must(execute(c.TB, c.Store.DB(), `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 4096)
		INSERT INTO out_of_use SELECT (SELECT min(id) FROM screens), 'Z' || i FROM n`))
}

func TestAReaderThatStallsKeepsNoSnapshotOpen(t *testing.T) {
	t.Parallel()
	location := testdb.EmptySQLite(t)
	c := openCinema(t, location, "stripe")
	testkit.Must(t, execute(t, c.Store.DB(), "UPDATE plans SET source = $1", strings.Repeat("a long remark ", 30_000)))
	testkit.Must(t, c.Backups.Write(t.Context(), &interrupting{with: func() {
		c.Confirm(c.hold(c.Evening, "A1"))
		testkit.Must(t, c.Store.Scrub(t.Context()))
		if size := testkit.Get(os.Stat(location + "-wal")).Size(); size > 0 {
			t.Errorf("the log could not be emptied of its %d bytes", size)
		}
	}}))
}

func TestAKilledBackupOrRestoreLeavesNoFile(t *testing.T) {
	t.Parallel()
	c, folder := openCinema(t, testdb.EmptySQLite(t), "stripe"), t.TempDir()
	c.ballast()
	var looked int
	midway := func(want ...string) backup.Progress {
		return func(string, int64) {
			looked++
			if got := filesIn(folder); runtime.GOOS == "linux" && !slices.Equal(got, want) {
				t.Errorf("a kill would leave %v", got)
			}
		}
	}
	testkit.Must(t, os.WriteFile(filepath.Join(folder, "a.backup.partial-1"), nil, 0o600))
	testkit.Get(backup.WriteFile(t.Context(), c.Store.DB(), filepath.Join(folder, "a.backup"), testapp.Epoch, midway()))
	testkit.Must(t, os.WriteFile(filepath.Join(folder, "a.db.partial-1-wal"), nil, 0o600))
	file := bytes.NewReader(testkit.Get(os.ReadFile(filepath.Join(folder, "a.backup"))))
	testkit.Get(backup.Restore(t.Context(), filepath.Join(folder, "a.db"), file, testapp.Epoch, midway("a.backup")))
	if got := filesIn(folder); looked != 2 || !slices.Equal(got, []string{"a.backup", "a.db"}) {
		t.Errorf("after %d looks the folder has %v", looked, got)
	}
}

func TestSalesGoOnDuringABackupAndNoneIsHalfInIt(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, location string) {
		c := openCinema(t, location, "stripe")
		before := c.Confirm(c.hold(c.Evening, "A1"))
		c.ballast()
		testkit.Must(t, execute(t, c.Store.DB(), "CREATE TABLE of_another_program (price REAL)"))
		file := new(bytes.Buffer)
		testkit.Get(backup.Write(t.Context(), c.Store.DB(), file, c.Now(), func(string, int64) {
			c.Cancel(before)
			c.Confirm(c.hold(c.Evening, "A1", "A2"))
		}))
		if got := testkit.Get(c.Sales.Bookings(t.Context(), trusted, 0, "")).Items; len(got) != 2 {
			t.Fatalf("nothing was sold meanwhile: %+v", got)
		}

		restored := c.restored(bytes.NewReader(file.Bytes()), testdb.EmptySQLite(t))
		restored.Audit()
		if got := testkit.Get(restored.Sales.Bookings(t.Context(), trusted, 0, "")).Items; len(got) != 1 || got[0].Status != before.Status {
			t.Errorf("the backup has the bookings %+v", got)
		}
	})
}

func filesIn(folder string) (names []string) {
	for _, entry := range testkit.Get(os.ReadDir(folder)) {
		names = append(names, entry.Name())
	}
	return names
}

func TestABackupFileIsPrivateAndWholeAndReplacesNothing(t *testing.T) {
	t.Parallel()
	db, folder := openCinema(t, testdb.EmptySQLite(t), "stripe").Store.DB(), t.TempDir()
	path := filepath.Join(folder, "monday.backup")
	testkit.Get(backup.WriteFile(t.Context(), db, path, testapp.Epoch, nil))
	if mode := testkit.Get(os.Stat(path)).Mode(); mode != 0o600 {
		t.Errorf("its mode is %v", mode)
	}
	if _, err := backup.WriteFile(t.Context(), db, path, testapp.Epoch, nil); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second backup of that name: %v", err)
	}

	// Progress comes in the middle of a backup, which is when the name is taken.
	testkit.Must(t, execute(t, db, `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 4096)
		INSERT INTO settings SELECT i, '' FROM n`))
	contested := filepath.Join(folder, "tuesday.backup")
	_, err := backup.WriteFile(t.Context(), db, contested, testapp.Epoch, func(string, int64) {
		testkit.Must(t, testkit.Get(os.OpenFile(contested, os.O_CREATE|os.O_EXCL, 0o600)).Close())
	})
	if !errors.Is(err, fs.ErrExist) || testkit.Get(os.Stat(contested)).Size() != 0 {
		t.Errorf("a backup whose name was taken meanwhile: %v", err)
	}

	testkit.Must(t, execute(t, db, "DROP TABLE images"))
	if _, err := backup.WriteFile(t.Context(), db, filepath.Join(folder, "failed.backup"), testapp.Epoch, nil); err == nil {
		t.Error("a database that lacks a table was backed up")
	}
	if got := filesIn(folder); !slices.Equal(got, []string{"monday.backup", "tuesday.backup"}) {
		t.Errorf("the folder has %v", got)
	}
}

func TestADatabaseFromANewerReleaseIsRefusedWithNotAByteChanged(t *testing.T) {
	t.Parallel()
	source := testdb.EmptySQLite(t)
	db := openCinema(t, source, "stripe").Store.DB()
	testkit.Must(t, execute(t, db, "INSERT INTO schema_versions VALUES (999)"))
	if _, err := backup.Write(t.Context(), db, io.Discard, testapp.Epoch, nil); err == nil || !strings.Contains(err.Error(), "newer Usher") {
		t.Errorf("a backup of it: %v", err)
	}

	crashed, closed, exported := testdb.EmptySQLite(t), testdb.EmptySQLite(t), testdb.EmptySQLite(t)
	for _, suffix := range []string{"", "-wal"} {
		content := testkit.Get(os.ReadFile(source + suffix))
		testkit.Must(t, errors.Join(os.WriteFile(crashed+suffix, content, 0o600), os.WriteFile(closed+suffix, content, 0o600)))
	}
	testkit.Must(t, testkit.Get(store.Connect(t.Context(), closed)).Close())
	testkit.Must(t, db.Query(t.Context(), nil, "VACUUM INTO $1", exported)) // which leaves it in another journal mode

	for state, path := range map[string]string{"crashed": crashed, "closed": closed, "exported": exported} {
		read := func() []byte {
			log, _ := os.ReadFile(path + "-wal") // only the crashed one has it
			return append(testkit.Get(os.ReadFile(path)), log...)
		}
		before := read()
		if _, err := store.Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), "version 999, from a newer Usher") {
			t.Errorf("the %s file: %v", state, err)
		}
		if !bytes.Equal(read(), before) {
			t.Errorf("the %s file has changed", state)
		}
	}
}
