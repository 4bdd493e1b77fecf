package jobstore

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

var leaseJobs = sqldb.Upsert("jobs", "receiver subject number", "payload due_at lease failures last_error owed_since", "", "owed_since")

// ClaimJobs leases up to limit of a receiver's due jobs. One that is not finished by until falls due again.
//
// In the same transaction it first removes the finished jobs that are done, and stores the new state of the rest.
// It leaves alone one whose lease has passed to someone else, and keeps due one that was woken meanwhile.
func (q Queries) ClaimJobs(ctx context.Context, receiver string, now, until time.Time, limit int, finished ...Job) ([]Job, error) {
	for ; ; finished = nil {
		if len(finished) == 0 { // reading first keeps an idle receiver from taking the write lock
			due, err := sqldb.Exists(ctx, q.db, "SELECT number"+dueJobs, receiver, now.UnixMicro(), int64(min(limit, 1)))
			if !due {
				return nil, err
			}
		}
		c := claim{now: now, until: until, limit: limit}
		err := q.write(ctx, func(tx sqldb.Tx) ([]*sqldb.Rows, error) {
			steps := append(statementsFor(ctx, tx, finished, now), func() error { return c.find(ctx, tx, receiver) })
			err := tx.Pipeline(ctx, steps...)
			return []*sqldb.Rows{rowsOfJobs(leaseJobs, c.changed)}, err
		})
		if err != nil {
			return nil, err
		}
		if c.claimed != nil || c.changed == nil {
			return c.claimed, nil
		}
	}
}

// write is a transaction whose last rows travel with its commit.
func (q Queries) write(ctx context.Context, work func(sqldb.Tx) ([]*sqldb.Rows, error)) error {
	tx, err := q.db.Begin(ctx, sqldb.Write)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	last, err := work(tx)
	if err != nil {
		return err
	}
	return tx.Commit(ctx, last...)
}

// claim is one search for due jobs.
type claim struct {
	now, until       time.Time
	limit            int
	claimed, changed []Job
}

// find puts off each job that is behind an earlier one of its subject until that one is
// next due, so that the backlog of a receiver that is down is not gone through again and again.
func (c *claim) find(ctx context.Context, tx sqldb.Tx, receiver string) error {
	const extra = 64
	if c.limit == 0 {
		return nil
	}
	return tx.Query(ctx, func(row sqldb.Row) error {
		var job Job
		var aheadDue int64
		err := scanJob(row, &job, &aheadDue)
		switch {
		case aheadDue > 0:
			job.DueAt = time.UnixMicro(max(aheadDue+1, c.now.Add(time.Second).UnixMicro()))
			c.changed = append(c.changed, job)
		case len(c.claimed) < c.limit:
			job.WasDueAt, job.DueAt, job.Lease = job.DueAt, c.until, 1+rand.Int64N(1<<62)
			c.changed, c.claimed = append(c.changed, job), append(c.claimed, job)
		}
		return err
	}, "SELECT "+jobFields+", "+dueAhead+dueJobs+" FOR UPDATE SKIP LOCKED", receiver, c.now.UnixMicro(), int64(c.limit+extra))
}

const (
	removeJob = "DELETE FROM jobs" + thisJob + " AND lease = $4"
	storeJob  = `UPDATE jobs SET lease = 0, failures = $5, last_error = $6,
		due_at = CASE WHEN lease < 0 THEN CAST($7 AS BIGINT) ELSE $8 END,
		owed_since = CASE WHEN CAST($5 AS BIGINT) > 0 THEN owed_since WHEN lease < 0 THEN $7 ELSE $8 END` + thisJob + " AND abs(lease) = $4"
	// wakeNext makes due the job that was put off behind one that has now ended.
	wakeNext = `UPDATE jobs SET due_at = $3 WHERE receiver = $1 AND subject = $2 AND lease = 0 AND failures = 0 AND due_at > $3
		AND number = (SELECT min(number) FROM jobs WHERE receiver = $1 AND subject = $2 AND due_at + 0 > 0)`
)

// statementsFor finishes jobs. No statement waits for another's result, so they keep their order in one round trip.
func statementsFor(ctx context.Context, tx sqldb.Tx, finished []Job, now time.Time) (steps []func() error) {
	add := func(sql string, args ...any) {
		steps = append(steps, func() error { return sqldb.RunIn(ctx, tx, sql, args...) })
	}
	for _, job := range inKeyOrder(finished) {
		delivery := job.Number != 0
		if job.Done {
			add(removeJob, job.Receiver, job.Subject, job.Number, job.Lease)
		}
		if !job.Done || !delivery { // a worker's job is still there if it was woken
			add(storeJob, job.Receiver, job.Subject, job.Number, job.Lease, job.Failures, job.LastError, now.UnixMicro(), sqldb.Micros(job.DueAt))
		}
		if delivery && job.DueAt.IsZero() {
			add(wakeNext, job.Receiver, job.Subject, now.UnixMicro())
		}
	}
	return steps
}

// inKeyOrder sorts jobs as all who lock several do.
func inKeyOrder(jobs []Job) []Job {
	slices.SortFunc(jobs, func(a, b Job) int { return a.compare(b.JobKey) })
	return jobs
}

// RenewJobs moves the end of each job's lease to its DueAt, if the lease is still the caller's.
func (q Queries) RenewJobs(ctx context.Context, jobs []Job) error {
	return q.eachJob(ctx, jobs, func(tx sqldb.Tx, job Job) error {
		return sqldb.RunIn(ctx, tx, "UPDATE jobs SET due_at = $5"+thisJob+" AND abs(lease) = $4",
			job.Receiver, job.Subject, job.Number, job.Lease, job.DueAt.UnixMicro())
	})
}

// eachJob changes jobs in one transaction, with one statement for each.
func (q Queries) eachJob(ctx context.Context, jobs []Job, change func(sqldb.Tx, Job) error) error {
	return sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error {
		return sqldb.ForEach(ctx, tx, inKeyOrder(jobs), func(job Job) error { return change(tx, job) })
	})
}
