package store

import (
	"cmp"
	"slices"
	"time"

	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

const jobColumns = "receiver subject number payload due_at lease failures last_error owed_since"

var (
	insertJobs = sqldb.Insert("jobs", jobColumns)
	// An errand that is waiting falls due at once, and never loses its place. One that is running is marked,
	// by the sign of its lease, to run again, since it may have looked just too early.
	wakeErrands = &sqldb.Bulk{Table: "jobs", Columns: insertJobs.Columns, OnConflict: `
		ON CONFLICT (receiver, subject, number) DO UPDATE SET
		due_at = CASE WHEN jobs.lease = 0 AND excluded.due_at < jobs.due_at THEN excluded.due_at ELSE jobs.due_at END, lease = -abs(jobs.lease),
		owed_since = CASE WHEN excluded.owed_since < jobs.owed_since THEN excluded.owed_since ELSE jobs.owed_since END`}
)

// jobRows gathers the jobs that a transaction leaves for after its commit.
type jobRows struct {
	deliveries, errands []Job
	receivers           []string
}

func (r *jobRows) addJournal(show *rules.Show, set *subscriptions) {
	journal := show.Journal()
	for receiver := range set.stored {
		for i := range journal.Events {
			e := &journal.Events[i]
			if !set.wants(receiver, e) {
				continue
			}
			subject := e.Show.String()
			switch {
			case e.After != nil:
				subject = e.Booking.String()
			case e.Waiting != nil:
				subject = e.Party.String() // so that one address that fails holds up no other
			}
			r.deliveries = r.add(r.deliveries, Job{JobKey: JobKey{receiver, subject, e.Number}, Payload: encode(&e.Event), DueAt: e.At})
		}
	}
	for _, errand := range journal.Errands {
		r.addErrand(errand, show.Now())
	}
}

func (r *jobRows) addErrand(errand rules.Errand, now time.Time) {
	r.errands = r.add(r.errands, Job{JobKey: JobKey{Receiver: errand.Worker, Subject: errand.Subject}, DueAt: now})
}

func (r *jobRows) add(jobs []Job, job Job) []Job {
	if !slices.Contains(r.receivers, job.Receiver) {
		r.receivers = append(r.receivers, job.Receiver)
	}
	job.owedSince = job.DueAt
	return append(jobs, job)
}

func (r *jobRows) deliveryRows() *sqldb.Rows { return rowsOfJobs(insertJobs, r.deliveries) }

// errandRows come in key order, as all who lock several jobs take them.
func (r *jobRows) errandRows() *sqldb.Rows {
	slices.SortFunc(r.errands, func(a, b Job) int { return a.compare(b.JobKey) })
	return rowsOfJobs(wakeErrands, slices.CompactFunc(r.errands, func(a, b Job) bool { return a.JobKey == b.JobKey }))
}

func rowsOfJobs(statement *sqldb.Bulk, jobs []Job) *sqldb.Rows {
	rows := statement.Rows()
	for _, job := range jobs {
		rows.Add(job.Receiver, job.Subject, job.Number, job.Payload, sqldb.Micros(job.DueAt), job.Lease, job.Failures, job.LastError,
			sqldb.Micros(job.owedSince))
	}
	return rows
}

func (k JobKey) compare(other JobKey) int {
	return cmp.Or(cmp.Compare(k.Receiver, other.Receiver), cmp.Compare(k.Subject, other.Subject), cmp.Compare(k.Number, other.Number))
}
