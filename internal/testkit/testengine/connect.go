package testengine

import (
	"testing"

	"github.com/usher-cinema/usher/internal/store"
)

// Connect opens a database from package testdb without migrating it, and closes it when the test ends.
func Connect(t testing.TB, location string) *DB {
	t.Helper()
	db, err := store.Connect(t.Context(), location)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	return &DB{Real: db, rowLocks: store.IsPostgres(location)}
}
