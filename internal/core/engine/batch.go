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

// clockSlack is how far behind the database's time a decision may be, if no deadline lies between.
const clockSlack = 100 * time.Millisecond

// errMustLock ends a transaction that began without locks, and then found something to write.
var errMustLock = errors.New("the batch needs its locks")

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
	// locked gathers the tasks that were left out because they would have had to wait for a lock.
	locked map[catalog.ID][]*task

	// streams are in id order, and marks has the committed state of each.
	streams []*rules.Stream
	marks   []rules.Mark
	records *rules.Records
	// forMembers is set if a command that may write has asked for a buyer's memberships. It seldom
	// ends in a refusal, as a guess at a code does, so a first look without the locks would be wasted.
	forMembers bool
	// firstDeadline is that of the earliest hold that the decisions took to be alive.
	firstDeadline time.Time
}

// try answers all of the tasks, or none and returns why.
func (b *batch) try(ctx context.Context) error {
	if err := b.load(ctx); err != nil {
		b.release()
		return fmt.Errorf("%w: %w", errLoad, err)
	}
	err := b.transact(ctx, slices.ContainsFunc(b.tasks, func(t *task) bool { return t.maybeStored }))
	if errors.Is(err, errMustLock) {
		b.undo()
		err = b.transact(ctx, true)
	}
	if err != nil {
		b.streams, b.marks = nil, nil // memory is only a cache
		return err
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

func (b *batch) transact(ctx context.Context, mustLock bool) error {
	if len(b.tasks) == 0 {
		return nil
	}
	now := b.Now()
	b.records = rules.NewRecords()
	b.decide(now)

	lock := salestore.NoLock
	if mustLock || b.forMembers || b.changed() {
		lock = b.lock
	}
	tx, err := b.store.Begin(ctx, lock)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	now, err = b.verify(ctx, tx, now, lock)
	if err != nil {
		return err
	}
	if err := b.fetchWanted(ctx, tx, now, lock); err != nil || !b.changed() {
		return err
	}
	if lock == salestore.NoLock {
		return errMustLock
	}
	began := time.Now()
	receivers, err := tx.Commit(ctx, b.streams, b.records)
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
	b.marks, b.firstDeadline, b.forMembers = b.marks[:0], time.Time{}, false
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
		members := len(b.records.Wanted.Members)
		t.decide(b.streamsOf(t))
		b.forMembers = b.forMembers || !t.readOnly && len(b.records.Wanted.Members) > members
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

// verify checks the decisions' versions and time against the database, and decides again if they
// do not hold. It returns the time that the final decisions were made at.
func (b *batch) verify(ctx context.Context, tx *salestore.Tx, decidedAt time.Time, lock salestore.Lock) (time.Time, error) {
	ids := make([]int64, len(b.streams))
	for i, stream := range b.streams {
		ids[i] = int64(stream.StreamID)
	}
	heads, stored, err := tx.Heads(ctx, ids)
	if err != nil {
		return decidedAt, err
	}
	now := b.clock.sync(stored)
	deadlinePassed := !b.firstDeadline.IsZero() && !b.firstDeadline.After(now)
	current := !now.Before(decidedAt) && now.Sub(decidedAt) <= clockSlack && !deadlinePassed
	for i, stream := range b.streams {
		current = current && heads[stream.StreamID].Same(b.marks[i].Head)
	}
	if current {
		return decidedAt, nil
	}
	b.undo()
	if err := b.catchUp(ctx, tx, heads, lock, now); err != nil {
		return now, err
	}
	b.decide(now)
	return now, nil
}

// fetchWanted fetches the records that decisions want, and decides again, until none is wanted.
// Every round fetches something new, and a rule wants only so much, so it ends.
func (b *batch) fetchWanted(ctx context.Context, tx *salestore.Tx, now time.Time, lock salestore.Lock) error {
	for {
		if b.trustsIndex && !b.records.Wanted.Blocking() && b.records.ReportedWillBeStored() {
			return nil
		}
		known, err := tx.FetchReported(ctx, b.records)
		if err != nil || !known && !b.records.Wanted.Blocking() {
			return err
		}
		b.undo()
		b.boundClaims(tx, lock)
		if err := tx.Fetch(ctx, b.streams, b.records); err != nil {
			return err
		}
		b.decide(now)
	}
}
