// Package outbox does the work that transactions leave for after their commit, with retries.
//
// Each receiver has a loop and workers of its own, so none can delay another. A job is leased
// while it runs; if its server dies, the lease runs out and any server takes it up again.
package outbox

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/notify"
)

const (
	// pollEvery finds the jobs that other servers left, and the retries that have fallen due.
	pollEvery  = 500 * time.Millisecond
	jobTimeout = 25 * time.Second
	// lease is short and renewed while its job runs, so that a dead server's work soon goes on.
	lease      = 6 * time.Second
	renewAfter = lease / 3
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
	Handle func(context.Context, jobstore.Job) (again time.Time, err error)

	// interest is set for an observer, and endpoint for a remote one.
	interest *notify.Interest
	endpoint string
}

// Outbox runs receivers.
type Outbox struct {
	bookingStore bookingstore.Queries
	jobStore     jobstore.Queries
	showStore    showstore.Queries
	shows        *lru.Cache[catalog.ID, knownShow]
	now          func() time.Time
	logger       *slog.Logger
	// loops is replaced whole, and changed then tells Run.
	loops   atomic.Pointer[map[string]*loop]
	changed chan struct{}
	// Paused is set while the observers are left out for a time, so that their jobs must go on being stored.
	Paused atomic.Bool
}

// New returns an outbox with no receivers.
func New(st *store.Store, now func() time.Time, logger *slog.Logger) *Outbox {
	o := &Outbox{
		bookingStore: bookingstore.New(st), jobStore: jobstore.New(st), showStore: showstore.New(st),
		now: now, logger: logger, changed: make(chan struct{}, 1),
	}
	o.shows, _ = lru.New[catalog.ID, knownShow](knownShows) // it refuses only a size below 1
	o.loops.Store(new(map[string]*loop))
	return o
}

func (o *Outbox) run(ctx context.Context, l *loop) {
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	for ctx.Err() == nil {
		if _, err := o.work(ctx, l, poll.C); err != nil && ctx.Err() == nil {
			o.logger.Error("jobs could not be read or stored", "receiver", l.name, "error", err)
		}
		select {
		case <-ctx.Done():
		case <-l.wake:
		case <-poll.C:
		}
	}
}

// Drain runs jobs until none is due. It is for an outbox that is not running by itself.
func (o *Outbox) Drain(ctx context.Context) error {
	for busy := true; busy; {
		busy = false
		for _, l := range o.registered() {
			ran, err := o.work(ctx, l, nil)
			if err != nil {
				return err
			}
			busy = busy || ran
		}
	}
	return nil
}
