package programme

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

// draft is the difference between the input and the stored catalog, as one transaction sees it.
type draft struct {
	tx      *catalogstore.Tx
	now     time.Time
	allowed access.Cinemas
	// adding, importing, changedTimes and onConflict are as in the input.
	adding       *Adding
	importing    bool
	changedTimes catalog.ChangedTimes
	onConflict   catalog.OnConflict
	// scheduled is the stored and the new shows around those of the input, at its last cinema.
	scheduled []*show

	cities map[string]catalog.City
	movies map[string]*MovieRecord
	stored lookups
	// records are those of earlier imports that have been read, and sought has the keys that have been looked for.
	records map[string]catalogstore.ImportRecord
	sought  map[string]bool
	// priceLists are as they will be, and nil until they are needed. changedLists are the new and the changed among them.
	priceLists   catalogstore.PriceLists
	changedLists []catalog.PriceList
	// reopened has the movies that get another opening, and openingChecked those of their shows that the input has.
	reopened       map[catalog.ID]openingChange
	openingChecked map[catalog.ID]bool
	newTerms       []termsChange
	// touched are the stored shows that the input affects. What may change depends on their sales.
	touched []*show
	// rebased are the stored cinemas that get another currency or time zone.
	rebased []*site
	// dropped are the memberships that stored cinemas lose.
	dropped []droppedMembership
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

func newDraft(tx *catalogstore.Tx, now time.Time, allowed access.Cinemas) *draft {
	return &draft{
		tx: tx, now: now, allowed: allowed, stored: newLookups(tx), sought: map[string]bool{},
		cities: map[string]catalog.City{}, records: map[string]catalogstore.ImportRecord{}, untimed: map[string]int{},
		reopened: map[catalog.ID]openingChange{}, openingChecked: map[catalog.ID]bool{},
		writes: catalogstore.Writes{Imported: map[string]string{}},
	}
}

// compare fills in the writes and the report, or returns the problems.
func (d *draft) compare(ctx context.Context, in *input) error {
	d.adding, d.importing, d.changedTimes, d.onConflict = in.adding, in.importing, in.changedTimes, in.onConflict
	d.problems, d.report.Notes = slices.Clone(in.problems), slices.Clone(in.notes)
	d.report.Wordings = maps.Clone(in.wordings)
	d.report.ShowIDs = make([]catalog.ID, in.screenings)
	if err := d.compareMovies(ctx, in); err != nil {
		return err
	}
	if err := d.comparePriceLists(ctx, in.priceLists); err != nil {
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
	for _, season := range in.seasons {
		if err := d.compareSeason(ctx, season); err != nil {
			return err
		}
	}
	if err := d.compareTranslations(ctx, in.translations); err != nil {
		return err
	}
	for _, distributor := range in.distributors {
		if err := d.compareDistributor(ctx, distributor); err != nil {
			return err
		}
	}
	if err := d.checkTerms(ctx); err != nil {
		return err
	}
	if err := d.reviseForPriceLists(ctx); err != nil {
		return err
	}
	if err := d.noteUnusedTaxClasses(ctx, in.releases...); err != nil {
		return err
	}
	// Sales are locked last, and so for as short a time as possible.
	if err := d.checkAgainstSales(ctx); err != nil {
		return err
	}
	for _, title := range slices.Sorted(maps.Keys(d.untimed)) {
		d.note("%q has no running time in %s, and is given %d minutes before the next may start",
			title, countShows(d.untimed[title]), catalog.AssumedMinutes)
	}
	if len(d.past) > 0 && d.adding == nil {
		d.note("%s: the start is in the past for %s, of which this is the first; see that the year is right",
			d.past[0], countShows(len(d.past)))
	}
	if len(d.afterMidnight) > 0 && d.importing {
		first := d.afterMidnight[0]
		d.note("%s: %s is in the night after %s, and is listed under that day (%s like this)",
			first.source(), first.Start.Format(walltime.Layout),
			i18n.Time(first.site.cinema.BusinessDay(first.Start), "Monday 2 January"), countShows(len(d.afterMidnight)))
	}
	return d.problems.Err()
}

func (d *draft) newID() catalog.ID { return d.tx.NewID(d.now) }

func (d *draft) changed(message string, args ...any) {
	d.report.Changes = append(d.report.Changes, d.report.Wordings.Keep(i18n.Message(message, args...)))
}

func (d *draft) note(message string, args ...any) {
	d.report.Notes = append(d.report.Notes, d.report.Wordings.Keep(i18n.Message(message, args...)))
}

// amend is [Service.Apply] for a change to one thing that is known by its id. The change is worked out from
// what is stored while the catalog is locked, so it never undoes another. It may be run more than once.
func (s *Service) amend(ctx context.Context, change func(*draft) error) (catalog.Report, error) {
	var d *draft
	err := s.edit(ctx, sqldb.Write, func(tx *catalogstore.Tx) error {
		d = newDraft(tx, s.now(), s.allowed)
		return change(d)
	})
	if err != nil {
		return catalog.Report{}, err
	}
	return d.report, nil
}

// write checks the changes against the sales, and stores them.
func (d *draft) write(ctx context.Context) error {
	if err := d.checkTerms(ctx); err != nil {
		return err
	}
	if err := d.checkAgainstSales(ctx); err != nil {
		return err
	}
	if len(d.problems) > 0 || d.writes.Empty() {
		return d.problems.Err()
	}
	return d.tx.Write(ctx, &d.writes)
}

// fieldProblem is a problem with one field.
func fieldProblem(field, message string, args ...any) catalog.Problems {
	return catalog.Problems{catalog.NewProblem("", field, message, args...)}
}

// errStale refuses changes that would no longer do what their preview said.
var errStale = fault.New(fault.Invalid, "the programme has changed since the preview, so nothing was stored; look at the new one")

// AsPreviewed returns a service that refuses changes unless they do what the dry run with this [Digest] said.
func (s *Service) AsPreviewed(digest string) *Service {
	bound := *s
	bound.previewed = digest
	return &bound
}

// Digest stands for what a report says is added and changed.
func Digest(r catalog.Report) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%v %q",
		[]catalog.Tally{r.Cinemas, r.Screens, r.Movies, r.Shows, r.Coupons, r.PriceLists, r.Distributors, r.Seasons, r.Translations}, r.Changes)))
}

// preview makes the report that of a dry run, which has no ids to give, and names what is new instead.
func (d *draft) preview() {
	const mostListed = 500
	d.report.DryRun, d.report.ShowIDs = true, nil
	for _, movie := range d.writes.Movies[:d.report.Movies.Added] { // the new ones come first
		d.report.NewMovies = append(d.report.NewMovies, movie.Title)
	}
	for _, s := range d.writes.NewShows[:min(len(d.writes.NewShows), mostListed)] {
		d.report.NewShows = append(d.report.NewShows,
			catalog.NewShow{Cinema: s.Screen.Cinema.Name, Screen: s.Screen.Name, Movie: s.Movie.Title, StartsAt: s.Start, Minutes: s.Minutes})
	}
}
