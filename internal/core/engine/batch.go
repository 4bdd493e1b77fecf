package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/salestore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// errLoad marks a failure that no command is to blame for.
var errLoad = errors.New("a stream could not be loaded")

// batch is the tasks that share one commit.
type batch struct {
	*Engine
	lock  salestore.Lock
	tasks []*task
	// inSideLane is set in a side lane, where a wait delays no other stream.
	inSideLane bool
	// avoidsClaims is set in a main lane that has lately waited for an allowance in vain.
	avoidsClaims bool
	// trustsIndex leaves it to the unique index to find a payment id that was reported before. That
	// saves a round trip, and a repeat fails the commit, so it is only for a main lane that has not lately failed.
	trustsIndex bool
	// contended is set once several of its streams have turned out to be shared with other servers.
	contended bool
	// locked gathers the tasks that were left out because they would have had to wait for a lock.
	locked map[catalog.ID][]*task

	// streams are in id order, and marks has the committed state of each.
	streams []*rules.Stream
	marks   []rules.Mark
	records *rules.Records
	// firstDeadline is that of the earliest hold that the decisions took to be alive.
	firstDeadline time.Time
}

// try answers all of the tasks, or none and returns why.
func (b *batch) try(ctx context.Context) error {
	if err := b.load(ctx); err != nil {
		b.release()
		return fmt.Errorf("%w: %w", errLoad, err)
	}
	if err := b.settle(ctx); err != nil {
		b.streams, b.marks = nil, nil // memory is only a cache
		return err
	}
	for _, t := range b.tasks {
		if stream := b.firstStream(t); stream != nil && !t.readOnly {
			stream.Refusing = !stream.Changed()
		}
	}
	b.measure()
	b.release()
	for _, t := range b.tasks {
		close(t.done)
	}
	return nil
}

// release gives the cache back the streams, whose journals are committed or empty.
func (b *batch) release() {
	for _, stream := range b.streams {
		if err := stream.Journal().OfferErr; err != nil {
			b.Logger.Error("a waiting party could not be made an offer", "show", stream.StreamID, "error", err)
		}
		if b.Committed != nil {
			b.Committed(stream.Journal().Changes)
		}
		stream.Keep()
		b.cache.put(stream)
	}
	b.streams, b.marks = nil, nil
}

// settle decides the tasks, and returns once the database agrees with the decisions and has stored their changes.
func (b *batch) settle(ctx context.Context) error {
	if len(b.tasks) == 0 {
		return nil
	}
	b.records = rules.NewRecords()
	if slices.ContainsFunc(b.tasks, func(t *task) bool { return t.maybeStored }) {
		return b.transact(ctx, b.lock)
	}
	writes := slices.ContainsFunc(b.tasks, b.likelyWrites)
	if now := b.Now(); b.shared(now) == nil {
		b.decide(now)
		err := sqldb.ErrStale
		switch changed := b.changed(); {
		case !b.wantsRecords():
			writes, err = changed, b.verify(ctx, now)
		case writes || changed:
			writes, err = true, b.tryLentPasses(ctx, now)
		}
		if !errors.Is(err, sqldb.ErrStale) {
			return err
		}
	}
	if !writes {
		if err := b.transact(ctx, salestore.NoLock); !errors.Is(err, errMustLock) {
			return err
		}
		b.undo()
		b.records = rules.NewRecords()
	}
	return b.transact(ctx, b.lock)
}

// likelyWrites is a guess about a task that is not decided yet. It keeps a run of refusals, such as guesses at a code, from taking locks.
func (b *batch) likelyWrites(t *task) bool {
	stream := b.firstStream(t)
	return stream != nil && !t.readOnly && !stream.Refusing
}

func (b *batch) firstStream(t *task) *rules.Stream {
	if len(t.streams) == 0 {
		return nil
	}
	i, _ := b.find(t.streams[0])
	return b.streams[i]
}

func (b *batch) commit(ctx context.Context, tx *salestore.Tx, changes *salestore.Changes) error {
	began := time.Now()
	receivers, err := tx.Commit(ctx, changes, b.records)
	if errors.Is(err, sqldb.ErrStale) {
		return err
	}
	b.meters.commit.Observe(time.Since(began).Seconds())
	if errors.Is(err, sqldb.ErrUnknownCommit) {
		b.markUnknown()
	}
	for _, receiver := range receivers {
		b.Wake(receiver)
	}
	return err
}

// markUnknown follows a commit whose outcome is unknown. The next try takes the locks,
// which waits out that commit, and then finds the tasks' receipts or does not.
func (b *batch) markUnknown() {
	for _, t := range b.tasks {
		t.maybeStored = true
		t.keepUnconfirmed(b.streamsOf(t))
	}
}

// decide brings the streams up to the time and runs every task, in memory.
func (b *batch) decide(now time.Time) {
	b.marks, b.firstDeadline = b.marks[:0], time.Time{}
	b.records.Wanted = rules.Wanted{}
	for _, stream := range b.streams {
		b.marks = append(b.marks, stream.Mark())
		stream.Begin(now, b.records)
		if stream.AsShow() == nil {
			continue
		}
		next := stream.AsShow().NextDeadline()
		if !next.IsZero() && (b.firstDeadline.IsZero() || next.Before(b.firstDeadline)) {
			b.firstDeadline = next
		}
	}
	for _, t := range b.tasks {
		t.decide(b.streamsOf(t))
	}
}

// streamsOf returns a task's streams, in the order in which it names them.
func (b *batch) streamsOf(t *task) (streams []*rules.Stream) {
	for _, id := range t.streams {
		i, _ := b.find(id)
		if len(t.streams) == 1 {
			return b.streams[i : i+1] // which allocates nothing
		}
		streams = append(streams, b.streams[i])
	}
	return streams
}

func (b *batch) undo() {
	for i, mark := range b.marks {
		b.streams[i].Undo(mark)
	}
	b.marks = b.marks[:0]
}

func (b *batch) changed() bool { return slices.ContainsFunc(b.streams, (*rules.Stream).Changed) }

func (b *batch) find(id catalog.ID) (int, bool) {
	return slices.BinarySearchFunc(b.streams, id, func(s *rules.Stream, id catalog.ID) int { return cmp.Compare(s.StreamID, id) })
}

func (b *batch) ids() []int64 {
	ids := make([]int64, len(b.streams))
	for i, stream := range b.streams {
		ids[i] = int64(stream.StreamID)
	}
	return ids
}
