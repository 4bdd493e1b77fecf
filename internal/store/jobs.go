package store

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// JobKey identifies a job.
type JobKey struct {
	Receiver, Subject string
	// Number orders the jobs of a subject. An errand has 0.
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
}

const (
	selectJobs = "SELECT receiver, subject, number, payload, due_at, failures, last_error FROM jobs"
	// dueJobs leaves out those that wait behind an earlier job of their subject.
	dueJobs = selectJobs + ` WHERE receiver = $1 AND due_at BETWEEN $2 AND $3 AND (
		SELECT min(number) FROM jobs AS line WHERE line.receiver = jobs.receiver AND line.subject = jobs.subject AND line.due_at + 0 > 0
		) = number ORDER BY due_at LIMIT $4`
	thisJob = " WHERE receiver = $1 AND subject = $2 AND number = $3"
)

var leaseJobs = sqldb.Upsert("jobs", "receiver subject number", "payload due_at lease failures last_error", "")

func scanJob(row sqldb.Row, job *Job) error {
	var due int64
	err := row.Scan(&job.Receiver, &job.Subject, &job.Number, &job.Payload, &due, &job.Failures, &job.LastError)
	job.DueAt = sqldb.Time(due, time.UTC)
	return err
}

// ClaimJobs leases up to limit of a receiver's due jobs. One that is not finished by until falls due again.
func (s *Store) ClaimJobs(ctx context.Context, receiver string, now, until time.Time, limit int) (jobs []Job, err error) {
	// Looking first keeps an idle receiver from taking the write lock. It also gets past, without
	// that lock, the many jobs that can be waiting in line at a receiver that is down.
	if jobs, err = sqldb.List(ctx, s.db, scanJob, dueJobs, receiver, int64(1), now.UnixMicro(), int64(1)); len(jobs) == 0 || err != nil {
		return nil, err
	}
	first := jobs[0].DueAt.UnixMicro()
	err = sqldb.Transact(ctx, s.db, sqldb.Write, func(tx sqldb.Tx) error {
		jobs, err = sqldb.List(ctx, tx, scanJob, dueJobs+" FOR UPDATE SKIP LOCKED", receiver, first, now.UnixMicro(), int64(limit))
		if err != nil {
			return err
		}
		for i := range jobs {
			jobs[i].DueAt, jobs[i].Lease = until, 1+rand.Int64N(1<<62)
		}
		return tx.Apply(ctx, rowsOfJobs(leaseJobs, jobs))
	})
	if err != nil {
		return nil, err
	}
	return jobs, nil
}

// FinishJobs removes the claimed jobs that are done, and stores the new state of the rest.
// It leaves alone a job whose lease has passed to someone else, and keeps due one that was woken meanwhile.
func (s *Store) FinishJobs(ctx context.Context, jobs []Job, now time.Time) error {
	slices.SortFunc(jobs, func(a, b Job) int { return a.compare(b.JobKey) })
	return sqldb.Transact(ctx, s.db, sqldb.Write, func(tx sqldb.Tx) error {
		for _, job := range jobs {
			if err := finishJob(ctx, tx, job, now); err != nil {
				return err
			}
		}
		return nil
	})
}

func finishJob(ctx context.Context, tx sqldb.Tx, job Job, now time.Time) error {
	if job.Done {
		removed, err := tx.Exec(ctx, "DELETE FROM jobs"+thisJob+" AND lease = $4", job.Receiver, job.Subject, job.Number, job.Lease)
		if removed > 0 || err != nil {
			return err
		}
	}
	_, err := tx.Exec(ctx, `UPDATE jobs SET lease = 0, failures = $5, last_error = $6,
		due_at = CASE WHEN lease < 0 THEN CAST($7 AS BIGINT) ELSE $8 END`+thisJob+" AND abs(lease) = $4",
		job.Receiver, job.Subject, job.Number, job.Lease, job.Failures, job.LastError, now.UnixMicro(), sqldb.Micros(job.DueAt))
	return err
}

// ListFailedJobs gives, in key order from after, the jobs that were given up, or else those that failed and are still tried.
func (s *Store) ListFailedJobs(ctx context.Context, givenUp bool, after JobKey, limit int) ([]Job, error) {
	state := "due_at > 0"
	if givenUp {
		state = "due_at = 0"
	}
	return sqldb.List(ctx, s.db, scanJob, selectJobs+" WHERE failures > 0 AND "+state+`
		AND (receiver, subject, number) > ($1, $2, $3) ORDER BY receiver, subject, number LIMIT $4`,
		after.Receiver, after.Subject, after.Number, int64(limit))
}

// RetryJob makes a job that is not running due now, with a clean record, and reports whether there was one.
func (s *Store) RetryJob(ctx context.Context, key JobKey, now time.Time) (bool, error) {
	changed, err := s.exec(ctx, "UPDATE jobs SET due_at = $4, failures = 0"+thisJob+" AND lease = 0",
		key.Receiver, key.Subject, key.Number, now.UnixMicro())
	return changed > 0, err
}
