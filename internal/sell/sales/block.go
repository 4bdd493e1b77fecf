package sales

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// Block takes free seats of a show off sale, or with blocked false puts them back, for the waitlist first.
func (s *Service) Block(ctx context.Context, c Caller, id catalog.ID, seats []string, blocked bool) error {
	// A late retry must not undo what has been done to the seats since.
	done := func(*rules.Show, booking.ID) (*booking.Booking, error) { return nil, nil }
	_, err := s.Act(ctx, c, engine.Command{Show: id, Urgent: true, Replay: done, Decide: func(show *rules.Show) (*booking.Booking, error) {
		if !c.Reaches(show.Cinema.ID) {
			return nil, ErrOtherCinema
		}
		return nil, show.Block(seats, blocked)
	}}, "block", seats, blocked)
	return err
}
