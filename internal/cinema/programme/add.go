package programme

import (
	"context"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

// Adding says how shows are added.
type Adding struct {
	SkipClashes bool `json:"skip_clashes,omitempty" doc:"Leave out the shows that would clash, in place of refusing all"`
	DryRun      bool `json:"dry_run,omitempty"`
	// keepCancelled leaves out a show that has been there and was cancelled.
	keepCancelled bool
}

// Proposal is what adding or editing shows did or would do. It comes with a refusal too, to show the clashes.
type Proposal struct {
	catalog.Report
	Timetable Timetable
}

// AddShows adds shows to a cinema, all or none. Unlike [Service.Apply] it never alters a stored show:
// one of the same movie at the same screen and time is left as it is, and any other in the way is a clash.
func (s *Service) AddShows(ctx context.Context, cinema catalog.ID, how Adding, series ...Series) (Proposal, error) {
	return s.propose(ctx, how.DryRun, func(tx *catalogstore.Tx) (*input, error) {
		b, err := s.allowedBuilding(ctx, tx, cinema)
		if err != nil {
			return nil, err
		}
		list := showList{cinema: &b.Cinema.Cinema, now: s.now()}
		for _, one := range series {
			if err := list.addSeries(one); err != nil {
				return nil, err
			}
		}
		return list.input(&how)
	})
}

// propose is apply for shows of one cinema that are given directly, and not in a file.
func (s *Service) propose(ctx context.Context, dryRun bool, read func(*catalogstore.Tx) (*input, error)) (Proposal, error) {
	d, err := s.apply(ctx, dryRun, read)
	p := Proposal{Report: d.report}
	p.ShowIDs = slices.DeleteFunc(p.ShowIDs, func(id catalog.ID) bool { return id == 0 }) // of the shows left out
	if len(d.scheduled) > 0 {
		p.Timetable = timetableOf(d.scheduled[0].site.stored, d.scheduled)
	}
	if len(d.problems) == 0 {
		return p, err
	}
	// A mistake in a series is in each of its shows.
	seen := map[string]bool{}
	return p, slices.DeleteFunc(d.problems, func(problem catalog.Problem) bool {
		again := seen[problem.String()]
		seen[problem.String()] = true
		return again
	}).Err()
}

// onlyNew takes from the wanted shows those that are there already, or are to be left out.
func (d *draft) onlyNew(wanted, stored []*show) []*show {
	bySlot, byReference := map[slot][]*show{}, map[string]*show{}
	for _, s := range stored {
		bySlot[s.slot()], byReference[s.Reference] = append(bySlot[s.slot()], s), s
	}
	wanted = slices.DeleteFunc(wanted, func(want *show) bool {
		find := func(cancelled bool) int {
			return slices.IndexFunc(bySlot[want.slot()], func(s *show) bool {
				return s.Cancelled == cancelled && s.Movie.ID == want.Movie.ID && (want.Reference == "" || want.Reference == s.Reference)
			})
		}
		switch same, owner := find(false), byReference[want.Reference]; {
		case same >= 0:
			d.report.Shows.Unchanged++
			d.report.ShowIDs[want.row.index] = bySlot[want.slot()][same].ID
		case want.Reference != "" && owner != nil:
			d.problems.Add(want.source(), "the id %q is that of %s", want.Reference, describe(owner.was))
		case d.adding.keepCancelled && find(true) >= 0:
			d.note("%s is left out, since it was cancelled", describe(&want.ShowRecord))
		default:
			return false
		}
		return true
	})
	if d.adding.SkipClashes {
		return d.withoutClashes(wanted, stored)
	}
	return wanted
}

// withoutClashes leaves out the new shows that clash with stored ones, and then the later of two that clash with each other.
func (d *draft) withoutClashes(wanted, stored []*show) []*show {
	for _, amongNew := range []bool{false, true} {
		out := map[*show]bool{}
		for c := range clashes(slices.Concat(stored, wanted)) {
			loser, winner := c.second, c.first
			if loser.was != nil {
				loser, winner = winner, loser
			}
			if loser.was == nil && (winner.was == nil) == amongNew && !out[loser] && !out[winner] {
				out[loser] = true
				d.note("%s is left out, since it would overlap %q at %s",
					describe(&loser.ShowRecord), winner.Movie.Title, winner.Start.Format("15:04"))
			}
		}
		wanted = slices.DeleteFunc(wanted, func(s *show) bool { return out[s] })
	}
	return wanted
}

// CopyLastWeek adds the shows of the week before that of day to that week, on the same weekdays and at the same
// times on the clock, as [Service.AddShows] would. It leaves out cancelled shows and those of the movies in without.
func (s *Service) CopyLastWeek(ctx context.Context, cinema catalog.ID, day catalog.Day, how Adding, without ...catalog.ID) (Proposal, error) {
	how.keepCancelled = true
	return s.propose(ctx, how.DryRun, func(tx *catalogstore.Tx) (*input, error) {
		b, err := s.allowedBuilding(ctx, tx, cinema)
		if err != nil {
			return nil, err
		}
		list := showList{cinema: &b.Cinema.Cinema, now: s.now()}
		first := b.Cinema.WeekOf(day)
		originals, err := tx.Shows.Between(ctx, b, b.Cinema.DayBegins(first.AddDate(0, 0, -7)),
			b.Cinema.DayBegins(first).Add(-time.Microsecond))
		if err != nil {
			return nil, err
		}
		past := 0
		for _, original := range originals {
			switch wall := wallClock(original.Start).AddDate(0, 0, 7); {
			case original.Cancelled || slices.Contains(without, original.Movie.ID):
			case wall.Before(wallClock(list.now.In(b.Cinema.Zone))):
				past++
			default:
				list.addAt(weekLater(&original), wall)
			}
		}
		if past > 0 {
			list.notes = append(list.notes,
				i18n.Plural(past, "the copy leaves out %d show that would be in the past", "the copy leaves out %d shows that would be in the past", past))
		}
		return list.input(&how)
	})
}

// weekLater is a show without its id, and with its sales starting a week later.
func weekLater(original *catalogstore.ShowRecord) catalog.Screening {
	s, zone := screeningOf(original), original.Screen.Cinema.Zone
	s.Reference = ""
	if s.OnSale != "" {
		s.OnSale = walltime.Write(s.SalesStart(zone).AddDate(0, 0, 7))
	}
	return s
}
