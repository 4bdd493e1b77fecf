package allowancestore

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

var (
	deleteAllowances = sqldb.Delete("allowances", "key")
	noAllowances     = deleteAllowances.Rows()
)

// RevokeEarnings takes back, in the commit that erases them, what bookings have earned.
// It returns the deletion of the allowances that are then empty, whose keys spell an account.
func RevokeEarnings(ctx context.Context, tx sqldb.Tx, erased []*booking.Booking, records *rules.Records) (*sqldb.Rows, error) {
	if len(erased) == 0 {
		return noAllowances, nil
	}
	for _, b := range erased {
		if b.Account() != "" {
			continue // it stays with somebody else
		}
		var key string
		var points int64
		earned, err := sqldb.Get(ctx, tx, []any{&key, &points},
			"DELETE FROM earnings WHERE show_id = $1 AND booking = $2 RETURNING key, points", int64(b.Show), b.ID.Number)
		if earned && err == nil && records.Allowances[key] == nil {
			err = Read(ctx, tx, []string{key}, true, records.Allowances)
		}
		if err != nil {
			return nil, err
		}
		if earned {
			records.Allowances[key].Granted -= points
		}
	}
	return deleteEmptyRows(records.Allowances), nil
}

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
