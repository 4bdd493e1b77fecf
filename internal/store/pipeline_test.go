package store_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
)

func TestACommitWritesNothingUnlessItsConditionHoldsAndItsRowsAreThere(t *testing.T) {
	withCounts(t, func(t *testing.T, db sqldb.DB, _ func(...*sqldb.Rows) error) {
		commitIf := func(n int64, sets ...*sqldb.Rows) error {
			tx, err := db.Begin(t.Context(), sqldb.Write)
			if err != nil {
				return err
			}
			defer tx.Rollback()
			if err := tx.Expect(t.Context(), "(SELECT n FROM counts WHERE name = 'a') = $1", n); err != nil {
				return err
			}
			return tx.Commit(t.Context(), sets...)
		}
		changes := []*sqldb.Rows{counts(deleteCounts, 1, "b"), counts(insertCounts, 1, "c"), counts(raiseCounts, 2, "a")}
		if err := commitIf(7, changes...); !errors.Is(err, sqldb.ErrStale) || errors.Is(err, sqldb.ErrUnknownCommit) {
			t.Errorf("with a false condition: %v", err)
		}
		err := commitIf(1, counts(insertCounts, 1, "c"), counts(deleteCounts, 1, "b", "missing"))
		if !errors.Is(err, sqldb.ErrConflict) || errors.Is(err, sqldb.ErrUnknownCommit) {
			t.Errorf("with a row to delete that is missing: %v", err)
		}
		expectCounts(t, db, "a1 b1")
		if err := commitIf(1, changes...); err != nil {
			t.Fatal(err)
		}
		expectCounts(t, db, "a2 c1")
	})
}

func TestTheStepsOfAPipelineEachSeeTheirOwnStatementsInOrder(t *testing.T) {
	withCounts(t, func(t *testing.T, db sqldb.DB, _ func(...*sqldb.Rows) error) {
		ctx, seen := t.Context(), map[string]int64{}
		raise := func(tx sqldb.Tx, name string, times int) error {
			for range times {
				if err := sqldb.RunIn(ctx, tx, "UPDATE counts SET n = n + 1 WHERE name = $1", name); err != nil {
					return err
				}
			}
			n, err := sqldb.Values[int64](ctx, tx, "SELECT n FROM counts WHERE name = $1", name)
			seen[name] = slices.Max(append(n, 0))
			return err
		}
		err := sqldb.Transact(ctx, db, sqldb.Write, func(tx sqldb.Tx) error {
			return tx.Pipeline(ctx,
				func() error { return raise(tx, "a", 3) },
				func() error { return nil },
				func() error {
					return sqldb.ForEach(ctx, tx, []string{"b", "none"}, func(name string) error { return raise(tx, name, 1) })
				})
		})
		testkit.Equal(t, "what the steps saw", fmt.Sprint(seen, err), "map[a:4 b:2 none:0] <nil>")

		err = sqldb.Transact(ctx, db, sqldb.Write, func(tx sqldb.Tx) error {
			return tx.Pipeline(ctx,
				func() error { return raise(tx, "a", 2) },
				func() error { return tx.Apply(ctx, counts(insertCounts, 1, "b")) })
		})
		if !errors.Is(err, sqldb.ErrConflict) {
			t.Errorf("with a step that fails: %v", err)
		}
		expectCounts(t, db, "a4 b2")
	})
}
