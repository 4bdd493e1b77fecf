package app

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/internal/prune"
)

// settleIn keeps upkeep out of the way of a start, and out of programs that run only briefly.
const settleIn = 5 * time.Minute

// startUpkeep begins the work whose rounds take as long as the data needs.
func (a *App) startUpkeep(ctx context.Context) {
	a.upkeep(ctx, time.Minute, "make the nightly backup", a.Backups.Nightly)
	a.upkeep(ctx, time.Hour, "prune old records", a.Prune)
}

// Prune removes the events, holds and other records that are no longer needed.
func (a *App) Prune(ctx context.Context) error { return prune.Run(ctx, a.Store, a.Now(), a.Logger) }

func (a *App) upkeep(ctx context.Context, interval time.Duration, what string, work func(context.Context) error) {
	a.background.Go(func() {
		for wait := settleIn; ; wait = interval {
			select {
			case <-ctx.Done():
				return
			case <-time.After(wait):
			}
			if err := work(ctx); err != nil && ctx.Err() == nil {
				a.Logger.Error("could not "+what, "error", err)
			}
		}
	})
}
