package store

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/payment"
)

// noticeHeadStart puts a page that is known to have news ahead of the routine looks, which
// in a rush are more than the provider's rate limit lets through.
const noticeHeadStart = 15 * time.Minute

// AttemptFor finds the attempt that a provider's notice is about, and reports whether there is one.
// The page of a hold that was rebooked belongs to the later booking.
func (s *Store) AttemptFor(ctx context.Context, provider string, n payment.Notice) (id booking.EntryID, found bool, err error) {
	named, _ := booking.ParseEntryID(n.Attempt) // zero, which nothing has, for what is not ours
	found, err = sqldb.Get(ctx, s.db, []any{&id.Booking.Show, &id.Booking.Number, &id.Number}, `
		SELECT show_id, booking, number FROM payments WHERE provider = $1 AND page <> '' AND page IN (
			SELECT CAST($2 AS TEXT)
			UNION ALL SELECT page FROM payments WHERE reference = $3 AND reference <> '' AND provider = $1
			UNION ALL SELECT page FROM payments WHERE show_id = $4 AND booking = $5 AND number = $6)
		ORDER BY booking DESC, number LIMIT 1`,
		provider, n.Page, n.Charge, int64(named.Booking.Show), named.Booking.Number, named.Number)
	return id, found, err
}

// AddNotice stores a verified webhook, and with it the errand of asking the provider about its attempt.
// A repeated notice asks again, since the first one's id may not have been signed.
func (s *Store) AddNotice(ctx context.Context, provider string, n payment.Notice, attempt booking.EntryID, now time.Time) error {
	var jobs jobRows
	jobs.addErrand(rules.Errand{Worker: rules.PaymentWorker(provider), Subject: attempt.String()}, now)
	jobs.errands[0].DueAt = now.Add(-noticeHeadStart)
	return sqldb.Transact(ctx, s.db, sqldb.Write, func(tx sqldb.Tx) error {
		_, err := tx.Exec(ctx, "INSERT INTO provider_notices VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
			provider, n.ID, n.Type, attempt.String(), now.UnixMicro())
		if err != nil {
			return err
		}
		return tx.Apply(ctx, jobs.errandRows())
	})
}
