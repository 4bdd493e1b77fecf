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

// load gathers the tasks' shows from the cache or else the database.
func (b *batch) load(ctx context.Context) error {
	var missing []int64
	for _, t := range b.tasks {
		for _, id := range t.shows {
			if _, have := b.find(id); have || slices.Contains(missing, int64(id)) {
				continue
			}
			if show := b.cache.take(id); show != nil {
				b.add(show)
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

// loadFrom reads shows from the database, and answers the tasks whose show does not exist.
func (b *batch) loadFrom(ctx context.Context, tx *salestore.Tx, ids []int64) error {
	heads, _, err := tx.Heads(ctx, ids)
	if err != nil {
		return err
	}
	for _, number := range ids {
		id := catalog.ID(number)
		head, exists := heads[id]
		if !exists {
			b.refuse(id)
			continue
		}
		show, err := tx.Load(ctx, id, head, b.Policies, b.Now())
		if err != nil {
			return err
		}
		b.add(show)
	}
	return nil
}

func (b *batch) add(show *rules.Show) {
	i, _ := b.find(show.ID)
	b.shows = slices.Insert(b.shows, i, show)
}

// catchUp brings the shows up to their heads, and leaves out those that have none.
func (b *batch) catchUp(
	ctx context.Context, tx *salestore.Tx, heads map[catalog.ID]rules.Head, lock salestore.Lock, now time.Time,
) (err error) {
	if err := tx.CatchUp(ctx, b.shows, heads); err != nil {
		return err
	}
	var kept []*rules.Show
	for _, show := range b.shows {
		head, found := heads[show.ID]
		switch {
		case !found && lock == salestore.SkipLocked:
			b.postpone(show)
			continue
		case !found:
			b.refuse(show.ID)
			continue
		case !head.Same(show.Head):
			show, err = tx.Load(ctx, show.ID, head, b.Policies, now)
			if err != nil {
				return err
			}
		}
		kept = append(kept, show)
	}
	b.shows = kept
	return nil
}

// postponeClaimants leaves to side lanes the shows that would have to wait for an allowance's lock.
func (b *batch) postponeClaimants() {
	wanted := &b.records.Wanted
	b.shows = slices.DeleteFunc(b.shows, func(show *rules.Show) bool {
		claims := slices.Contains(wanted.Claimants, show.ID)
		if claims {
			b.postpone(show)
		}
		return claims
	})
	wanted.Allowances = nil
}

// postpone leaves a show's tasks to a side lane.
func (b *batch) postpone(show *rules.Show) {
	if b.locked == nil {
		b.locked = map[catalog.ID][]*task{}
	}
	b.locked[show.ID] = append(b.locked[show.ID], b.remove(show.ID)...)
	show.Keep()
	b.cache.put(show)
}

func (b *batch) refuse(show catalog.ID) {
	for _, t := range b.remove(show) {
		t.refuse(showstore.NoShow(show))
	}
}

func (b *batch) remove(show catalog.ID) (removed []*task) {
	b.tasks = slices.DeleteFunc(b.tasks, func(t *task) bool {
		needs := slices.Contains(t.shows, show)
		if needs {
			removed = append(removed, t)
		}
		return needs
	})
	return removed
}
