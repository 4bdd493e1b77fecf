// Package jobstore keeps the outbox's jobs, and the subscriptions that say which events become jobs.
package jobstore

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Queries are the package's queries on one store.
type Queries struct {
	db            sqldb.DB
	subscriptions *atomic.Pointer[subscriptions]
}

// New returns the queries of a store.
func New(st *store.Store) Queries {
	cached := store.Cache[atomic.Pointer[subscriptions]](st)
	cached.CompareAndSwap(nil, &subscriptions{version: -1})
	return Queries{st.Fenced(), cached}
}

// JobKey identifies a job.
type JobKey struct {
	Receiver, Subject string
	// Number orders the jobs of a subject. A worker's job, which delivers no event, has 0.
	Number int64
}

// Job is work for after a commit.
type Job struct {
	JobKey
	Payload string
	// DueAt is zero for a job that was given up.
	DueAt     time.Time
	Lease     int64
	Failures  int64
	LastError string
	// Done tells FinishJobs to remove the job.
	Done bool
	// owedSince is written with a new job, and never read back.
	owedSince time.Time
}

const (
	jobFields = "receiver, subject, number, payload, due_at, failures, last_error"
	dueJobs   = " FROM jobs WHERE receiver = $1 AND due_at BETWEEN 1 AND $2 ORDER BY due_at LIMIT $3"
	thisJob   = " WHERE receiver = $1 AND subject = $2 AND number = $3"
	// dueAhead is when the first job ahead in a subject's line is due, or 0. The sum keeps the search on the primary key.
	dueAhead = `coalesce((SELECT line.due_at FROM jobs AS line WHERE line.receiver = jobs.receiver AND line.subject = jobs.subject
		AND line.number < jobs.number AND line.due_at + 0 > 0 ORDER BY line.number LIMIT 1), 0)`
	// overdue is how long a due job may go untouched before it is listed as failing.
	overdue = NoticeHeadStart + 15*time.Minute
)

var leaseJobs = sqldb.Upsert("jobs", "receiver subject number", "payload due_at lease failures last_error owed_since", "", "owed_since")

func scanJob(row sqldb.Row, job *Job, more ...any) error {
	fields := []any{&job.Receiver, &job.Subject, &job.Number, &job.Payload, &job.DueAt, &job.Failures, &job.LastError}
	return sqldb.Scan(row, append(fields, more...)...)
}

// ClaimJobs leases up to limit of a receiver's due jobs. One that is not finished by until falls due again.
func (q Queries) ClaimJobs(ctx context.Context, receiver string, now, until time.Time, limit int) (claimed []Job, err error) {
	for more := true; more && len(claimed) == 0; {
		// Reading first keeps an idle receiver from taking the write lock.
		more, err = sqldb.Exists(ctx, q.db, "SELECT number"+dueJobs, receiver, now.UnixMicro(), int64(1))
		if !more {
			return nil, err
		}
		err = sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error {
			claimed, more, err = claimSome(ctx, tx, receiver, now, until, limit)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return claimed, nil
}

// claimSome puts off each job that it finds behind an earlier one of its subject until that one is
// next due, so that the backlog of a receiver that is down is not gone through again and again.
// It returns the jobs that it leased, and whether it changed any.
func claimSome(ctx context.Context, tx sqldb.Tx, receiver string, now, until time.Time, limit int) ([]Job, bool, error) {
	const extra = 64
	var changed, claimed []Job
	err := tx.Query(ctx, func(row sqldb.Row) error {
		var job Job
		var aheadDue int64
		err := scanJob(row, &job, &aheadDue)
		switch {
		case aheadDue > 0:
			job.DueAt = time.UnixMicro(max(aheadDue+1, now.Add(time.Second).UnixMicro()))
			changed = append(changed, job)
		case len(claimed) < limit:
			job.DueAt, job.Lease = until, 1+rand.Int64N(1<<62)
			changed, claimed = append(changed, job), append(claimed, job)
		}
		return err
	}, "SELECT "+jobFields+", "+dueAhead+dueJobs+" FOR UPDATE SKIP LOCKED", receiver, now.UnixMicro(), int64(limit+extra))
	if err != nil {
		return nil, false, err
	}
	return claimed, changed != nil, tx.Apply(ctx, rowsOfJobs(leaseJobs, changed))
}

// FinishJobs removes the claimed jobs that are done, and stores the new state of the rest.
// It leaves alone a job whose lease has passed to someone else, and keeps due one that was woken meanwhile.
func (q Queries) FinishJobs(ctx context.Context, jobs []Job, now time.Time) error {
	return q.eachJob(ctx, jobs, func(tx sqldb.Tx, job Job) error {
		if err := finishJob(ctx, tx, job, now); err != nil || job.Number == 0 || !job.DueAt.IsZero() {
			return err
		}
		return wakeNext(ctx, tx, job.JobKey, now)
	})
}

// RenewJobs moves the end of each job's lease to its DueAt, if the lease is still the caller's.
func (q Queries) RenewJobs(ctx context.Context, jobs []Job) error {
	return q.eachJob(ctx, jobs, func(tx sqldb.Tx, job Job) error {
		return sqldb.RunIn(ctx, tx, "UPDATE jobs SET due_at = $5"+thisJob+" AND abs(lease) = $4",
			job.Receiver, job.Subject, job.Number, job.Lease, job.DueAt.UnixMicro())
	})
}

// eachJob changes jobs in one transaction and in key order, as all who lock several do.
func (q Queries) eachJob(ctx context.Context, jobs []Job, change func(sqldb.Tx, Job) error) error {
	slices.SortFunc(jobs, func(a, b Job) int { return a.compare(b.JobKey) })
	return sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error {
		for _, job := range jobs {
			if err := change(tx, job); err != nil {
				return err
			}
		}
		return nil
	})
}

// wakeNext makes due the job that was put off behind one that has now ended.
func wakeNext(ctx context.Context, tx sqldb.Tx, ended JobKey, now time.Time) error {
	return sqldb.RunIn(ctx, tx,
		`UPDATE jobs SET due_at = $3 WHERE receiver = $1 AND subject = $2 AND lease = 0 AND failures = 0 AND due_at > $3
		AND number = (SELECT min(number) FROM jobs WHERE receiver = $1 AND subject = $2 AND due_at + 0 > 0)`,
		ended.Receiver, ended.Subject, now.UnixMicro())
}

func finishJob(ctx context.Context, tx sqldb.Tx, job Job, now time.Time) error {
	if job.Done {
		removed, err := tx.Exec(ctx, "DELETE FROM jobs"+thisJob+" AND lease = $4", job.Receiver, job.Subject, job.Number, job.Lease)
		if removed > 0 || err != nil {
			return err
		}
	}
	return sqldb.RunIn(ctx, tx, `UPDATE jobs SET lease = 0, failures = $5, last_error = $6,
		due_at = CASE WHEN lease < 0 THEN CAST($7 AS BIGINT) ELSE $8 END,
		owed_since = CASE WHEN CAST($5 AS BIGINT) > 0 THEN owed_since WHEN lease < 0 THEN $7 ELSE $8 END`+
		thisJob+" AND abs(lease) = $4",
		job.Receiver, job.Subject, job.Number, job.Lease, job.Failures, job.LastError, now.UnixMicro(), sqldb.Micros(job.DueAt))
}

// ExpediteJob makes a job that is not running due by a time, at the latest.
func (q Queries) ExpediteJob(ctx context.Context, key JobKey, by time.Time) error {
	const later = thisJob + " AND lease = 0 AND due_at > $4"
	args := []any{key.Receiver, key.Subject, key.Number, by.UnixMicro()}
	// Reading first avoids the write lock where there is nothing to change.
	found, err := sqldb.Exists(ctx, q.db, "SELECT number FROM jobs"+later, args...)
	if found {
		_, err = sqldb.Exec(ctx, q.db, "UPDATE jobs SET due_at = $4"+later, args...)
	}
	return err
}

// NoticeHeadStart puts a payment that is known to have news ahead of the routine polls, which
// in a rush are more than the provider's rate limit lets through.
const NoticeHeadStart = 15 * time.Minute
