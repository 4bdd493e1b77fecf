package store

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Backlog is the work that is still owed.
type Backlog struct {
	// Jobs has an entry for each receiver that has any.
	Jobs                          map[string]JobBacklog
	RefundsByHand, RefundsSending int64
}

// JobBacklog is one receiver's. A job that went well and is to run again later does not wait until then.
type JobBacklog struct {
	Waiting, GivenUp int64
	Oldest           time.Duration
}

// Backlog takes time in proportion to what it counts, and not to history.
func (s *Store) Backlog(ctx context.Context, now time.Time) (Backlog, error) {
	b := Backlog{Jobs: map[string]JobBacklog{}}
	const waiting = " FILTER (WHERE due_at > 0 AND owed_since <= $1)"
	err := s.db.Query(ctx, func(row sqldb.Row) error {
		var receiver string
		var jobs JobBacklog
		var since int64
		err := row.Scan(&receiver, &jobs.Waiting, &jobs.GivenUp, &since)
		jobs.Oldest = now.Sub(time.UnixMicro(since))
		b.Jobs[receiver] = jobs
		return err
	}, "SELECT receiver, count(*)"+waiting+", count(*) FILTER (WHERE due_at = 0), coalesce(min(owed_since)"+waiting+", $1) "+
		"FROM jobs GROUP BY receiver", now.UnixMicro())
	if err != nil {
		return b, err
	}
	const refunds = "SELECT count(*) FROM refunds WHERE "
	_, err = sqldb.Get(ctx, s.db, []any{&b.RefundsByHand, &b.RefundsSending},
		"SELECT ("+refunds+RefundViews["due"]+"), ("+refunds+RefundViews["sending"]+")")
	return b, err
}
