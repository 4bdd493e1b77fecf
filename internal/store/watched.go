package store

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// WatchedPage returns the provider's id of the latest page that an account's worker still looks after, or "".
func (s *Store) WatchedPage(ctx context.Context, account string) (page string, err error) {
	var subject string
	found, err := sqldb.Get(ctx, s.db, []any{&subject},
		"SELECT subject FROM jobs WHERE receiver = $1 ORDER BY owed_since DESC LIMIT 1", rules.PaymentWorker(account))
	if !found || err != nil {
		return "", err
	}
	id, err := booking.ParseEntryID(subject)
	if err == nil {
		_, err = sqldb.Get(ctx, s.db, []any{&page}, "SELECT page FROM payments WHERE show_id = $1 AND booking = $2 AND number = $3",
			int64(id.Booking.Show), id.Booking.Number, id.Number)
	}
	return page, err
}
