// Package prune removes what traffic has left behind, so that storage follows sales.
//
// It works in small transactions and rests after each, so sales never wait long for it.
// Any number of servers may prune at once, and a run may be interrupted anywhere.
package prune

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/allowancestore"
	"github.com/usher-cinema/usher/internal/store/changestore"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/store/prunestore"
)

const (
	// Retention is how long everything is kept at least. Events carry idempotency keys, so it can be no shorter than theirs.
	Retention = rules.KeyLifetime
	// A scan outlasts the time in which a payment can be disputed, and the activity log a year's accounts.
	scansKept    = 180 * 24 * time.Hour
	activityKept = 2 * 365 * 24 * time.Hour

	batchSize    = 200
	batchTimeout = 30 * time.Second
)

type pruner struct {
	allowanceStore allowancestore.Queries
	jobStore       jobstore.Queries
	pruneStore     prunestore.Queries
	logger         *slog.Logger
	before         time.Time
}

// Run prunes all that is old enough.
func Run(ctx context.Context, st *store.Store, now time.Time, logger *slog.Logger) error {
	r := pruner{allowancestore.New(st), jobstore.New(st), prunestore.New(st), logger, now.Add(-Retention)}
	olderThan := func(before time.Time, prune func(context.Context, time.Time, int) (more bool, err error)) error {
		return inBatches(ctx, func(ctx context.Context) (bool, error) { return prune(ctx, before, batchSize) })
	}
	return errors.Join(
		r.observers(ctx),
		r.eachShow(ctx, r.pruneStore.NextShowWithEvents, r.events),
		r.eachShow(ctx, r.pruneStore.NextShowWithParties, r.parties),
		olderThan(r.before, r.pruneStore.PruneRequests),
		olderThan(r.before, r.pruneStore.PruneNotices),
		olderThan(r.before, changestore.New(st).Prune),
		olderThan(r.before, r.allowanceStore.CompactCouponUses),
		olderThan(now.Add(-scansKept), r.pruneStore.PruneScans),
		olderThan(now.Add(-activityKept), r.pruneStore.PruneActivity),
		r.allowances(ctx),
		st.Scrub(ctx), // which also makes up for an erasure that could not
	)
}

func (r pruner) observers(ctx context.Context) error {
	names, err := r.jobStore.ExpiredObservers(ctx, r.before)
	for i := 0; i < len(names) && err == nil; i++ {
		var dropped int64
		err = inBatches(ctx, func(ctx context.Context) (bool, error) {
			removed, err := r.jobStore.PruneObserver(ctx, names[i], r.before, batchSize)
			dropped += removed
			return removed == batchSize, err
		})
		if dropped > 0 {
			r.logger.Warn("no server has run an observer for two weeks, so its deliveries were dropped",
				"observer", names[i], "deliveries", dropped)
		}
	}
	return err
}

// allowances removes the empty ones at any age, since their keys spell buyers' addresses.
func (r pruner) allowances(ctx context.Context) error {
	var after string
	return inBatches(ctx, func(ctx context.Context) (more bool, err error) {
		keys, err := r.allowanceStore.ListEmpty(ctx, after, batchSize)
		if len(keys) == 0 || err != nil {
			return false, err
		}
		after = keys[len(keys)-1]
		return len(keys) == batchSize, r.allowanceStore.DeleteEmpty(ctx, keys)
	})
}

type nextShow func(ctx context.Context, after catalog.ID, before time.Time) (show catalog.ID, old bool, err error)

func (r pruner) eachShow(ctx context.Context, next nextShow, prune func(context.Context, catalog.ID) error) error {
	for after := catalog.ID(0); ; {
		show, old, err := next(ctx, after, r.before)
		if err == nil && old {
			err = prune(ctx, show)
		}
		if err != nil || show == 0 {
			return err
		}
		after = show
	}
}

func (r pruner) events(ctx context.Context, show catalog.ID) error {
	var after int64
	return inBatches(ctx, func(ctx context.Context) (more bool, err error) {
		after, err = r.pruneStore.PruneEvents(ctx, show, after, r.before, batchSize)
		return after > 0, err
	})
}

func (r pruner) parties(ctx context.Context, show catalog.ID) error {
	return inBatches(ctx, func(ctx context.Context) (bool, error) {
		return r.pruneStore.PruneParties(ctx, show, r.before, batchSize)
	})
}

// inBatches rests after each step for twice as long as it took, so the busier the database, the slower it goes.
func inBatches(ctx context.Context, step func(context.Context) (more bool, err error)) error {
	for {
		began := time.Now()
		bounded, cancel := context.WithTimeout(ctx, batchTimeout)
		more, err := step(bounded)
		cancel()
		if err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(2 * time.Since(began)):
		}
		if !more {
			return nil
		}
	}
}
