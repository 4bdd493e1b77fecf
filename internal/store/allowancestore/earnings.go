package allowancestore

import (
	"context"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// RevokeEarnings takes back, in the commit that erases them, what bookings have earned.
// It returns the deletion of the allowances that are then empty, whose keys spell an account.
func RevokeEarnings(ctx context.Context, tx sqldb.Tx, erased []*booking.Booking, records *rules.Records) (*sqldb.Rows, error) {
	if len(erased) == 0 {
		return noAllowances, nil
	}
	earned := map[string]int64{}
	err := sqldb.ForEach(ctx, tx, erased, func(b *booking.Booking) error {
		if b.Account() != "" {
			return nil // it stays with somebody else
		}
		var key string
		var points int64
		return sqldb.Each(ctx, tx, []any{&key, &points}, func() { earned[key] += points },
			"DELETE FROM earnings WHERE show_id = $1 AND booking = $2 RETURNING key, points", int64(b.Show), b.ID.Number)
	})
	unread := slices.DeleteFunc(slices.Sorted(maps.Keys(earned)), func(key string) bool { return records.Allowances[key] != nil })
	if err == nil && len(unread) > 0 {
		err = Read(ctx, tx, unread, true, records.Allowances)
	}
	if err != nil {
		return nil, err
	}
	for key, points := range earned {
		records.Allowances[key].Granted -= points
	}
	return deleteEmptyRows(records.Allowances), nil
}
