package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

var (
	// A row that does not exist cannot be locked, so this makes it or else rewrites it, which locks it.
	lockAllowances = &sqldb.Bulk{
		Table: "allowances", Columns: []string{"key", "granted", "spent"},
		OnConflict: "ON CONFLICT (key) DO UPDATE SET spent = allowances.spent",
	}
	updateAllowances   = sqldb.Upsert("allowances", "key", "granted spent", "")
	deleteReservations = sqldb.Delete("reservations", "key show_id booking")
	insertReservations = sqldb.Insert("reservations", "key show_id booking amount expires_at")
	upsertEarnings     = sqldb.Upsert("earnings", "show_id booking", "key points", "")
)

// readAllowances takes keys sorted and without repeats, which is the order of locking.
func readAllowances(ctx context.Context, tx sqldb.Tx, keys []string, lock bool, into map[string]*rules.Allowance) error {
	if len(keys) == 0 {
		return nil
	}
	rows := lockAllowances.Rows()
	for _, key := range keys {
		into[key] = &rules.Allowance{Reserved: map[booking.ID]rules.Reservation{}}
		rows.Add(key, int64(0), int64(0))
	}
	if lock {
		if err := tx.Apply(ctx, rows); err != nil {
			return err
		}
	}
	return tx.Query(ctx, func(row sqldb.Row) error {
		var key string
		var granted, spent, amount, expires int64
		var holder booking.ID
		if err := row.Scan(&key, &granted, &spent, &holder.Show, &holder.Number, &amount, &expires); err != nil {
			return err
		}
		allowance := into[key]
		allowance.Granted, allowance.Spent = granted, spent
		if amount > 0 {
			allowance.Reserved[holder] = rules.Reservation{Amount: amount, ExpiresAt: sqldb.Time(expires, time.UTC)}
		}
		return nil
	}, `SELECT allowances.key, granted, spent, coalesce(show_id, 0), coalesce(booking, 0), coalesce(amount, 0), coalesce(expires_at, 0)
		FROM allowances LEFT JOIN reservations ON reservations.key = allowances.key WHERE allowances.key = ANY($1)`, keys)
}

func allowanceRows(records *rules.Records) *sqldb.Rows {
	rows := updateAllowances.Rows()
	for key, allowance := range records.Allowances {
		rows.Add(key, allowance.Granted, allowance.Spent)
	}
	return rows
}

// Balance is what is left of an allowance's grant at a time.
func (s *Store) Balance(ctx context.Context, key string, now time.Time) (balance int64, err error) {
	err = sqldb.Transact(ctx, s.db, sqldb.Snapshot, func(tx sqldb.Tx) error {
		found := map[string]*rules.Allowance{}
		err := readAllowances(ctx, tx, []string{key}, false, found)
		balance = found[key].Left(booking.ID{}, now)
		return err
	})
	return balance, err
}

// SetEarnings makes the points that a booking has added to an allowance equal to a
// number, so that doing it again adds nothing. They leave any other allowance that had them.
func (s *Store) SetEarnings(ctx context.Context, id booking.ID, key string, points int64) error {
	return s.writeOrUndo(ctx, func(tx sqldb.Tx) error {
		records := rules.NewRecords()
		oldKey, before := key, int64(0)
		read := func() error {
			_, err := sqldb.Get(ctx, tx, []any{&oldKey, &before},
				"SELECT key, points FROM earnings WHERE show_id = $1 AND booking = $2", int64(id.Show), id.Number)
			return err
		}
		if err := read(); err != nil {
			return err
		}
		if err := readAllowances(ctx, tx, slices.Compact([]string{min(oldKey, key), max(oldKey, key)}), true, records.Allowances); err != nil {
			return err
		}
		// Only what is read under the locks is sure.
		if err := checkOwned(ctx, tx, id); err != nil {
			return err
		}
		if err := read(); err != nil || records.Allowances[oldKey] == nil {
			return cmp.Or(err, sqldb.ErrContended)
		}
		records.Allowances[oldKey].Granted -= before
		records.Allowances[key].Granted += points
		earnings := upsertEarnings.Rows()
		earnings.Add(int64(id.Show), id.Number, key, points)
		return tx.Apply(ctx, allowanceRows(records), earnings)
	})
}
