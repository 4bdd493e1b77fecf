// Package jobstore keeps the outbox's jobs, and the subscriptions that say which events become jobs.
package jobstore

import (
	"context"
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
	DueAt time.Time
	// WasDueAt is the place in line of a claimed job, whose DueAt is the end of its lease.
	WasDueAt  time.Time
	Lease     int64
	Failures  int64
	LastError string
	// Done tells ClaimJobs to remove the job.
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

func scanJob(row sqldb.Row, job *Job, more ...any) error {
	fields := []any{&job.Receiver, &job.Subject, &job.Number, &job.Payload, &job.DueAt, &job.Failures, &job.LastError}
	return sqldb.Scan(row, append(fields, more...)...)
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
