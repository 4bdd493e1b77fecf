// Package testdb gives each test databases of its own, of both kinds. A location is what --db takes.
package testdb

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/testkit"
)

// Each runs test in parallel on SQLite and on PostgreSQL. The databases have Usher's tables and no data.
func Each(t *testing.T, test func(t *testing.T, location string)) {
	t.Helper()
	each(t, SQLite, Postgres, test)
}

// EachEmpty is Each without the tables, for tests of migrating and restoring. It costs more.
func EachEmpty(t *testing.T, test func(t *testing.T, location string)) {
	t.Helper()
	each(t, EmptySQLite, EmptyPostgres, test)
}

func each(t *testing.T, sqlite, postgres func(testing.TB) string, test func(t *testing.T, location string)) {
	t.Helper()
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { t.Parallel(); test(t, sqlite(t)) })
	t.Run("postgres", func(t *testing.T) { t.Parallel(); test(t, postgres(t)) })
}

// SQLite returns the name of a copy of a migrated file.
func SQLite(t testing.TB) string {
	t.Helper()
	file := EmptySQLite(t)
	content, err := migratedFile()
	testkit.Must(t, err)
	testkit.Must(t, os.WriteFile(file, content, 0o600))
	return file
}

var migratedFile = sync.OnceValues(func() ([]byte, error) {
	folder, err := os.MkdirTemp("", "usher")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	file := filepath.Join(folder, "usher.db")
	if err := migrate(file); err != nil {
		return nil, err
	}
	return os.ReadFile(file)
})

func migrate(location string) error {
	st, err := store.Open(context.Background(), location)
	if err != nil {
		return err
	}
	return st.Close()
}

// EmptySQLite returns the name of a file that does not exist yet.
func EmptySQLite(t testing.TB) string { return filepath.Join(t.TempDir(), "usher.db") }

// EmptyPostgres returns the URL of an empty schema on the server that USHER_TEST_POSTGRES names.
func EmptyPostgres(t testing.TB) string {
	t.Helper()
	server := Need(t, "USHER_TEST_POSTGRES", "PostgreSQL")
	schema := "test_" + strings.ToLower(rand.Text())
	testkit.Must(t, run(server, "CREATE SCHEMA "+schema))
	t.Cleanup(func() { testkit.Must(t, run(server, "DROP SCHEMA "+schema+" CASCADE")) })
	return within(t, server, schema)
}

func within(t testing.TB, server, schema string) string {
	t.Helper()
	location, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	query := location.Query()
	query.Set("search_path", schema)
	location.RawQuery = query.Encode()
	return location.String()
}

// Need returns the environment variable through which "make test" provides a service
// or a program. Without it the test is skipped, which "make test" counts as a failure.
// With -short it is always skipped.
func Need(t testing.TB, variable, what string) string {
	t.Helper()
	if testing.Short() {
		t.Skipf("needs %s: run without -short", what)
	}
	value := os.Getenv(variable)
	if value == "" {
		announce(variable, what)
		t.Skipf("needs %s: set %s, or run make test", what, variable)
	}
	return value
}

var announced sync.Map

// announce writes to the terminal, if there is one, because without -v go test hides all that a passing package prints.
func announce(variable, what string) {
	if _, done := announced.LoadOrStore(variable, true); done {
		return
	}
	if terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0); err == nil {
		defer terminal.Close()
		fmt.Fprintf(terminal, "skip\t%s\tthe tests that need %s; make test runs them\n", strings.TrimSuffix(filepath.Base(os.Args[0]), ".test"), what)
	}
}

func run(server, sql string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, server)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, sql)
	return err
}
