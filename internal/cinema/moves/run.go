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
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/store/salestore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// order is how a change is asked for.
type order struct {
	consent booking.Consent
	preview bool
	// request is remembered by the first show, and asked is what else sets this change apart in a digest.
	request rules.Request
	asked   string
}

// step is what is to happen to one show.
type step struct {
	programme.Relocation
	closed, reopened []string
}

// job is one attempt at an order, within its transaction.
type job struct {
	order
	tx      *programme.CinemaTx
	sales   *salestore.Tx
	records *rules.Records
	// These have an entry for each show.
	steps []step
	shows []*rules.Show

	result Result
	moved  []*catalogstore.ShowRecord
}

func (s *Service) run(ctx context.Context, c access.Caller, cinema *catalog.Cinema, o order, find func(*programme.CinemaTx) ([]step, error)) (Result, error) {
	if err := c.Cinemas.Check(cinema.ID); err != nil {
		return Result{}, err
	}
	mode := sqldb.Write
	if o.preview {
		mode, o.request = sqldb.Snapshot, rules.Request{}
	}
	var j *job
	var receivers []string
	err := s.Programme.InCinemaTx(ctx, mode, cinema, func(tx *programme.CinemaTx) error {
		j = &job{order: o, tx: tx, sales: tx.Sales(), records: rules.NewRecords()}
		j.result.Shows = []booking.ShowReseating{}
		steps, err := find(tx)
		if err != nil {
			return err
		}
		if err := j.load(ctx, s, steps); err != nil || len(j.shows) == 0 {
			return err
		}
		// A late retry must not undo what has been done to the show since.
		done := func(*rules.Show, booking.ID) (*booking.Booking, error) { return nil, nil }
		_, err = j.shows[0].Decide(o.request, func(*rules.Show) (*booking.Booking, error) { return nil, j.decide(ctx) }, done)
		if err != nil || o.preview {
			return err
		}
		if err := tx.MoveShows(ctx, j.moved); err != nil {
			return err
		}
		receivers, err = j.sales.Commit(ctx, j.shows, j.records)
		return err
	})
	if err != nil {
		return Result{}, err
	}
	for _, receiver := range receivers {
		s.Engine.Wake(receiver)
	}
	return j.result, nil
}

// load stops the sales of the shows, and settles them.
func (j *job) load(ctx context.Context, s *Service, steps []step) error {
	ids := make([]int64, len(steps))
	for i, step := range steps {
		ids[i] = int64(step.Was.ID)
	}
	heads, _, err := j.sales.Heads(ctx, ids)
	if err != nil {
		return err
	}
	now := s.Engine.Now()
	for _, step := range steps {
		head := heads[step.Was.ID]
		if step.Is == step.Was && !head.CancelledAt.IsZero() {
			continue // it was cancelled during the wait, and is only one of a screen's shows
		}
		show, err := j.sales.Load(ctx, step.Was.ID, head, s.Engine.Policies, now)
		if err != nil {
			return err
		}
		show.Begin(now, j.records)
		j.steps, j.shows = append(j.steps, step), append(j.shows, show)
	}
	return nil
}

func (j *job) decide(ctx context.Context) error {
	plans, err := j.plan(ctx)
	if err != nil {
		return err
	}
	for _, p := range plans {
		if !p.Idle {
			j.result.Shows = append(j.result.Shows, p.ShowReseating)
		}
	}
	if err := j.checkConsent(); err != nil {
		return err
	}
	for i, show := range j.shows {
		if plans[i].Idle {
			continue
		}
		j.result.Before = append(j.result.Before, show.Snapshot())
		if err := show.Move(plans[i]); err != nil {
			return err
		}
		if j.result.After = append(j.result.After, show.Snapshot()); j.steps[i].Moved() {
			j.moved = append(j.moved, j.steps[i].Is)
		}
	}
	return nil
}

// plan plans every show's move, and again after fetching what that wants: first bookings, and then allowances.
func (j *job) plan(ctx context.Context) (plans []*rules.MovePlan, err error) {
	destinations := make([]rules.Destination, len(j.shows))
	for i, step := range j.steps {
		to := j.shows[i].Show
		if step.Moved() {
			to = new(*to)
			to.Screen, to.Start = step.Is.Screen.Name, step.Is.Start
		}
		if step.Is.Plan != step.Was.Plan {
			if to.Plan, err = j.tx.Plan(ctx, step.Is.Plan); err != nil {
				return nil, err
			}
		}
		destinations[i] = rules.Destination{Show: to, Closed: step.closed, Reopened: step.reopened}
	}
	plans = make([]*rules.MovePlan, len(j.shows))
	for {
		var failure error
		j.records.Wanted = rules.Wanted{}
		for i, show := range j.shows {
			if plans[i] == nil {
				plans[i], err = show.PlanMove(destinations[i])
				failure = cmp.Or(failure, err)
			}
		}
		if !j.records.Wanted.Blocking() {
			return plans, failure
		}
		if err := j.sales.Fetch(ctx, j.shows, j.records); err != nil {
			return nil, err
		}
	}
}

// checkConsent works out the digest, and refuses to apply what was not agreed to. Holds that last only
// minutes are left out of the digest, or nothing could be applied while a show is selling fast.
func (j *job) checkConsent() error {
	digest := sha256.New()
	fmt.Fprintf(digest, "%q", j.asked)
	for _, step := range j.steps {
		if step.Moved() {
			fmt.Fprintln(digest, step.Was.ID, step.Was.Plan.ID, step.Was.Start.Unix(), step.Is.Plan.ID, step.Is.Start.Unix())
		}
	}
	var harmed, unseated int
	for _, show := range j.result.Shows {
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
	j.result.Digest = fmt.Sprintf("%.16x", digest.Sum(nil))
	switch {
	case j.preview, len(j.result.Shows) == 0:
	case j.consent.Preview == "" && harmed > 0:
		return fault.New(fault.PreviewOutdated, "some buyers would be split, downgraded or left without seats, so nothing was changed; approve a preview first")
	case j.consent.Preview != "" && j.consent.Preview != j.result.Digest:
		return fault.New(fault.PreviewOutdated, "this would no longer do what the preview showed, so nothing was changed; look at a new one")
	case unseated > 0 && !j.consent.CancelUnseated:
		return fault.New(fault.DoesNotFit, "not everybody fits, so nothing was changed; agree to cancel and refund those who do not, or make room")
	}
	return nil
}
