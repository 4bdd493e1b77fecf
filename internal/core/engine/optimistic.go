package engine

import (
	"context"
	"errors"
	"time"

	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/salestore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// clockSlack is how far behind the database's time a decision may be, if no deadline lies between.
const clockSlack = 100 * time.Millisecond

// verify has the database agree, in one round trip, with decisions that were made on memory alone.
// It fails with [sqldb.ErrStale] if memory or its time was behind, or a head is locked.
func (b *batch) verify(ctx context.Context, decidedAt time.Time) error {
	valid := salestore.Period{From: decidedAt, To: decidedAt.Add(clockSlack)}
	if !b.firstDeadline.IsZero() && !b.firstDeadline.After(valid.To) {
		valid.To = b.firstDeadline.Add(-time.Microsecond)
	}
	switch {
	case !b.changed():
		return b.checkHeads(ctx, valid)
	case b.inSideLane: // its head was locked a moment ago
		return sqldb.ErrStale
	}
	changes := salestore.Encode(b.streams)
	tx, err := b.store.Begin(ctx, salestore.SkipLocked)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	byDatabase := valid
	if b.clock.injected != nil {
		byDatabase = salestore.Period{}
	}
	if err := tx.Expect(ctx, b.streams, b.marks, b.records, byDatabase); err != nil {
		return err
	}
	if !valid.Contains(b.Now()) {
		return sqldb.ErrStale
	}
	err = b.commit(ctx, tx, changes)
	if errors.Is(err, sqldb.ErrUnknownCommit) {
		// It may still be on its way, with no lock for the next try to wait for. After its period it can store nothing.
		time.Sleep(min(byDatabase.To.Sub(b.Now()), clockSlack))
	}
	return err
}

// tryLentPasses is verify for decisions that want only passes, which this server has used last. A refusal is not left to those.
func (b *batch) tryLentPasses(ctx context.Context, now time.Time) error {
	wanted := b.records.Wanted
	b.undo()
	if !b.store.LendPasses(b.records) {
		return sqldb.ErrStale
	}
	b.decide(now)
	err := sqldb.ErrStale
	if !b.wantsRecords() && b.changed() {
		err = b.verify(ctx, now)
	}
	if errors.Is(err, sqldb.ErrStale) {
		clear(b.records.Allowances) // which undoing would change
		b.undo()
		b.records = rules.NewRecords()
		b.records.Wanted = wanted
	}
	return err
}

// checkHeads verifies decisions that have changed nothing.
func (b *batch) checkHeads(ctx context.Context, valid salestore.Period) error {
	heads, stored, err := b.store.Peek(ctx, b.ids())
	if err != nil {
		return err
	}
	b.clock.sync(stored)
	current := valid.Contains(b.clock.at(stored))
	for _, stream := range b.streams {
		current = current && heads[stream.StreamID].Same(stream.Head)
	}
	if !current {
		return sqldb.ErrStale
	}
	return nil
}
