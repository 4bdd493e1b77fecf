package programme

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

// CopyLastWeek adds the shows of the week before that of day to that week, on the same weekdays and at the same
// times on the clock, as [Service.AddShows] would. It leaves out cancelled shows and those of the movies in without.
func (s *Service) CopyLastWeek(ctx context.Context, cinema catalog.ID, day catalog.Day, how Adding, without ...catalog.ID) (Proposal, error) {
	how.keepCancelled = true
	return s.propose(ctx, how.DryRun, func(tx *catalogstore.Tx) (*input, error) {
		b, err := s.buildingInReach(ctx, tx, cinema)
		if err != nil {
			return nil, err
		}
		list := showList{cinema: &b.Cinema.Cinema, now: s.now()}
		first := b.Cinema.WeekOf(day)
		originals, err := tx.Shows.Between(ctx, b, b.Cinema.DayBegins(first.AddDate(0, 0, -7)), b.Cinema.DayBegins(first).Add(-time.Microsecond))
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
				list.addAt(aWeekOn(&original), wall)
			}
		}
		if past > 0 {
			list.notes = append(list.notes, fmt.Sprintf("the copy leaves out %s that would be in the past", shows(past)))
		}
		return list.input(&how)
	})
}

// aWeekOn is a show without its id, and with its sales starting a week later.
func aWeekOn(original *catalogstore.ShowRecord) catalog.Screening {
	s, zone := screeningOf(original), original.Screen.Cinema.Zone
	if s.Reference = ""; s.OnSale != "" {
		s.OnSale = walltime.Write(s.SalesStart(zone).AddDate(0, 0, 7))
	}
	return s
}
