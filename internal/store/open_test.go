package store_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

// connect opens a database without migrating it.
func connect(t *testing.T, location string) sqldb.DB {
	t.Helper()
	db, err := store.Connect(t.Context(), location)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func openAndClose(t *testing.T, location string) error {
	st, err := store.Open(t.Context(), location)
	if err != nil {
		return err
	}
	return st.Close()
}

func execute(t *testing.T, db sqldb.DB, sql string) {
	t.Helper()
	err := sqldb.Transact(t.Context(), db, sqldb.Write, func(tx sqldb.Tx) error {
		_, err := tx.Exec(t.Context(), sql)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func column(t *testing.T, r sqldb.Reader, sql string) []string {
	t.Helper()
	values, err := sqldb.Values[string](t.Context(), r, sql)
	if err != nil {
		t.Fatal(err)
	}
	return values
}

func tables(t *testing.T, db sqldb.DB) []string {
	t.Helper()
	if db.Dialect().Name == "sqlite" {
		return column(t, db, "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY 1")
	}
	return column(t, db, "SELECT CAST(tablename AS TEXT) FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1")
}

const versions = "SELECT CAST(version AS TEXT) FROM schema_versions ORDER BY version"

func TestServersThatStartTogetherMigrateAnEmptyDatabaseOnce(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, location string) {
		errs, start := make([]error, 6), make(chan struct{})
		var servers sync.WaitGroup
		for i := range errs {
			servers.Go(func() {
				<-start
				errs[i] = openAndClose(t, location)
			})
		}
		close(start)
		servers.Wait()
		if err := errors.Join(errs...); err != nil {
			t.Fatal(err)
		}

		files, _ := filepath.Glob("migrations/*.sql") // the pattern is well formed
		var want []string
		for i := range files {
			want = append(want, fmt.Sprint(i+1))
		}
		if got := column(t, connect(t, location), versions); len(got) == 0 || !slices.Equal(got, want) {
			t.Errorf("the versions are %v, want %v", got, want)
		}
	})
}

func TestANewerSchemaIsRefusedAndLeftUntouched(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, location string) {
		db := connect(t, location)
		execute(t, db, "CREATE TABLE schema_versions (version BIGINT PRIMARY KEY); INSERT INTO schema_versions VALUES (999)")

		if err := openAndClose(t, location); err == nil || !strings.Contains(err.Error(), "version 999, from a newer Usher") {
			t.Errorf("want a refusal that names the version, got %v", err)
		}
		if got := fmt.Sprint(tables(t, db), column(t, db, versions)); got != "[schema_versions] [999]" {
			t.Errorf("the tables and versions are now %s", got)
		}
	})
}

func TestAMigrationThatFailsLeavesTheDatabaseAsItWas(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, location string) {
		db := connect(t, location)
		execute(t, db, "CREATE TABLE bookings (of_another_program TEXT)")

		if err := openAndClose(t, location); err == nil || !strings.Contains(err.Error(), "bookings") {
			t.Errorf("want an error that names the table, got %v", err)
		}
		if got := tables(t, db); !slices.Equal(got, []string{"bookings"}) {
			t.Errorf("the tables are now %v", got)
		}
	})
}

func TestAnUpToDateDatabaseOpensWhileAnotherProcessIsWriting(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, location string) {
		if err := openAndClose(t, location); err != nil {
			t.Fatal(err)
		}
		writing, err := connect(t, location).Begin(t.Context(), sqldb.Write)
		if err != nil {
			t.Fatal(err)
		}
		defer writing.Rollback()
		if _, err := writing.Exec(t.Context(), "UPDATE installation SET last_id = 1"); err != nil {
			t.Fatal(err)
		}
		if err := openAndClose(t, location); err != nil {
			t.Error(err)
		}
	})
}

func TestSQLiteKeepsAWriteAheadLogAndSyncsEveryCommit(t *testing.T) {
	t.Parallel()
	// Settings travel in a URI, whose own marks a file's name may have too.
	location := filepath.Join(t.TempDir(), "50% off?#.db")
	db := connect(t, location)
	execute(t, db, "CREATE TABLE anything (at_all TEXT)")
	if _, err := os.Stat(location + "-wal"); err != nil {
		t.Error(err)
	}
	for _, mode := range []sqldb.Mode{sqldb.Write, sqldb.Snapshot} {
		tx, err := db.Begin(t.Context(), mode)
		if err != nil {
			t.Fatal(err)
		}
		defer tx.Rollback()
		const full = "2"
		for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": full, "fullfsync": "1", "foreign_keys": "1"} {
			if got := column(t, tx, "PRAGMA "+pragma)[0]; got != want {
				t.Errorf("in mode %d, %s is %s, want %s", mode, pragma, got, want)
			}
		}
	}
}

func TestAPostgreSQLThatDoesNotSyncItsCommitsIsRefused(t *testing.T) {
	t.Parallel()
	location := testdb.EmptyPostgres(t)
	if err := openAndClose(t, location+"&synchronous_commit=off"); err == nil || !strings.Contains(err.Error(), "synchronous_commit = off") {
		t.Errorf("want a refusal that names the setting, got %v", err)
	}
	if got := tables(t, connect(t, location+"&synchronous_commit=local")); len(got) > 0 {
		t.Errorf("the refused database got the tables %v", got)
	}
}

func TestALocationThatCannotKeepSalesIsRefused(t *testing.T) {
	t.Parallel()
	notes := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(notes, []byte(strings.Repeat("This is no database.\n", 20)), 0o600); err != nil {
		t.Fatal(err)
	}
	for location, want := range map[string]string{
		"":                 "a file name or a postgres:// URL",
		"mysql:///usher":   "a file name or a postgres:// URL",
		":memory:":         "in memory",
		notes:              "not a database",
		notes + "/more.db": "more.db",
	} {
		if err := openAndClose(t, location); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: want an error with %q, got %v", location, want, err)
		}
	}
}
