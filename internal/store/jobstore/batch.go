package jobstore

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/notify"
)

const jobColumns = "receiver subject number payload due_at lease failures last_error owed_since"

var (
	insertJobs = sqldb.Insert("jobs", jobColumns)
	// A worker's job that is waiting falls due at once, and never loses its place. One that is running is marked,
	// by the sign of its lease, to run again, since it may have looked just too early.
	wakeJobs = &sqldb.Bulk{Table: "jobs", Columns: insertJobs.Columns, OnConflict: `
		ON CONFLICT (receiver, subject, number) DO UPDATE SET
		due_at = CASE WHEN jobs.lease = 0 AND excluded.due_at < jobs.due_at THEN excluded.due_at ELSE jobs.due_at END,
		lease = -abs(jobs.lease),
		owed_since = CASE WHEN excluded.owed_since < jobs.owed_since THEN excluded.owed_since ELSE jobs.owed_since END`}
)

// Batch gathers the jobs that a transaction leaves for after its commit.
type Batch struct {
	subscriptions       *subscriptions
	deliveries, wakeUps []Job
	Receivers           []string
}

// NewBatch starts a batch, for the version of the subscriptions that the transaction has seen.
func (q Queries) NewBatch(ctx context.Context, r sqldb.Reader, version int64) (Batch, error) {
	set, err := q.subscriptionsAt(ctx, r, version)
	return Batch{subscriptions: set}, err
}

// AddJournal adds the deliveries of a stream's new events, and the workers that its decisions wake.
func (b *Batch) AddJournal(stream *rules.Stream) {
	journal := stream.Journal()
	for receiver := range b.subscriptions.stored {
		for i := range journal.Events {
			e := &journal.Events[i]
			if !b.subscriptions.wants(receiver, e) {
				continue
			}
			subject := e.Show.String()
			switch {
			case e.After != nil:
				subject = e.Booking.String()
			case e.Of != nil:
				subject = e.Order.String()
			case e.Waiting != nil:
				subject = e.Party.String() // so that one address that fails holds up no other
			}
			var payload any = &e.Event
			if b.subscriptions.stored[receiver].With == notify.WithPhone {
				payload = &Payload{e.Event, clientOf(journal, e)}
			}
			b.deliveries = b.add(b.deliveries,
				Job{JobKey: JobKey{receiver, subject, e.Number}, Payload: sqldb.JSON(payload), DueAt: e.At})
		}
	}
	b.addWakeUps(journal.Jobs)
}

func (b *Batch) addWakeUps(jobs []rules.Job) {
	for _, job := range jobs {
		b.wakeUps = b.add(b.wakeUps, Job{JobKey: JobKey{Receiver: job.Worker, Subject: job.Subject}, DueAt: job.DueAt})
	}
}

// Payload is that of a delivery.
type Payload struct {
	booking.Event
	// Client stands for the network that made the hold. A text is counted against it, after the booking has forgotten it.
	Client string `json:"client,omitempty"`
}

func clientOf(journal *rules.Journal, e *rules.Event) string {
	switch {
	case e.Waiting != nil:
		return private.Of(e.Waiting).Client
	case e.After != nil && e.After.Status == booking.Pending:
		return private.Of(e.After).Client
	}
	for _, change := range journal.Changes {
		hold := change.Before
		if hold != nil && hold.Status == booking.Pending && (hold.ID == e.Booking || hold.Order == e.Order) {
			return private.Of(hold).Client
		}
	}
	return ""
}

func (b *Batch) add(jobs []Job, job Job) []Job {
	if !slices.Contains(b.Receivers, job.Receiver) {
		b.Receivers = append(b.Receivers, job.Receiver)
	}
	job.owedSince = job.DueAt
	return append(jobs, job)
}

// DeliveryRows are the jobs that deliver events to observers.
func (b *Batch) DeliveryRows() *sqldb.Rows { return rowsOfJobs(insertJobs, b.deliveries) }

// WakeUpRows are the workers' jobs. They are in key order, which is the order of locking.
func (b *Batch) WakeUpRows() *sqldb.Rows {
	slices.SortFunc(b.wakeUps, func(x, y Job) int { return cmp.Or(x.compare(y.JobKey), x.DueAt.Compare(y.DueAt)) })
	return rowsOfJobs(wakeJobs, slices.CompactFunc(b.wakeUps, func(x, y Job) bool { return x.JobKey == y.JobKey }))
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

// Wake gives a worker a job for a subject. A head start puts it before the jobs that fell due that long ago.
func Wake(ctx context.Context, tx sqldb.Tx, worker, subject string, now time.Time, headStart time.Duration) error {
	var b Batch
	b.Wake(worker, subject, now, headStart)
	return tx.Apply(ctx, b.WakeUpRows())
}

// Wake adds what the function [Wake] writes.
func (b *Batch) Wake(worker, subject string, now time.Time, headStart time.Duration) {
	b.wakeUps = append(b.wakeUps, Job{JobKey: JobKey{Receiver: worker, Subject: subject}, DueAt: now.Add(-headStart), owedSince: now})
}

// WakeRows are [Wake] for many jobs, each at its own time.
func WakeRows(jobs []rules.Job) *sqldb.Rows {
	var b Batch
	b.addWakeUps(jobs)
	return b.WakeUpRows()
}
