package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// PruneRequests removes up to limit idempotency keys from before an instant, and reports whether there may be more.
func (s *Store) PruneRequests(ctx context.Context, before time.Time, limit int) (more bool, err error) {
	removed, err := s.exec(ctx, "DELETE FROM requests WHERE key IN (SELECT key FROM requests WHERE at < $1 ORDER BY at LIMIT $2 FOR UPDATE SKIP LOCKED)",
		before.UnixMicro(), int64(limit))
	return removed == int64(limit), err
}

// PruneNotices is PruneRequests for the providers' webhooks.
func (s *Store) PruneNotices(ctx context.Context, before time.Time, limit int) (more bool, err error) {
	removed, err := s.exec(ctx, `DELETE FROM provider_notices WHERE (provider, id) IN
		(SELECT provider, id FROM provider_notices WHERE received_at < $1 ORDER BY received_at LIMIT $2 FOR UPDATE SKIP LOCKED)`,
		before.UnixMicro(), int64(limit))
	return removed == int64(limit), err
}

// PruneScans is PruneRequests for the attempts at the doors.
func (s *Store) PruneScans(ctx context.Context, before time.Time, limit int) (more bool, err error) {
	removed, err := s.exec(ctx, `DELETE FROM scans WHERE (cinema_id, at, number) IN
		(SELECT cinema_id, at, number FROM scans WHERE cinema_id IN (SELECT id FROM cinemas) AND at < $1 LIMIT $2 FOR UPDATE SKIP LOCKED)`,
		before.UnixMicro(), int64(limit))
	return removed == int64(limit), err
}

// PruneActivity is PruneRequests for the log of what staff have done.
func (s *Store) PruneActivity(ctx context.Context, before time.Time, limit int) (more bool, err error) {
	removed, err := s.exec(ctx, `DELETE FROM activity WHERE (at, number) IN
		(SELECT at, number FROM activity WHERE at < $1 ORDER BY at LIMIT $2 FOR UPDATE SKIP LOCKED)`, before.UnixMicro(), int64(limit))
	return removed == int64(limit), err
}

// EmptyAllowances lists, in order, up to limit keys after one that ForgetAllowances would remove.
func (s *Store) EmptyAllowances(ctx context.Context, after string, limit int) ([]string, error) {
	return sqldb.Values[string](ctx, s.db, `
		SELECT key FROM allowances WHERE key > $1 AND granted = 0 AND spent = 0
		AND NOT EXISTS (SELECT 1 FROM reservations WHERE reservations.key = allowances.key) ORDER BY key LIMIT $2`, after, int64(limit))
}

// LapsedObservers lists the observers that this process does not run, and whose subscription lapsed before an instant.
func (s *Store) LapsedObservers(ctx context.Context, before time.Time) ([]string, error) {
	set, err := readSubscriptions(ctx, s.db, "")
	own := s.subscriptions.Load().own
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(set.stored)), func(name string) bool {
		_, runs := own[name]
		return runs || set.stored[name].Until >= before.UnixMicro()
	}), nil
}

// PruneObserver removes up to limit jobs of one of the LapsedObservers, unless it has come
// back meanwhile, and with the last of them its subscription. It returns how many.
func (s *Store) PruneObserver(ctx context.Context, name string, before time.Time, limit int) (removed int64, err error) {
	err = sqldb.Transact(ctx, s.db, sqldb.Write, func(tx sqldb.Tx) error {
		set, err := readSubscriptions(ctx, tx, "FOR UPDATE")
		if err != nil || set.stored[name].Until >= before.UnixMicro() {
			return err
		}
		removed, err = tx.Exec(ctx, `DELETE FROM jobs WHERE (receiver, subject, number) IN
			(SELECT receiver, subject, number FROM jobs WHERE receiver = $1 ORDER BY subject, number LIMIT $2)`, name, int64(limit))
		if err != nil || removed == int64(limit) {
			return err
		}
		delete(set.stored, name)
		return set.write(ctx, tx)
	})
	return removed, err
}
