package store_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

var (
	insertCounts = sqldb.Insert("counts", "name n")
	raiseCounts  = sqldb.Upsert("counts", "name", "n", "counts.n < excluded.n")
	deleteCounts = sqldb.Delete("counts", "name n")
)

func counts(statement *sqldb.Bulk, n int64, names ...string) *sqldb.Rows {
	rows := statement.Rows()
	for _, name := range names {
		rows.Add(name, n)
	}
	return rows
}

func withCounts(t *testing.T, test func(t *testing.T, db sqldb.DB, apply func(...*sqldb.Rows) error)) {
	testdb.EachEmpty(t, func(t *testing.T, location string) {
		db := connect(t, location)
		execute(t, db, "CREATE TABLE counts (name TEXT PRIMARY KEY, n BIGINT NOT NULL); INSERT INTO counts VALUES ('a', 1), ('b', 1)")
		test(t, db, func(sets ...*sqldb.Rows) error {
			return sqldb.Transact(t.Context(), db, sqldb.Write, func(tx sqldb.Tx) error { return tx.Apply(t.Context(), sets...) })
		})
	})
}

func expectCounts(t *testing.T, r sqldb.Reader, want string) {
	t.Helper()
	if got := strings.Join(column(t, r, "SELECT name || CAST(n AS TEXT) FROM counts ORDER BY name"), " "); got != want {
		t.Fatalf("the rows are %q, want %q", got, want)
	}
}

func TestBulkWritesApplyInOrderWhateverTheirSize(t *testing.T) {
	withCounts(t, func(t *testing.T, db sqldb.DB, apply func(...*sqldb.Rows) error) {
		var many []string
		for i := range 37 {
			many = append(many, fmt.Sprint("many", i))
		}
		err := apply(
			counts(deleteCounts, 1, "a"), counts(insertCounts, 5, "a"), counts(insertCounts, 0), counts(raiseCounts, 2, "b", "c"),
			counts(insertCounts, 1, many...), counts(raiseCounts, 2, many...), counts(deleteCounts, 2, many...))
		if err != nil {
			t.Fatal(err)
		}
		expectCounts(t, db, "a5 b2 c2")
	})
}

func TestABulkWriteThatMissesOrMeetsARowIsAConflictAndChangesNothing(t *testing.T) {
	withCounts(t, func(t *testing.T, db sqldb.DB, apply func(...*sqldb.Rows) error) {
		for name, rows := range map[string]*sqldb.Rows{
			"inserting a key that exists": counts(insertCounts, 2, "new", "b"),
			"failing the guard":           counts(raiseCounts, 1, "new", "b"),
			"deleting a row that is gone": counts(deleteCounts, 1, "a", "gone"),
			"deleting a row that differs": counts(deleteCounts, 2, "b"),
		} {
			if err := apply(counts(insertCounts, 1, "earlier"), rows); !errors.Is(err, sqldb.ErrConflict) {
				t.Errorf("%s: want a conflict, got %v", name, err)
			}
			expectCounts(t, db, "a1 b1")
		}
	})
}

func TestASnapshotSeesNothingThatIsCommittedAfterItsFirstRead(t *testing.T) {
	withCounts(t, func(t *testing.T, db sqldb.DB, apply func(...*sqldb.Rows) error) {
		snapshot, err := db.Begin(t.Context(), sqldb.Snapshot)
		if err != nil {
			t.Fatal(err)
		}
		defer snapshot.Rollback()
		expectCounts(t, snapshot, "a1 b1")
		if err := apply(counts(raiseCounts, 2, "b", "c")); err != nil {
			t.Fatal(err)
		}
		expectCounts(t, snapshot, "a1 b1")
		expectCounts(t, db, "a1 b2 c2")
	})
}

func TestAListThatFailsGivesNoHalfReadRow(t *testing.T) {
	withCounts(t, func(t *testing.T, db sqldb.DB, _ func(...*sqldb.Rows) error) {
		if numbers, err := sqldb.Values[int64](t.Context(), db, "SELECT name FROM counts"); err == nil || numbers != nil {
			t.Errorf("got %v, %v", numbers, err)
		}
	})
}
