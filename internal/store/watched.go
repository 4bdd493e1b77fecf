package store

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// RealPage returns the provider's id of a page that an account's worker still polls, test payments aside, or "" if there is none.
func (s *Store) RealPage(ctx context.Context, account string) (string, error) {
	subjects, err := sqldb.Values[string](ctx, s.db, "SELECT subject FROM jobs WHERE receiver = $1 ORDER BY owed_since DESC", rules.PaymentWorker(account))
	if err != nil {
		return "", err
	}
	for _, subject := range subjects {
		id, err := booking.ParseEntryID(subject)
		if err != nil {
			return "", err
		}
		var page string
		_, err = sqldb.Get(ctx, s.db, []any{&page}, "SELECT page FROM payments WHERE show_id = $1 AND booking = $2 AND number = $3 AND "+
			notTest("payments", "number"), int64(id.Booking.Show), id.Booking.Number, id.Number)
		if err != nil || page != "" {
			return page, err
		}
	}
	return "", nil
}
