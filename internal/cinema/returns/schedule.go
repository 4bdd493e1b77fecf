package returns

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/outbox"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/store/returnstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// lookAgain bounds a job's sleep, since a change of the cinema's day or week can bring its returns forward.
const lookAgain = time.Hour

// plan is a cinema with its schedule.
type plan struct {
	cinema *catalog.Cinema
	returnstore.Schedule
}

// last is the last day of the next returns.
func (p plan) last() catalog.Day {
	if p.Frequency == catalog.ReturnsNightly {
		return p.Next
	}
	return p.cinema.WeekOf(p.Next).AddDate(0, 0, 6)
}

func (p plan) due() time.Time { return p.cinema.DayBegins(p.last().AddDate(0, 0, 1)) }

// switched gives the plan another frequency. One that was off begins with the present day or week, and never repeats a day.
func (p plan) switched(to catalog.ReturnFrequency, now time.Time) plan {
	start := p.cinema.BusinessDay(now)
	if to == catalog.ReturnsWeekly {
		start = p.cinema.WeekOf(start)
	}
	if p.Frequency == catalog.ReturnsOff && to != catalog.ReturnsOff && start.After(p.Next) {
		p.First, p.Next = start, start
	}
	p.Frequency, p.Restored = to, p.Restored && to != catalog.ReturnsOff
	return p
}

// coming is the plan by which the next returns would be made.
func (p plan) coming(now time.Time) plan {
	if p.Frequency == catalog.ReturnsOff {
		return p.switched(catalog.ReturnsWeekly, now)
	}
	return p
}

func (s *Service) plan(ctx context.Context, c access.Caller, id catalog.ID) (p plan, err error) {
	p.cinema, err = s.cinema(ctx, c, id)
	if err == nil {
		p.Schedule, err = s.Store.Schedule(ctx, id)
	}
	return p, err
}

// Schedule says when a cinema's next returns are made.
func (s *Service) Schedule(ctx context.Context, c access.Caller, cinema catalog.ID) (catalog.ReturnSchedule, error) {
	p, err := s.plan(ctx, c, cinema)
	if err != nil {
		return catalog.ReturnSchedule{}, err
	}
	next := p.coming(s.Now())
	return catalog.ReturnSchedule{
		Frequency: p.Frequency, From: next.Next.Format(time.DateOnly), To: next.last().Format(time.DateOnly), DueAt: next.due(),
	}, nil
}

// SetFrequency switches a cinema's returns on or off. Switching off also calls off the mails that are still waiting.
func (s *Service) SetFrequency(ctx context.Context, c access.Caller, id catalog.ID, to catalog.ReturnFrequency) error {
	cinema, err := s.cinema(ctx, c, id)
	if err != nil {
		return err
	}
	if !slices.Contains([]catalog.ReturnFrequency{catalog.ReturnsOff, catalog.ReturnsWeekly, catalog.ReturnsNightly}, to) {
		return fault.New(fault.Invalid, "the frequency must be off, weekly or nightly, and not %.20q", to)
	}
	defer s.Wake(store.ReturnWorker)
	return s.Store.Edit(ctx, id, func(tx *returnstore.Tx) error {
		now := s.Now()
		if err := tx.SetSchedule(ctx, plan{cinema, tx.Schedule}.switched(to, now).Schedule); err != nil {
			return err
		}
		if to == catalog.ReturnsOff {
			return tx.WithholdScheduled(ctx, "returns by email were switched off")
		}
		return tx.Wake(ctx, now)
	})
}

// Preview makes a cinema's next returns from the sales so far, and stores nothing.
func (s *Service) Preview(ctx context.Context, c access.Caller, cinema catalog.ID) (Drafts, error) {
	p, err := s.plan(ctx, c, cinema)
	if err != nil {
		return Drafts{}, err
	}
	return s.draft(ctx, p.coming(s.Now()))
}

// Worker makes the returns that are due. After downtime it catches up period by period.
func (s *Service) Worker() outbox.Receiver {
	return outbox.Receiver{Name: store.ReturnWorker, Workers: 1, Persistent: true, Handle: s.makeDue}
}

func (s *Service) makeDue(ctx context.Context, job jobstore.Job) (again time.Time, err error) {
	id, err := catalog.ParseID(job.Subject)
	if err != nil {
		return again, err
	}
	p, err := s.plan(ctx, access.System(), id)
	now := s.Now()
	switch {
	case err != nil, p.Frequency == catalog.ReturnsOff:
		return again, err
	case !now.Before(p.due()):
		err = s.makeNext(ctx, p)
	case p.Restored:
		caughtUp := p.Schedule
		caughtUp.Restored = false
		err = s.advance(ctx, p, caughtUp, nil)
	default:
		return slices.MinFunc([]time.Time{p.due(), now.Add(lookAgain)}, time.Time.Compare), nil
	}
	if err != nil {
		return again, err
	}
	return now, nil
}

func (s *Service) makeNext(ctx context.Context, p plan) error {
	drafts, err := s.draft(ctx, p)
	if err != nil {
		return err
	}
	next := p.Schedule
	next.Next = p.last().AddDate(0, 0, 1)
	defer s.Wake(store.ReturnMailWorker)
	return s.advance(ctx, p, next, drafts.Items)
}

// advance stores some returns and the next schedule, unless another server or a manager has changed the schedule since it was read.
func (s *Service) advance(ctx context.Context, p plan, next returnstore.Schedule, statements []Statement) error {
	return s.Store.Edit(ctx, p.cinema.ID, func(tx *returnstore.Tx) error {
		if tx.Schedule != p.Schedule {
			return nil
		}
		backward := slices.Clone(statements)
		slices.Reverse(backward) // as the list has the latest first
		if err := sqldb.ForEach(ctx, tx, backward, func(s Statement) error { return record(ctx, tx, s) }); err != nil {
			return err
		}
		return tx.SetSchedule(ctx, next)
	})
}

func record(ctx context.Context, tx *returnstore.Tx, s Statement) error {
	lines, err := json.Marshal(s.Lines)
	if err != nil {
		return err
	}
	id, err := tx.Add(ctx, returnstore.Record{Return: s.Return, First: s.First, Last: s.Last, Lines: string(lines)})
	if err != nil {
		return err
	}
	distributor, err := tx.Distributor(ctx, s.Distributor)
	for _, email := range distributor.Emails {
		sending := catalog.Sending{Email: email, Status: catalog.SendingWaiting, AskedAt: s.MadeAt}
		if tx.Schedule.Restored {
			sending.Status, sending.Error = catalog.SendingWithheld, store.WithheldByRestore
		}
		if err := tx.AddSending(ctx, rand.Text(), id, sending); err != nil {
			return err
		}
	}
	return err
}
