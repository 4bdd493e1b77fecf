package staffstore

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// AttemptLimit allows Burst wrong passwords or codes under a key, and then one for each Every that passes.
// Its row has the instant at which all of them will be forgiven.
type AttemptLimit struct {
	Key   string
	Burst int64
	Every time.Duration
}

// wait is how long it is until another try, with a row that expires then.
func (t AttemptLimit) wait(expires int64, now time.Time) time.Duration {
	return max(0, time.UnixMicro(expires).Sub(now)-time.Duration(t.Burst-1)*t.Every)
}

// Attempt is one password or code being checked.
type Attempt struct {
	// Counts are locked in this order, so every attempt must give their kinds in the same one.
	Counts []AttemptLimit
	// Entry is for the log, unless it has no Member.
	Entry ActivityRecord
}

// RetryAfter says how long it is until the counts allow an attempt. It only reads, so a flood of refusals delays no sale.
func (q Queries) RetryAfter(ctx context.Context, a *Attempt) (wait time.Duration, err error) {
	for _, count := range a.Counts {
		var expires int64
		if _, err := sqldb.Get(ctx, q.db, []any{&expires}, "SELECT expires_at FROM staff_tries WHERE key = $1", count.Key); err != nil {
			return 0, err
		}
		wait = max(wait, count.wait(expires, a.Entry.At))
	}
	return wait, nil
}

// CountAttempt counts and logs an attempt as a failure, or else says how long to wait. It comes before
// the check, which bounds attempts that race, and is one commit whether or not the account exists.
func (q Queries) CountAttempt(ctx context.Context, a *Attempt) (wait time.Duration, err error) {
	now := a.Entry.At
	err = sqldb.WriteOrRollback(ctx, q.db, func(tx sqldb.Tx) error {
		for _, count := range a.Counts {
			var expires int64
			every := count.Every.Microseconds()
			_, err := sqldb.Get(ctx, tx, []any{&expires}, `INSERT INTO staff_tries VALUES ($1, $2) ON CONFLICT (key) DO UPDATE SET
				expires_at = CASE WHEN staff_tries.expires_at > $3 THEN staff_tries.expires_at + $4 ELSE excluded.expires_at END
				RETURNING expires_at`, count.Key, now.UnixMicro()+every, now.UnixMicro(), every)
			if err != nil {
				return err
			}
			wait = max(wait, count.wait(expires-every, now))
		}
		switch {
		case wait > 0:
			return sqldb.ErrRollback
		case a.Entry.Member == 0:
			return nil
		}
		return addActivity(ctx, tx, &a.Entry)
	})
	return wait, err
}

// UncountAttempt takes back the count of an attempt whose password was right, and stores its entry's outcome.
func (t *Tx) UncountAttempt(ctx context.Context, a *Attempt) error {
	for _, count := range a.Counts {
		_, err := t.tx.Exec(ctx,
			"UPDATE staff_tries SET expires_at = expires_at - $2 WHERE key = $1", count.Key, count.Every.Microseconds())
		if err != nil {
			return err
		}
	}
	return endActivity(ctx, t.tx, &a.Entry)
}
