// Package testdb gives each test empty databases of its own, of both kinds.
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
)

// Each runs test in parallel on SQLite and on PostgreSQL. The location is what --db takes.
func Each(t *testing.T, test func(t *testing.T, location string)) {
	t.Helper()
	each(t, Postgres, test)
}

func each(t *testing.T, postgres func(testing.TB) string, test func(t *testing.T, location string)) {
	t.Helper()
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { t.Parallel(); test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { t.Parallel(); test(t, postgres(t)) })
}

// SQLite returns the name of a file that does not exist yet.
func SQLite(t testing.TB) string { return filepath.Join(t.TempDir(), "usher.db") }

// Postgres returns the URL of an empty schema on the server that USHER_TEST_POSTGRES names.
func Postgres(t testing.TB) string {
	t.Helper()
	server := Need(t, "USHER_TEST_POSTGRES", "PostgreSQL")
	schema := createSchema(t, server)
	t.Cleanup(func() { execute(t, server, "DROP SCHEMA "+schema+" CASCADE") })
	return within(t, server, schema)
}

func createSchema(t testing.TB, server string) string {
	t.Helper()
	schema := "test_" + strings.ToLower(rand.Text())
	execute(t, server, "CREATE SCHEMA "+schema)
	return schema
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
func Need(t testing.TB, variable, what string) string {
	t.Helper()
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

func execute(t testing.TB, server, sql string) {
	t.Helper()
	if err := run(server, sql); err != nil {
		t.Fatal(err)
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
