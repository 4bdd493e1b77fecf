package programme

import (
	"cmp"
	"context"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
)

// show is a show as it will be.
type show struct {
	store.ShowRecord
	site *site
	// was is how it is stored, and nil if it is new.
	was *store.ShowRecord
	// row is where the input mentions it, and nil if it does not.
	row *row
	// exported is the stored show that the row's id names, if an export made that id up.
	exported catalog.ID
	// keptPrices is set if it has prices of its own that its row does not give.
	keptPrices bool
}

// source is the part of the input that bears on the show.
func (s *show) source() string {
	if s.row != nil {
		return s.row.source
	}
	return s.site.source
}

func (d *draft) compareShows(ctx context.Context, s *site, rows []row, oldZone *time.Location) error {
	wanted := d.resolve(s, rows)
	stored, err := d.loadShows(ctx, s, wanted, oldZone)
	if err != nil {
		return err
	}
	all, corrected := stored, stored
	if d.adding != nil {
		wanted, corrected = d.onlyNew(wanted, stored), nil
	}
	matches := identify(wanted, corrected, d.now)
	if d.changedTimes != catalog.AddTimes {
		d.matchChangedTimes(wanted, corrected, matches)
	}
	for i, match := range matches {
		want := wanted[i]
		switch {
		case match == nil:
			want.ID, match = d.newID(), want
			all, d.writes.NewShows = append(all, want), append(d.writes.NewShows, &want.ShowRecord)
			d.report.Shows.Added++
			if want.Start.Before(d.now) {
				d.past = append(d.past, want.source())
			}
			if !want.row.OnBusinessDay && s.cinema.BusinessDay(want.Start).Day() != want.Start.Day() {
				d.afterMidnight = append(d.afterMidnight, want)
			}
		case match.Cancelled:
			d.note("%s: %s was cancelled, and stays so", want.source(), describe(match.was))
			d.report.Shows.Unchanged++
		default:
			d.correct(match, want)
		}
		if match.Minutes == 0 && !match.Cancelled {
			d.untimed[match.Movie.Title]++
		}
		d.report.ShowIDs[want.row.index] = match.ID
	}
	for _, show := range stored {
		switch {
		case s.revised, s.replanned[show.Screen], len(moves(show.was, &show.ShowRecord)) > 0, len(corrections(show.was, &show.ShowRecord)) > 0:
			d.touched = append(d.touched, show)
		case show.row != nil:
			d.report.Shows.Unchanged++
		}
	}
	if d.importing {
		d.noteReplaced(wanted, stored)
	}
	d.scheduled = all
	d.findClashes(all)
	return nil
}

// correct makes a stored show what its row wants, and leaves it the details that the row does not mention.
func (d *draft) correct(s, want *show) {
	was := s.ShowRecord
	given := catalog.Screening{Movie: want.Movie.Title, Details: want.Details, Opening: want.Opening, Clear: want.row.Clear}
	merged := given.Over(catalog.Screening{Movie: was.Movie.Title, Details: was.Details, Opening: was.Opening})
	s.ShowRecord, s.row, s.keptPrices = want.ShowRecord, want.row, len(merged.Prices) > len(given.Prices)
	s.ID, s.Plan, s.Reference = was.ID, was.Plan, cmp.Or(want.Reference, was.Reference)
	s.Details, s.Opening = merged.Details, merged.Opening

	if s.Opening.OnSale != given.OnSale && !s.Start.Equal(was.Start) {
		d.checkOnSale(s)
	}
}

func byStart(a, b *show) int { return a.Start.Compare(b.Start) }
