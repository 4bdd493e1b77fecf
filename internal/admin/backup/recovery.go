package backup

import (
	"cmp"
	"context"
	"time"

	"github.com/usher-cinema/usher/internal/store"
)

const (
	// searchEvery is the least time between two searches that nobody has asked for.
	searchEvery = 5 * time.Minute
	// clockMargin allows for a provider's clock that differs from ours.
	clockMargin = 15 * time.Minute
	// pagesLast is how long a page that the lost server opened can be paid.
	pagesLast = 24 * time.Hour
)

// Recovery is what is left to do after a restore.
type Recovery = store.Recovery

// Recovery is zero for a database that was never restored.
func (s *Service) Recovery(ctx context.Context) (Recovery, error) { return s.store.Recovery(ctx) }

// MarkReviewed records that an owner has looked over the keys and staff that came back.
func (s *Service) MarkReviewed(ctx context.Context) error {
	return store.EditJSON(ctx, s.store, store.RecoverySetting, func(r *Recovery) error {
		r.Reviewed = true
		return nil
	})
}

// SearchIfDue searches at once after a restore, and then at ever longer intervals until no more can come.
func (s *Service) SearchIfDue(ctx context.Context, find func(ctx context.Context, from, to time.Time) error) error {
	r, err := s.Recovery(ctx)
	if err != nil || !r.Searching() || s.Paused() {
		return err
	}
	wait := min(max(searchEvery, r.TriedAt.Sub(r.ServedAt)), pagesLast)
	if r.Failure != "" {
		wait = min(wait, retryAfter)
	}
	if s.now().Sub(r.TriedAt) < wait {
		return nil
	}
	return s.search(ctx, r, find)
}

// search has find go through the period whose payments the last restore may have lost, and records how that went.
func (s *Service) search(ctx context.Context, r Recovery, find func(ctx context.Context, from, to time.Time) error) error {
	now := s.now()
	failure := find(ctx, r.LostFrom.Add(-clockMargin), cmp.Or(r.ServedAt, now).Add(pagesLast))
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return cmp.Or(store.EditJSON(ctx, s.store, store.RecoverySetting, func(r *Recovery) error {
		r.ServedAt, r.TriedAt, r.Failure = cmp.Or(r.ServedAt, now), now, ""
		if failure != nil {
			r.Failure = failure.Error()
		} else {
			r.SearchedAt = now
		}
		return nil
	}), failure)
}

// SearchSoon makes a search due, even after the last of those that come by themselves.
func (s *Service) SearchSoon(ctx context.Context) error {
	if s.Paused() {
		return errPaused
	}
	return store.EditJSON(ctx, s.store, store.RecoverySetting, func(r *Recovery) error {
		r.SearchedAt, r.TriedAt, r.Failure = time.Time{}, time.Time{}, ""
		return nil
	})
}
