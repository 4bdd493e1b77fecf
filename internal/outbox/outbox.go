// Package outbox does the work that transactions leave for after their commit, with retries.
//
// Each receiver has a loop and workers of its own, so none can delay another. A job is leased
// while it runs; if its server dies, the lease runs out and any server takes it up again.
package outbox

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/notify"
)

const (
	// pollEvery finds the jobs that other servers left, and the retries that have fallen due.
	pollEvery = 500 * time.Millisecond
	// jobTimeout is shorter than lease, so that a job has ended before anyone else may take it.
	jobTimeout = 25 * time.Second
	lease      = 30 * time.Second
	// stopGrace is how long a shutdown waits for a job that ignores it. The job's lease then runs out.
	stopGrace = 3 * time.Second
)

// Receiver does one kind of job.
type Receiver struct {
	Name string
	// Workers is how many jobs may run at once.
	Workers int
	// Persistent jobs are never given up.
	Persistent bool
	// Handle returns when the job should run again, or zero if it is done.
	// With an error, a time that it returns is the latest for the retry.
	Handle func(context.Context, store.Job) (again time.Time, err error)
}

// Outbox runs receivers.
type Outbox struct {
	store  *store.Store
	now    func() time.Time
	logger *slog.Logger
	loops  map[string]*loop
	// interests are those of the receivers that are observers.
	interests map[string]notify.Interest
}

type loop struct {
	Receiver
	wake chan struct{}
}

// New returns an outbox with no receivers.
func New(st *store.Store, now func() time.Time, logger *slog.Logger) *Outbox {
	return &Outbox{store: st, now: now, logger: logger, loops: map[string]*loop{}, interests: map[string]notify.Interest{}}
}

// Add registers a receiver. It must come before any other call.
func (o *Outbox) Add(r Receiver) { o.loops[r.Name] = &loop{r, make(chan struct{}, 1)} }

// Has reports whether a receiver is registered.
func (o *Outbox) Has(name string) bool { return o.loops[name] != nil }

// Wake tells a receiver that it has new jobs. It never blocks.
func (o *Outbox) Wake(receiver string) {
	if l := o.loops[receiver]; l != nil {
		select {
		case l.wake <- struct{}{}:
		default:
		}
	}
}

// Run works until ctx ends, and then stops the running jobs and leaves them due.
func (o *Outbox) Run(ctx context.Context) {
	var loops sync.WaitGroup
	for _, l := range o.loops {
		loops.Go(func() {
			poll := time.NewTicker(pollEvery)
			defer poll.Stop()
			for ctx.Err() == nil {
				if _, err := o.work(ctx, l, poll.C); err != nil && ctx.Err() == nil {
					o.logger.Error("jobs could not be read or stored", "receiver", l.Name, "error", err)
				}
				select {
				case <-ctx.Done():
				case <-l.wake:
				case <-poll.C:
				}
			}
		})
	}
	loops.Wait()
}

// Drain runs jobs until none is due. It is for an outbox that is not running by itself.
func (o *Outbox) Drain(ctx context.Context) error {
	for busy := true; busy; {
		busy = false
		for _, l := range o.loops {
			ran, err := o.work(ctx, l, nil)
			if err != nil {
				return err
			}
			busy = busy || ran
		}
	}
	return nil
}

// work keeps a receiver's workers busy until it has no job due or running, and reports whether any ran.
func (o *Outbox) work(ctx context.Context, l *loop, poll <-chan time.Time) (ran bool, err error) {
	results := make(chan store.Job, l.Workers)
	stopping, giveUp := ctx.Done(), (<-chan time.Time)(nil)
	for running := 0; ; ran = true {
		if running < l.Workers && ctx.Err() == nil {
			now := o.now()
			jobs, failure := o.store.ClaimJobs(ctx, l.Name, now, now.Add(lease), l.Workers-running)
			for _, job := range jobs {
				go func() { results <- o.attempt(ctx, l.Receiver, job) }()
			}
			running, err = running+len(jobs), failure
		}
		if running == 0 {
			return ran, err
		}
		select {
		case job := <-results:
			finished := []store.Job{job}
			for len(results) > 0 {
				finished = append(finished, <-results)
			}
			running -= len(finished)
			o.finish(ctx, l, finished)
		case <-l.wake:
		case <-poll:
		case <-stopping:
			stopping, giveUp = nil, time.After(stopGrace)
		case <-giveUp:
			return true, ctx.Err()
		}
	}
}

// finish stores results even during a shutdown. If it cannot, the leases run out and the jobs run again.
func (o *Outbox) finish(ctx context.Context, l *loop, jobs []store.Job) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	if err := o.store.FinishJobs(ctx, jobs, o.now()); err != nil {
		o.logger.Error("finished jobs could not be stored", "receiver", l.Name, "error", err)
	}
}
