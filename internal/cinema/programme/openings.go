package programme

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// openingChange is a change of a movie's opening.
type openingChange struct {
	source  string
	was, is catalog.Opening
}

// opensTooLate reports whether sales would begin only once they have ended, or the show has begun.
func opensTooLate(o catalog.Opening, start time.Time, salesClose time.Duration) bool {
	return o.OnSale != "" && !o.SalesStart(start.Location()).Before(start.Add(-max(0, salesClose)))
}

func (d *draft) refuseOpening(source string, show i18n.Text, o catalog.Opening) {
	d.problems = append(d.problems, catalog.NewProblem(source, "on_sale",
		"%s would never be on sale if sales began at %s; give the film or the show an earlier time", show, o.OnSale))
}

// checkOpenings refuses to leave one of a cinema's coming shows without any time on sale, unless it is stored so.
func (d *draft) checkOpenings(ctx context.Context, all []*show) error {
	all = slices.DeleteFunc(slices.Clone(all), func(s *show) bool {
		return s.Cancelled || !s.Start.After(d.now) || s.row == nil && !s.site.revised
	})
	movies := map[catalog.ID]bool{}
	for _, s := range all {
		movies[s.Movie.ID] = true
		if s.was != nil {
			movies[s.was.Movie.ID] = true
		}
	}
	stored, err := d.tx.Movies.Openings(ctx, slices.Collect(maps.Keys(movies)))
	for _, s := range all {
		film := stored[s.Movie.ID]
		if change, reopened := d.reopened[s.Movie.ID]; reopened {
			film, d.openingChecked[s.ID] = change.is, true
		}
		switch opening := s.Opening.Or(film); {
		case !opensTooLate(opening, s.Start, s.site.cinema.SalesClose):
		case opensTooLate(s.Opening, s.Start, 0): // which checkOnSale refuses
		case s.was != nil && opensTooLate(s.was.Opening.Or(stored[s.was.Movie.ID]), s.was.Start, s.site.storedSalesClose):
		default:
			d.refuseOpening(s.source(), describe(&s.ShowRecord), opening)
		}
	}
	return err
}

// checkReopened does the same for the other shows of the movies that get another opening, and notes those that go off sale.
func (d *draft) checkReopened(ctx context.Context) error {
	movies := slices.DeleteFunc(slices.Sorted(maps.Keys(d.reopened)), func(movie catalog.ID) bool {
		change := d.reopened[movie]
		return change.is.OnSale == "" || change.is.OnSale == change.was.OnSale
	})
	return sqldb.InOrder(ctx, d.tx, movies, readsAtOnce,
		func(movie catalog.ID) ([]catalogstore.ComingShow, error) {
			return d.tx.Movies.ComingShows(ctx, movie, d.now)
		},
		func(movie catalog.ID, coming []catalogstore.ComingShow) error {
			d.checkComing(d.reopened[movie], slices.DeleteFunc(coming,
				func(s catalogstore.ComingShow) bool { return s.Opening.OnSale != "" || d.openingChecked[s.ID] }))
			return nil
		})
}

func (d *draft) checkComing(change openingChange, coming []catalogstore.ComingShow) {
	var late []catalogstore.ComingShow
	putOff := 0
	for _, s := range coming {
		zone := s.Start.Location()
		switch {
		case opensTooLate(change.is, s.Start, s.SalesClose):
			late = append(late, s)
		case change.is.SalesStart(zone).After(d.now) && !change.was.SalesStart(zone).After(d.now):
			putOff++
		}
	}
	switch {
	case len(late) > 0:
		first := describeShow(late[0].Movie, late[0].Cinema, late[0].Screen, late[0].Start)
		if len(late) > 1 {
			first = i18n.Plural(len(late)-1, "%s and %d show after it", "%s and %d shows after it", first, len(late)-1)
		}
		d.refuseOpening(change.source, first, change.is)
	case putOff > 0:
		d.noteAt(change.source, "this takes %s off sale until %s", countShows(putOff), change.is.OnSale)
	}
}
