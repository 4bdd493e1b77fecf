package sales

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/outbox"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/jobstore"
)

// bookingsPerCommit keeps the cancelling of a large show from holding up other shows' sales.
const bookingsPerCommit = 200

// CancelShow stops a show's sales and ends its holds. Its paid bookings are then refunded in the background.
func (s *Service) CancelShow(ctx context.Context, c access.Caller, id catalog.ID) (booking.ShowCancellation, error) {
	command := access.OnShow(c, id, engine.NoResult(func(show *rules.Show) error {
		show.CallOff()
		return nil
	}))
	command.Urgent = true
	if _, err := Do(ctx, s, c, command, "cancel-show"); err != nil {
		return booking.ShowCancellation{}, err
	}
	return s.store.CancellationProgress(ctx, id)
}

// ShowCancellation reports how far the cancelling of a show has got.
func (s *Service) ShowCancellation(ctx context.Context, c access.Caller, id catalog.ID) (booking.ShowCancellation, error) {
	seats, err := s.seats(ctx, c, id)
	switch {
	case err != nil:
		return booking.ShowCancellation{}, err
	case seats.CancelledAt.IsZero():
		return booking.ShowCancellation{}, fault.New(fault.NotFound, "show %s is not cancelled", id)
	}
	return s.store.CancellationProgress(ctx, id)
}

// CancellationWorker cancels the paid bookings of cancelled shows. The seats that are
// still taken are its only record of progress, so it can stop and start anywhere.
func (s *Service) CancellationWorker() outbox.Receiver {
	return outbox.Receiver{
		Name: rules.CancellationWorker, Workers: 2, Persistent: true,
		Handle: func(ctx context.Context, job jobstore.Job) (time.Time, error) {
			id, err := catalog.ParseID(job.Subject)
			refundSome := func(show *rules.Show) (done bool, err error) { return show.RefundSome(bookingsPerCommit) }
			for done := false; err == nil && !done; {
				done, err = engine.Do(ctx, s.engine, engine.Command[bool]{Show: id, Decide: refundSome})
			}
			return time.Time{}, err
		},
	}
}

// Block takes free seats of a show off sale, or with blocked false puts them back, for the waitlist first.
func (s *Service) Block(ctx context.Context, c access.Caller, id catalog.ID, seats []string, blocked bool) error {
	_, err := Do(ctx, s, c, blocking(c, id, func(show *rules.Show) error { return show.Block(seats, blocked) }), "block", seats, blocked)
	return err
}

// BlockPlaces sets how many places of an unreserved show only the counter can sell.
func (s *Service) BlockPlaces(ctx context.Context, c access.Caller, id catalog.ID, places booking.BlockedPlaces) error {
	return s.BlockPlacesIf(ctx, c, id, places, func(booking.BlockedPlaces) error { return nil })
}

// BlockPlacesIf is BlockPlaces, unless a check of those that are blocked so far refuses.
func (s *Service) BlockPlacesIf(
	ctx context.Context, c access.Caller, id catalog.ID, places booking.BlockedPlaces, check func(booking.BlockedPlaces) error,
) error {
	_, err := Do(ctx, s, c, blocking(c, id, func(show *rules.Show) error {
		blocked, err := show.BlockedPlaces()
		if err != nil {
			return err
		}
		if err := check(blocked); err != nil {
			return err
		}
		return show.BlockPlaces(places)
	}), "block places", places)
	return err
}

// BlockedPlaces counts those of an unreserved show that are kept off sale.
func (s *Service) BlockedPlaces(ctx context.Context, c access.Caller, id catalog.ID) (booking.BlockedPlaces, error) {
	return engine.Read(ctx, s.engine, access.OnShow(c, id, (*rules.Show).BlockedPlaces))
}

func blocking(c access.Caller, id catalog.ID, block func(*rules.Show) error) engine.Command[struct{}] {
	command := access.OnShow(c, id, engine.NoResult(block))
	command.Urgent = true
	// A late retry must not undo what has been done to the seats since.
	command.Replay = func(*rules.Stream, booking.ID) (struct{}, error) { return struct{}{}, nil }
	return command
}
