package programme

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

// draft is the difference between the input and the stored catalog, as one transaction sees it.
type draft struct {
	tx    *catalogstore.Tx
	now   time.Time
	reach access.Cinemas
	// adding, importing, changedTimes and onConflict are as in the input.
	adding       *Adding
	importing    bool
	changedTimes catalog.ChangedTimes
	onConflict   catalog.OnConflict
	// scheduled is the stored and the new shows around those of the input, at its last cinema.
	scheduled []*show

	cities map[string]catalog.City
	movies map[string]*MovieRecord
	// records are those of earlier imports that have been read.
	records map[string]catalogstore.ImportRecord
	// reopened has the movies that get another opening, and openingChecked those of their shows that the input has.
	reopened       map[catalog.ID]reopening
	openingChecked map[catalog.ID]bool
	// touched are the stored shows that the input bears on. What becomes of them depends on their sales.
	touched []*show
	// untimed counts the shows without a running time, by title.
	untimed map[string]int

	writes catalogstore.Writes
	report catalog.Report
	// past has the source of each new show that has begun already.
	past []string
	// afterMidnight has the new shows that count for the day before the date that they were given.
	afterMidnight []*show
	problems      catalog.Problems
}

func (s *Service) newDraft(tx *catalogstore.Tx) *draft {
	return &draft{
		tx: tx, now: s.now(), reach: s.reach,
		cities: map[string]catalog.City{}, records: map[string]catalogstore.ImportRecord{}, untimed: map[string]int{},
		reopened: map[catalog.ID]reopening{}, openingChecked: map[catalog.ID]bool{},
		writes: catalogstore.Writes{Imported: map[string]string{}},
	}
}

// compare fills in the writes and the report, or returns the problems.
func (d *draft) compare(ctx context.Context, in *input) error {
	d.adding, d.importing, d.changedTimes, d.onConflict = in.adding, in.importing, in.changedTimes, in.onConflict
	d.problems, d.report.Notes = slices.Clone(in.problems), slices.Clone(in.notes)
	d.report.ShowIDs = make([]catalog.ID, in.screenings)
	if err := d.compareMovies(ctx, in); err != nil {
		return err
	}
	for _, cinema := range in.cinemas {
		if err := d.compareCinema(ctx, cinema); err != nil {
			return err
		}
	}
	if err := d.compareCoupons(ctx, in.coupons); err != nil {
		return err
	}
	// Sales are stopped last, and so for as short a time as can be.
	if err := d.settle(ctx); err != nil {
		return err
	}
	for _, title := range slices.Sorted(maps.Keys(d.untimed)) {
		d.note("%q has no running time in %s, and is given %d minutes before the next may start", title, shows(d.untimed[title]), catalog.AssumedMinutes)
	}
	if len(d.past) > 0 && d.adding == nil {
		d.note("%s: the start is in the past for %s, of which this is the first; see that the year is right", d.past[0], shows(len(d.past)))
	}
	if len(d.afterMidnight) > 0 && d.importing {
		first := d.afterMidnight[0]
		d.note("%s: %s is in the night after %s, and is listed under that day (%s like this)", first.source(), first.Start.Format(walltime.Layout),
			first.site.cinema.BusinessDay(first.Start).Format("Monday 2 January"), shows(len(d.afterMidnight)))
	}
	return d.problems.Err()
}

func (d *draft) newID() catalog.ID { return d.tx.NewID(d.now) }

func (d *draft) changed(format string, args ...any) {
	d.report.Changes = append(d.report.Changes, fmt.Sprintf(format, args...))
}

func (d *draft) note(format string, args ...any) {
	d.report.Notes = append(d.report.Notes, fmt.Sprintf(format, args...))
}
