package paymentstore

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/payment"
)

type notice struct {
	payment.Notice
	provider, attempt string
	at                time.Time
}

// AddNotice stores a verified webhook, and with it the job of asking the provider about its attempt.
// A repeated notice asks again, since the first one's id may not have been signed.
func (q Queries) AddNotice(ctx context.Context, provider string, n payment.Notice, attempt booking.EntryID, now time.Time) error {
	return q.notices.Do(ctx, notice{n, provider, attempt.String(), now})
}

func (q Queries) addNotices(ctx context.Context, notices []notice) error {
	// Two servers with the same notices lock them in the same order.
	slices.SortFunc(notices, func(a, b notice) int { return cmp.Or(cmp.Compare(a.provider, b.provider), cmp.Compare(a.ID, b.ID)) })
	var jobs jobstore.Batch
	for _, n := range notices {
		jobs.Wake(rules.PaymentWorker(n.provider), n.attempt, n.at, jobstore.NoticeHeadStart)
	}
	return sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error {
		err := sqldb.ForEach(ctx, tx, notices, func(n notice) error {
			return sqldb.RunIn(ctx, tx, "INSERT INTO provider_notices VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
				n.provider, n.ID, n.Type, n.attempt, n.at.UnixMicro())
		})
		if err != nil {
			return err
		}
		return tx.Apply(ctx, jobs.WakeUpRows())
	})
}
