package staff

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
)

// Log records that a member is about to do something, at a cinema or with 0 for all. It comes
// first, so that nothing is done without a trace. The function that it returns adds the outcome.
func (s *Service) Log(ctx context.Context, m Member, cinema catalog.ID, action string) (end func(outcome string) error, err error) {
	entry := store.ActivityRecord{At: s.Now(), Member: m.ID, Cinema: cinema, Action: action}
	if err := s.Store.AddActivity(ctx, &entry); err != nil {
		return nil, err
	}
	return func(outcome string) error {
		entry.Outcome = outcome
		return s.Store.EndActivity(context.WithoutCancel(ctx), &entry)
	}, nil
}
