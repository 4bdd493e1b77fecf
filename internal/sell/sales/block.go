package sales

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// Block takes free seats of a show off sale, or with blocked false puts them back, for the waitlist first.
func (s *Service) Block(ctx context.Context, c access.Caller, id catalog.ID, seats []string, blocked bool) error {
	command := access.OnShow(c, id, engine.NoResult(func(show *rules.Show) error { return show.Block(seats, blocked) }))
	command.Urgent = true
	// A late retry must not undo what has been done to the seats since.
	command.Replay = func(*rules.Show, booking.ID) (struct{}, error) { return struct{}{}, nil }
	_, err := do(ctx, s, c, command, "block", seats, blocked)
	return err
}
