package moves

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// request is how a change is asked for.
type request struct {
	consent booking.Consent
	preview bool
	key     rules.Request
	// arguments goes into the preview's digest, beside the shows that move.
	arguments string
}

// step is what is to happen to one show.
type step struct {
	programme.Relocation
	// plan is nil if the show keeps its own.
	plan             *catalog.Plan
	closed, reopened []string
}

// run finds the steps with the catalog locked, and has the engine carry them out in the same transaction.
func (s *Service) run(
	ctx context.Context, c access.Caller, cinema *catalog.Cinema, r request, find func(*programme.CinemaTx) ([]step, error),
) (result Result, err error) {
	if err := c.Cinemas.Check(cinema.ID); err != nil {
		return Result{}, err
	}
	mode := sqldb.Write
	if r.preview {
		mode = sqldb.Snapshot
	}
	var receivers []string
	err = s.Programme.InCinemaTx(ctx, mode, cinema, func(tx *programme.CinemaTx) error {
		steps, err := find(tx)
		if err != nil {
			return err
		}
		result, receivers, err = engine.DoIn(ctx, s.Engine, tx.Sales(), r.command(steps))
		if err != nil || r.preview {
			return err
		}
		return tx.MoveShows(ctx, result.moved)
	})
	if err != nil {
		return Result{}, err
	}
	for _, receiver := range receivers {
		s.Engine.Wake(receiver)
	}
	return result, nil
}

func (r request) command(steps []step) engine.Command[Result] {
	command := engine.Command[Result]{Request: r.key, ReadOnly: r.preview}
	for _, step := range steps {
		command.Shows = append(command.Shows, step.Was.ID)
	}
	command.DecideAll = func(shows []*rules.Show) (Result, error) { return r.decide(steps, shows) }
	// A late retry must not undo what has been done to the show since.
	command.Replay = func(*rules.Stream, booking.ID) (Result, error) { return nothingMoved(), nil }
	return command
}

func nothingMoved() Result {
	return Result{Reseating: booking.Reseating{Shows: []booking.ShowReseating{}}}
}

// decide plans every show's step, and carries them out if the caller has consented to the whole.
func (r request) decide(steps []step, shows []*rules.Show) (Result, error) {
	result := nothingMoved()
	plans := make([]*rules.MovePlan, len(shows)) // nil where there is nothing to do
	var failure error
	for i, show := range shows {
		if steps[i].Is == steps[i].Was && !show.CancelledAt.IsZero() {
			continue // it was cancelled during the wait for its lock, and is only one of a screen's shows
		}
		plan, err := show.PlanMove(steps[i].destination(show.Show))
		failure = cmp.Or(failure, err) // continuing lets the engine load the records that all the shows need at once
		if err == nil && !plan.Idle {
			plans[i] = plan
			result.Shows = append(result.Shows, plan.ShowReseating)
		}
	}
	if failure != nil || len(shows) == 0 {
		return result, failure
	}
	if err := r.checkConsent(steps, &result); err != nil {
		return Result{}, err
	}
	for i, show := range shows {
		if plans[i] == nil {
			continue
		}
		result.Before = append(result.Before, show.Snapshot())
		if err := show.Move(plans[i]); err != nil {
			return Result{}, err
		}
		result.After = append(result.After, show.Snapshot())
		if steps[i].Moved() {
			result.moved = append(result.moved, steps[i].Is)
		}
	}
	return result, nil
}

func (s step) destination(show *catalog.Show) rules.Destination {
	if s.Moved() {
		show = new(*show)
		if !s.Is.Start.Equal(show.Start) {
			show.PreviousStart = show.Start
		}
		show.Screen, show.Start = s.Is.Screen.Name, s.Is.Start
	}
	if s.plan != nil {
		show.Seating = s.Is.Seating
		show.SetRoom(s.plan)
	}
	return rules.Destination{Show: show, Closed: s.closed, Reopened: s.reopened}
}

// checkConsent works out the digest, and refuses to apply what was not agreed to. Holds that last only
// minutes are left out of the digest, or nothing could be applied while a show is selling fast.
func (r request) checkConsent(steps []step, result *Result) error {
	digest := sha256.New()
	fmt.Fprintf(digest, "%q", r.arguments)
	for _, step := range steps {
		if step.Moved() {
			fmt.Fprintln(digest, step.Was.ID, step.Was.Plan.ID, step.Was.Start.Unix(), step.Is.Plan.ID, step.Is.Start.Unix(), step.Is.Seating)
		}
	}
	var harmed, unseated int
	var over *booking.Excess
	for _, show := range result.Shows {
		for _, excess := range show.OverQuota {
			over = &excess
			fmt.Fprintln(digest, show.Show, excess.Channel, excess.Quota)
		}
		for _, b := range show.Bookings {
			if b.Unseated {
				unseated++
			}
			if b.Harmed() && (b.Status == booking.Confirmed || b.Reserved) {
				harmed++
				fmt.Fprintln(digest, b.Booking, b.Unseated, b.Split, b.Downgraded, b.Refund)
			}
		}
	}
	result.Digest = fmt.Sprintf("%.16x", digest.Sum(nil))
	switch {
	case r.preview, len(result.Shows) == 0:
	case r.consent.Preview == "" && harmed > 0:
		return fault.New(fault.PreviewOutdated,
			"some buyers would be split, downgraded or left without seats, so nothing was changed; approve a preview first")
	case r.consent.Preview == "" && over != nil:
		return fault.New(fault.PreviewOutdated,
			"%s would be over its quota, with %d of %d, so nothing was changed; approve a preview first", over.Channel, over.Taken, over.Quota)
	case r.consent.Preview != "" && r.consent.Preview != result.Digest:
		return fault.New(fault.PreviewOutdated,
			"this would no longer do what the preview showed, so nothing was changed; look at a new one")
	case unseated > 0 && !r.consent.CancelUnseated:
		return fault.New(fault.DoesNotFit,
			"not everybody fits, so nothing was changed; agree to cancel and refund those who do not, or make room")
	}
	return nil
}
