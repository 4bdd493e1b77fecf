package outbox

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/notify"
)

// backoff is the wait after each failure. It adds up to about three days, after which a job is given up.
var backoff = []time.Duration{
	time.Second, 5 * time.Second, 30 * time.Second, 2 * time.Minute, 10 * time.Minute, 30 * time.Minute,
	2 * time.Hour, 5 * time.Hour, 10 * time.Hour, 14 * time.Hour, 20 * time.Hour, 24 * time.Hour,
}

// persistentSteps is how far along backoff the waits of a persistent job grow.
const persistentSteps = 5

// attempt runs a job and returns its next state.
func (o *Outbox) attempt(ctx context.Context, r Receiver, job jobstore.Job) jobstore.Job {
	again, err := handle(ctx, r, job)
	now := o.now()
	switch {
	case err == nil:
		job.Done, job.DueAt, job.Failures, job.LastError = again.IsZero(), again, 0, ""
		return job
	case ctx.Err() != nil:
		job.DueAt = now // a shutdown is no fault of the job's
		return job
	}
	job.Failures++
	job.LastError = strings.ReplaceAll(strings.ToValidUTF8(fmt.Sprintf("%.500s", err), "?"), "\x00", "?")
	last := len(backoff) - 1
	if r.Persistent {
		last = persistentSteps - 1
	}
	// A job that asks to be tried sooner uses its tries up sooner, and so is kept for as long as it asks.
	retriesSooner := !again.IsZero() && again.Sub(now) < backoff[last]
	if !r.Persistent && (int(job.Failures) > len(backoff) && !retriesSooner || errors.Is(err, notify.ErrUndeliverable)) {
		o.logger.Error("a delivery was given up", "receiver", r.Name, "subject", job.Subject, "error", err)
		job.DueAt = time.Time{}
		return job
	}
	step := min(int(job.Failures)-1, last)
	// The jitter keeps the jobs that one outage failed from all coming back together.
	wait := backoff[step] + rand.N(backoff[step]/10)
	if asked, ok := errors.AsType[retryAfter](err); ok {
		wait = max(wait, min(asked.RetryAfter(), 24*time.Hour))
	}
	if !again.IsZero() {
		wait = min(wait, again.Sub(now))
	}
	o.logger.Warn("a job failed and will be tried again",
		"receiver", r.Name, "subject", job.Subject, "in", wait.Round(time.Second), "error", err)
	job.DueAt = now.Add(wait)
	return job
}

// retryAfter is an error that passes on how long the other side asked us to stay away.
type retryAfter interface {
	error
	RetryAfter() time.Duration
}

func handle(ctx context.Context, r Receiver, job jobstore.Job) (again time.Time, err error) {
	ctx, cancel := context.WithTimeout(ctx, jobTimeout)
	defer cancel()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return r.Handle(ctx, job)
}
