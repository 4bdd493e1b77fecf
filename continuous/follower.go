package continuous

import (
	"cmp"
	"context"
	"errors"
	"math"
	"sync/atomic"
	"time"

	"github.com/benbjohnson/litestream"
	"golang.org/x/sync/errgroup"

	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

const (
	// captureEvery is the most that a lost machine loses, but for the time of one upload.
	captureEvery = time.Second
	// checkpointBytes is as large as the log gets without a follower.
	checkpointBytes = 48 << 20
	// giveUpAfter ends a generation whose uploads fail, so that no backlog fills the disk. The next begins when the store is back.
	giveUpAfter = 5 * time.Minute
	// flushTimeout bounds the last upload, and so the delay of a shutdown.
	flushTimeout = 5 * time.Second
)

// compactEvery has, by level, how often the files of the level below are merged, so that a restore opens few.
var compactEvery = [...]time.Duration{1: time.Minute, 2: time.Hour}

// follower paces Litestream in place of its own monitors, which only log their errors and compete with sales for the write lock.
type follower struct {
	backup.Replication
	stream *litestream.DB
	// captured has the time of the latest capture that no upload has begun on.
	captured chan time.Time
	// uploaded is the number of the last transaction at the store.
	uploaded atomic.Uint64
}

func newFollower(job backup.Replication, staging string) *follower {
	stream := litestream.NewDB(job.DB.Path())
	stream.SetMetaPath(staging)
	stream.Replica = litestream.NewReplicaWithClient(stream, client{job.To})
	stream.SetLogger(quiet)
	stream.MonitorInterval, stream.Replica.MonitorEnabled, stream.ShutdownSyncTimeout = 0, false, 0
	// Its emergency checkpoint copies the whole database with the write lock held, and cannot pass a long reader either.
	stream.MinCheckpointPageN, stream.TruncatePageN, stream.CheckpointInterval = math.MaxInt32, math.MaxInt32, 0
	stream.BusyTimeout, stream.L0Retention = 5*time.Second, time.Millisecond // merged files go at once
	return &follower{Replication: job, stream: stream, captured: make(chan time.Time, 1)}
}

func (f *follower) run(ctx context.Context) error {
	if err := f.stream.Open(); err != nil {
		return err
	}
	group, running := errgroup.WithContext(ctx)
	group.Go(func() error { return f.capture(running) })
	group.Go(func() error { return f.upload(running) })
	group.Go(func() error { return f.compact(running) })
	err := group.Wait()
	if ctx.Err() != nil {
		err = nil
	}
	flush, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTimeout)
	defer cancel()
	return cmp.Or(err, f.stream.Close(flush), f.DB.KeepLock())
}

// capture stages the log's new frames on the disk. It never waits for the store, so neither do checkpoints.
func (f *follower) capture(ctx context.Context) error {
	for tick := time.Tick(captureEvery); ; {
		began := f.Now()
		if err := f.stream.Sync(ctx); err != nil {
			return errors.Join(err, f.DB.KeepLock()) // a start that fails closes the file
		}
		select {
		case <-f.captured:
		default:
		}
		f.captured <- began
		if err := f.checkpoint(ctx); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
	}
}

func (f *follower) checkpoint(ctx context.Context) error {
	if f.stream.SyncDiagnostic().LastSyncedWALOffset < checkpointBytes {
		return nil
	}
	err := f.DB.BetweenWrites(ctx, func() error {
		return f.stream.Checkpoint(context.WithoutCancel(ctx), litestream.CheckpointModePassive)
	})
	if errors.Is(err, sqldb.ErrContended) || isBusy(err) { // a long write, such as an import
		return nil
	}
	return err
}

func (f *follower) upload(ctx context.Context) error {
	for worked := f.Now(); ; {
		select {
		case <-ctx.Done():
			return nil
		case at := <-f.captured:
			err := f.stream.Replica.Sync(ctx)
			if ctx.Err() != nil {
				return nil
			}
			f.Report(at, err)
			if err == nil {
				worked = f.Now()
				f.uploaded.Store(uint64(f.stream.Replica.Pos().TXID))
			} else if f.Now().Sub(worked) > giveUpAfter {
				return err
			}
		}
	}
}

// compact makes no request while nothing changes. What fails is left to the next round, until too many files have gathered.
func (f *follower) compact(ctx context.Context) error {
	const mostUnmerged = 5000
	var merged [len(compactEvery)]uint64
	var tried [len(compactEvery)]time.Time
	for level := range tried {
		tried[level] = f.Now()
	}
	for tick := time.Tick(captureEvery); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
		merged[0] = f.uploaded.Load()
		for level := 1; level < len(merged); level++ {
			if f.Now().Sub(tried[level]).Abs() < compactEvery[level] || merged[level] == merged[level-1] {
				continue
			}
			tried[level] = f.Now()
			_, err := f.stream.Compact(ctx, level)
			if err == nil || errors.Is(err, litestream.ErrNoCompaction) {
				merged[level] = merged[level-1]
			} else if level == 1 && merged[0]-merged[1] > mostUnmerged {
				return err
			}
		}
	}
}
