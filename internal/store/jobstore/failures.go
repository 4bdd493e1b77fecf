package jobstore

import (
	"context"
	"slices"
	"time"

	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// ListFailedJobs gives, in key order from after, the jobs that were given up, or else those
// that are failing: they failed and are still tried, or no server has taken them up for long.
func (q Queries) ListFailedJobs(ctx context.Context, givenUp bool, now time.Time, after JobKey, limit int) ([]Job, error) {
	var where sqldb.Where
	if givenUp {
		where.Add("due_at = 0")
	} else {
		where.Add("due_at > 0 AND (failures > 0 OR due_at < ?)", now.Add(-overdue).UnixMicro())
	}
	where.Add("(receiver, subject, number) > (?, ?, ?)", after.Receiver, after.Subject, after.Number)
	sql, args := where.SQL("SELECT "+jobFields+" FROM jobs", "ORDER BY receiver, subject, number LIMIT ?", int64(limit))
	return sqldb.List(ctx, q.db, func(row sqldb.Row, job *Job) error { return scanJob(row, job) }, sql, args...)
}

// RetryJob makes a job that is not running due now, with a clean record, and reports whether there was one.
func (q Queries) RetryJob(ctx context.Context, key JobKey, now time.Time) (bool, error) {
	changed, err := sqldb.Exec(ctx, q.db, "UPDATE jobs SET due_at = $4, failures = 0"+thisJob+" AND lease = 0",
		key.Receiver, key.Subject, key.Number, now.UnixMicro())
	return changed > 0, err
}

// EraseErrors blanks the last errors of the jobs that concern somebody, as a mail server's refusal repeats the address.
// A job that is running loses its lease, so that it stores nothing more of what it read, and runs again later.
func (q Queries) EraseErrors(ctx context.Context, concerns func(subject, lastError string) bool) error {
	var jobs []Job
	var job Job
	err := sqldb.Transact(ctx, q.db, sqldb.Search, func(tx sqldb.Tx) error {
		return sqldb.Each(ctx, tx, []any{&job.Receiver, &job.Subject, &job.Number, &job.LastError}, func() {
			if concerns(job.Subject, job.LastError) {
				jobs = append(jobs, job)
			}
		}, "SELECT receiver, subject, number, last_error FROM jobs WHERE last_error <> '' OR lease <> 0")
	})
	for some := range slices.Chunk(jobs, 200) {
		if err != nil {
			break
		}
		err = q.eachJob(ctx, some, func(tx sqldb.Tx, job Job) error {
			return sqldb.RunIn(ctx, tx, "UPDATE jobs SET lease = 0, last_error = CASE last_error WHEN '' THEN '' ELSE $4 END"+thisJob,
				job.Receiver, job.Subject, job.Number, "erased with a buyer's data")
		})
	}
	return err
}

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
func (q Queries) Backlog(ctx context.Context, now time.Time) (Backlog, error) {
	b := Backlog{Jobs: map[string]JobBacklog{}}
	const waiting = " FILTER (WHERE due_at > 0 AND owed_since <= $1)"
	var receiver string
	var waitingJobs, givenUp, since int64
	err := sqldb.Each(ctx, q.db, []any{&receiver, &waitingJobs, &givenUp, &since}, func() {
		b.Jobs[receiver] = JobBacklog{waitingJobs, givenUp, now.Sub(time.UnixMicro(since))}
	}, "SELECT receiver, count(*)"+waiting+", count(*) FILTER (WHERE due_at = 0), coalesce(min(owed_since)"+waiting+", $1) "+
		"FROM jobs GROUP BY receiver", now.UnixMicro())
	if err != nil {
		return b, err
	}
	const refunds = "SELECT count(*) FROM refunds WHERE "
	_, err = sqldb.Get(ctx, q.db, []any{&b.RefundsByHand, &b.RefundsSending},
		"SELECT ("+refunds+store.RefundViews["due"]+"), ("+refunds+store.RefundViews["sending"]+")")
	return b, err
}
