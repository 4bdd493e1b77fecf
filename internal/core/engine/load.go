package engine

import (
	"context"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/salestore"
	"github.com/usher-cinema/usher/internal/store/showstore"
)

// load gathers the tasks' streams from the cache or else the database.
func (b *batch) load(ctx context.Context) error {
	var missing []int64
	for _, t := range b.tasks {
		for _, id := range t.streams {
			if _, have := b.find(id); have || slices.Contains(missing, int64(id)) {
				continue
			}
			if stream := b.cache.take(id); stream != nil {
				b.add(stream)
			} else {
				missing = append(missing, int64(id))
			}
		}
	}
	if missing == nil {
		return nil
	}
	tx, err := b.store.Begin(ctx, salestore.NoLock)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	return b.loadFrom(ctx, tx, missing)
}

// loadFrom reads streams from the database, and answers the tasks whose stream does not exist.
func (b *batch) loadFrom(ctx context.Context, tx *salestore.Tx, ids []int64) error {
	heads, _, err := tx.Heads(ctx, ids)
	if err != nil {
		return err
	}
	var stored []catalog.ID
	for _, number := range ids {
		id := catalog.ID(number)
		if _, exists := heads[id]; exists {
			stored = append(stored, id)
		} else {
			b.refuse(id)
		}
	}
	return b.loadAt(ctx, tx, stored, heads, b.Now())
}

func (b *batch) loadAt(ctx context.Context, tx *salestore.Tx, ids []catalog.ID, heads map[catalog.ID]rules.Head, now time.Time) error {
	streams, err := tx.Load(ctx, ids, heads, b.Policies, now)
	if err != nil {
		return err
	}
	for _, stream := range streams {
		b.add(stream)
	}
	return nil
}

func (b *batch) add(stream *rules.Stream) {
	i, _ := b.find(stream.StreamID)
	b.streams = slices.Insert(b.streams, i, stream)
}

// catchUp brings the streams up to their heads, and leaves out those that have none.
func (b *batch) catchUp(
	ctx context.Context, tx *salestore.Tx, heads map[catalog.ID]rules.Head, lock salestore.Lock, now time.Time,
) error {
	for _, stream := range b.streams {
		if head := heads[stream.StreamID]; head.Revised == stream.Revised && head.Version > stream.Version {
			stream.BehindAt = now
		}
	}
	if err := tx.CatchUp(ctx, b.streams, heads); err != nil {
		return err
	}
	var outdated []catalog.ID
	b.streams = slices.DeleteFunc(b.streams, func(stream *rules.Stream) bool {
		switch head, found := heads[stream.StreamID]; {
		case !found && lock == salestore.SkipLocked:
			b.postpone(stream)
		case !found:
			b.refuse(stream.StreamID)
		case !head.Same(stream.Head):
			outdated = append(outdated, stream.StreamID)
		default:
			return false
		}
		return true
	})
	if outdated != nil {
		b.records = rules.NewRecords() // they were read by the catalog as it was
	}
	return b.loadAt(ctx, tx, outdated, heads, now)
}

// boundClaims keeps a main lane from waiting for allowances for more than a moment.
func (b *batch) boundClaims(tx *salestore.Tx, lock salestore.Lock) {
	inMainLane := lock == salestore.SkipLocked || lock == salestore.WaitBriefly && !b.inSideLane
	switch {
	case !inMainLane || !b.rowLocks || b.records.Wanted.Claimants == nil:
	case b.avoidsClaims:
		b.postponeClaimants()
	case lock == salestore.SkipLocked:
		tx.LimitWaits()
	}
}

// postponeClaimants leaves to side lanes the streams that would have to wait for an allowance's lock.
func (b *batch) postponeClaimants() {
	wanted := &b.records.Wanted
	b.streams = slices.DeleteFunc(b.streams, func(stream *rules.Stream) bool {
		claims := slices.Contains(wanted.Claimants, stream.StreamID)
		if claims {
			b.postpone(stream)
		}
		return claims
	})
	wanted.Allowances = nil
}

// postpone leaves a stream's tasks to a side lane.
func (b *batch) postpone(stream *rules.Stream) {
	if b.locked == nil {
		b.locked = map[catalog.ID][]*task{}
	}
	b.locked[stream.StreamID] = append(b.locked[stream.StreamID], b.remove(stream.StreamID)...)
	stream.Keep()
	b.cache.put(stream)
}

func (b *batch) refuse(stream catalog.ID) {
	for _, t := range b.remove(stream) {
		t.refuse(showstore.NoShow(stream))
	}
}

func (b *batch) remove(stream catalog.ID) (removed []*task) {
	b.tasks = slices.DeleteFunc(b.tasks, func(t *task) bool {
		needs := slices.Contains(t.streams, stream)
		if needs {
			removed = append(removed, t)
		}
		return needs
	})
	return removed
}
