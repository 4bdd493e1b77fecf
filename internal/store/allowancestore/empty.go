package allowancestore

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

var (
	deleteAllowances = sqldb.Delete("allowances", "key")
	noAllowances     = deleteAllowances.Rows()
)

// deleteEmptyRows deletes those that say no more than having no row does.
func deleteEmptyRows(locked map[string]*rules.Allowance) *sqldb.Rows {
	rows := deleteAllowances.Rows()
	for key, a := range locked {
		if a.Stored.Exists && a.Granted == 0 && a.Spent == 0 && a.SetAside() == 0 {
			rows.Add(key)
		}
	}
	return rows
}

// DeleteEmpty removes those of some allowances that are empty.
func (q Queries) DeleteEmpty(ctx context.Context, keys []string) error {
	for some := range slices.Chunk(slices.Sorted(slices.Values(keys)), 200) {
		err := sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error {
			locked := map[string]*rules.Allowance{}
			if err := Read(ctx, tx, some, true, locked); err != nil {
				return err
			}
			return tx.Apply(ctx, deleteEmptyRows(locked))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// ListEmpty lists, in order, up to limit keys after one that DeleteEmpty would remove.
func (q Queries) ListEmpty(ctx context.Context, after string, limit int) ([]string, error) {
	return sqldb.Values[string](ctx, q.db, `
		SELECT key FROM allowances WHERE key > $1 AND granted = 0 AND spent = 0
		AND NOT EXISTS (SELECT 1 FROM reservations WHERE reservations.key = allowances.key) ORDER BY key LIMIT $2`, after, int64(limit))
}
