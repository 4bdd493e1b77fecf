// Package prunestore deletes old records, a few at a time.
package prunestore

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Queries are the package's queries on one store.
type Queries struct{ db sqldb.DB }

// New returns the queries of a store.
func New(st *store.Store) Queries { return Queries{st.Fenced()} }

// PruneRequests removes up to limit idempotency keys from before an instant, and reports whether there may be more.
func (q Queries) PruneRequests(ctx context.Context, before time.Time, limit int) (more bool, err error) {
	return q.prune(ctx, before, limit, `DELETE FROM requests WHERE key IN
		(SELECT key FROM requests WHERE at < $1 ORDER BY at LIMIT $2 FOR UPDATE SKIP LOCKED)`)
}

// PruneNotices is PruneRequests for the providers' webhooks.
func (q Queries) PruneNotices(ctx context.Context, before time.Time, limit int) (more bool, err error) {
	return q.prune(ctx, before, limit, `DELETE FROM provider_notices WHERE (provider, id) IN
		(SELECT provider, id FROM provider_notices WHERE received_at < $1 ORDER BY received_at LIMIT $2 FOR UPDATE SKIP LOCKED)`)
}

// PruneScans is PruneRequests for the attempts at the doors.
func (q Queries) PruneScans(ctx context.Context, before time.Time, limit int) (more bool, err error) {
	return q.prune(ctx, before, limit, `DELETE FROM scans WHERE (cinema_id, at, number) IN
		(SELECT cinema_id, at, number FROM scans
		WHERE cinema_id IN (SELECT id FROM cinemas) AND at < $1 LIMIT $2 FOR UPDATE SKIP LOCKED)`)
}

// PruneActivity is PruneRequests for the log of what staff have done.
func (q Queries) PruneActivity(ctx context.Context, before time.Time, limit int) (more bool, err error) {
	return q.prune(ctx, before, limit, `DELETE FROM activity WHERE (at, number) IN
		(SELECT at, number FROM activity WHERE at < $1 ORDER BY at LIMIT $2 FOR UPDATE SKIP LOCKED)`)
}

func (q Queries) prune(ctx context.Context, before time.Time, limit int, sql string) (more bool, err error) {
	removed, err := sqldb.Exec(ctx, q.db, sql, before.UnixMicro(), int64(limit))
	return removed == int64(limit), err
}
