package outbox

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/internal/store/jobstore"
)

const (
	// A busy receiver leaves so long between its transactions, so that each carries many jobs and sales have the disk.
	// A worker's is shorter, since a buyer may be waiting for it.
	observerGap, workerGap = 40 * time.Millisecond, 10 * time.Millisecond
	// mostAhead bounds the jobs that are claimed before a worker is free for them.
	mostAhead = 64
)

// shift is a receiver's work from when it finds a job until it has none.
type shift struct {
	*Outbox
	loop    *loop
	workers int
	results chan jobstore.Job

	// The jobs that it has leased. Those that run are by their lease.
	waiting, finished []jobstore.Job
	running           map[int64]jobstore.Job
	// ended counts the jobs that have run since the last turn.
	ended int
	// backlog is set if the last turn got all that it asked for.
	backlog bool
}

// work keeps a receiver's workers busy until it has no job due or running, and reports whether any ran.
// Without a poll it is draining, and leaves no gaps.
func (o *Outbox) work(ctx context.Context, l *loop, poll <-chan time.Time) (ran bool, err error) {
	r := l.receiver.Load()
	s := shift{Outbox: o, loop: l, workers: r.Workers, results: make(chan jobstore.Job, r.Workers), running: map[int64]jobstore.Job{}}
	gap := workerGap
	if r.interest != nil {
		gap = observerGap
	}
	var resting, giveUp <-chan time.Time
	stopping := ctx.Done()
	for due := true; ; ran = true {
		s.start(ctx)
		s.renew(ctx)
		starved := s.backlog && len(s.running) < s.workers
		if (due || s.finished != nil) && (resting == nil || starved || ctx.Err() != nil) {
			due, err = false, s.turn(ctx)
			s.start(ctx)
			if poll != nil {
				resting = time.After(gap)
			}
		}
		if !due && len(s.running)+len(s.waiting)+len(s.finished) == 0 {
			return ran, err
		}
		if len(s.running) == 0 && resting == nil {
			continue // those that were handed back are yet to be stored
		}
		select {
		case job := <-s.results:
			s.end(job)
			for len(s.results) > 0 {
				s.end(<-s.results)
			}
		case <-resting:
			resting = nil
		case <-l.wake:
			due = true
		case <-poll:
			due = true
		case <-stopping:
			stopping, giveUp = nil, time.After(stopGrace)
		case <-giveUp:
			return true, ctx.Err()
		}
	}
}

// start gives waiting jobs to the free workers.
func (s *shift) start(ctx context.Context) {
	s.handBack(ctx)
	for ; len(s.waiting) > 0 && len(s.running) < s.workers; s.waiting = s.waiting[1:] {
		job := s.waiting[0]
		s.running[job.Lease] = job
		go func() { s.results <- s.attempt(ctx, *s.loop.receiver.Load(), job) }()
	}
}

func (s *shift) end(job jobstore.Job) {
	delete(s.running, job.Lease)
	s.finished = append(s.finished, job)
	s.ended++
}

// handBack returns to their places in line the jobs that have waited for most of their lease, since another server may be free for them.
func (s *shift) handBack(ctx context.Context) {
	for ; len(s.waiting) > 0 && (ctx.Err() != nil || s.waiting[0].DueAt.Sub(s.now()) < renewAfter); s.waiting = s.waiting[1:] {
		job := s.waiting[0]
		job.DueAt = job.WasDueAt
		s.finished = append(s.finished, job)
	}
}

// turn stores the finished jobs and claims more: one for each free worker, and two ahead for each that has just ended.
// So a slow receiver's backlog stays in the database.
// It stores results even during a shutdown. If it cannot, the leases run out and the jobs run again.
func (s *shift) turn(ctx context.Context) error {
	limit := max(s.workers-len(s.running)+min(2*s.ended, mostAhead)-len(s.waiting), 0)
	if ctx.Err() != nil {
		limit = 0
	}
	finished, timeout := s.finished, lease-renewAfter
	s.finished, s.ended, s.backlog = nil, 0, false
	if finished != nil {
		ctx, timeout = context.WithoutCancel(ctx), 10*time.Second
	} else if limit == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	now := s.now()
	jobs, err := s.jobStore.ClaimJobs(ctx, s.loop.name, now, now.Add(lease), limit, finished...)
	if err != nil && finished != nil {
		s.logger.Error("finished jobs could not be stored", "receiver", s.loop.name, "error", err)
	}
	s.waiting, s.backlog = append(s.waiting, jobs...), err == nil && len(jobs) == limit
	return err
}

// renew extends the leases of the jobs that have been running for a while. If it cannot, one may run twice.
func (s *shift) renew(ctx context.Context) {
	now := s.now()
	var old []jobstore.Job
	for id, job := range s.running {
		if job.DueAt.Sub(now) < lease-renewAfter {
			job.DueAt = now.Add(lease)
			s.running[id], old = job, append(old, job)
		}
	}
	if old == nil {
		return
	}
	renewal, cancel := context.WithTimeout(ctx, lease)
	defer cancel()
	if err := s.jobStore.RenewJobs(renewal, old); err != nil && ctx.Err() == nil {
		s.logger.Error("the leases of running jobs could not be renewed", "receiver", s.loop.name, "error", err)
	}
}
