package backup

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/usher-cinema/usher/internal/admin/backup/bucket"
	"github.com/usher-cinema/usher/internal/store/sqlite"
)

// Replicator copies a SQLite database continuously. Package continuous has it.
type Replicator interface {
	// Replicate copies the database into an empty folder, and then each change until the context ends.
	Replicate(ctx context.Context, job Replication) error
	// Rebuild writes the database in such a folder to a new file.
	Rebuild(ctx context.Context, from bucket.Folder, path string) (asOf time.Time, err error)
}

// Replication is the work of one generation.
type Replication struct {
	DB  *sqlite.DB
	To  bucket.Folder
	Now func() time.Time
	// Report is told, every second or so, the time up to which the folder is whole, or why an upload failed.
	Report func(upTo time.Time, err error)
}

var replicator Replicator

// UseReplicator is for a package's init function.
func UseReplicator(r Replicator) { replicator = r }

// ErrCopiedElsewhere is a database that another process replicates.
var ErrCopiedElsewhere = errors.New("another process copies this database")

const (
	// lookEvery is how soon a change of store by another process, a resumption or the night is noticed.
	lookEvery = 5 * time.Second
	// takeOverAfter is how soon the end of another process that copies is noticed.
	takeOverAfter = 30 * time.Second
	// longestRetry bounds the wait after generations that failed.
	longestRetry = 5 * time.Minute
)

// Continuous is how this process's continuous copy stands. It is zero if there is none to make.
type Continuous struct {
	// Since is when copying was first tried, and UpTo the time before which every change is at the store.
	Since, UpTo time.Time
	// Cause is why the last attempt failed.
	Cause string
}

// copier runs the generations of the continuous copy. Each begins with the whole database in a folder of its own, at every start
// and every night. So no restored, copied or rolled-back database ever continues another's history.
type copier struct {
	changed chan struct{}
	mu      sync.Mutex
	state   Continuous
}

func (c *copier) wake() {
	select {
	case c.changed <- struct{}{}:
	default:
	}
}

func (c *copier) update(change func(*Continuous)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.state)
}

func (c *copier) wait(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-c.changed:
	case <-time.After(d):
	}
}

// Continuous tells of the continuous copy.
func (s *Service) Continuous() (state Continuous) {
	s.copier.update(func(c *Continuous) { state = *c })
	return state
}

// CanCopy reports whether a store would get a continuous copy.
func (s *Service) CanCopy() bool {
	_, isSQLite := s.store.DB().(*sqlite.DB)
	return isSQLite && replicator != nil
}

// Copy keeps a continuous copy at the store, whenever there is one, until the context ends. It then sends the last changes.
func (s *Service) Copy(ctx context.Context, logger *slog.Logger) {
	for retry := lookEvery; s.CanCopy() && ctx.Err() == nil; {
		began := time.Now()
		plan, err := s.plan(ctx)
		if err == nil && plan.night != "" {
			err = s.runGeneration(ctx, plan, logger)
		}
		switch {
		case ctx.Err() != nil && err != nil && plan.night != "":
			logger.Warn("the last changes may not have reached the backup store", "error", err)
		case err == nil && plan.night == "":
			s.rest(ctx, lookEvery)
		case errors.Is(err, ErrCopiedElsewhere):
			s.rest(ctx, takeOverAfter)
		case err != nil:
			s.report(time.Time{}, err, logger)
			if time.Since(began) > longestRetry {
				retry = lookEvery
			}
			if next, _ := s.plan(ctx); next == plan { // a store that has been mended is tried at once
				s.copier.wait(ctx, retry)
			}
			retry = min(2*retry, longestRetry)
		}
	}
}

func (s *Service) rest(ctx context.Context, d time.Duration) {
	s.copier.update(func(c *Continuous) { *c = Continuous{} })
	s.copier.wait(ctx, d)
}

// plan is what a generation is for. It ends when that changes, and none runs for the zero plan.
type plan struct {
	kit   bucket.Kit
	night string
}

func (s *Service) plan(ctx context.Context) (plan, error) {
	r, err := s.Remote(ctx)
	if err != nil || !r.IsSet() || s.Paused() {
		return plan{}, err
	}
	zone, err := s.showStore.FirstZone(ctx)
	return plan{r.Kit, night(s.now().In(cmp.Or(zone, time.UTC)))}, err
}

func (s *Service) runGeneration(ctx context.Context, p plan, logger *slog.Logger) error {
	s.copier.update(func(c *Continuous) { c.Since = cmp.Or(c.Since, s.now()) })
	// A snapshot is costly, and none is taken for a store that does not answer.
	if err := s.try(ctx, p.kit); err != nil {
		return err
	}
	folder, err := bucket.Open(p.kit, s.AllowPrivate)
	if err != nil {
		return err
	}
	defer folder.Close()
	name := generationFolder + s.now().UTC().Format(stampLayout) + "-" + rand.Text()[:6]
	running, end := context.WithCancel(ctx)
	var helpers sync.WaitGroup
	defer helpers.Wait()
	defer end()
	helpers.Go(func() {
		defer end()
		for running.Err() == nil {
			s.copier.wait(running, lookEvery)
			if current, err := s.plan(running); err == nil && current != p {
				return
			}
		}
	})
	begun := sync.OnceFunc(func() {
		logger.Info("copying continuously", "to", folder.Sub(name).String())
		helpers.Go(func() {
			if err := removeOldCopies(running, folder, name); err != nil && running.Err() == nil {
				logger.Warn("could not remove old generations from the backup store", "error", err)
			}
		})
	})
	err = replicator.Replicate(running, Replication{s.store.DB().(*sqlite.DB), folder.Sub(name), s.now, func(upTo time.Time, err error) {
		s.report(upTo, err, logger)
		if err == nil {
			begun()
		}
	}})
	if err != nil || ctx.Err() != nil {
		return err
	}
	return s.store.Scrub(ctx) // which cannot empty the log while that is followed
}

// report logs only the first of a run of failures.
func (s *Service) report(upTo time.Time, err error, logger *slog.Logger) {
	now := s.now()
	s.copier.update(func(c *Continuous) {
		c.Since = cmp.Or(c.Since, now)
		if err == nil {
			c.UpTo, c.Cause = upTo, ""
			return
		}
		if c.Cause == "" {
			logger.Error("could not copy to the backup store", "error", err)
		}
		c.Cause = err.Error()
	})
}
