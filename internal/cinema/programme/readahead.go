package programme

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// readsAtOnce is for how many movies or cinemas the shows are in memory together.
const readsAtOnce = 100

// lookup is a query by key whose answers can be read ahead for many keys at once.
type lookup[K comparable, V any] struct {
	query func(context.Context, K) (V, error)
	ahead map[K]V
}

func (l *lookup[K, V]) get(ctx context.Context, key K) (V, error) {
	if value, found := l.ahead[key]; found {
		return value, nil
	}
	return l.query(ctx, key)
}

// readAhead returns a step of a pipeline.
func (l *lookup[K, V]) readAhead(ctx context.Context, tx *catalogstore.Tx, keys []K) func() error {
	l.ahead = map[K]V{}
	return func() error {
		return sqldb.ForEach(ctx, tx, keys, func(key K) (err error) {
			l.ahead[key], err = l.query(ctx, key)
			return err
		})
	}
}

// lookups are what a draft asks about each movie, coupon, season and distributor.
type lookups struct {
	showsOf     lookup[catalog.ID, []catalog.ID]
	distributor lookup[string, catalog.Distributor]
	// movie and renamed go by the key of a title. They give nil if no movie has it now, or had it before.
	movie, renamed lookup[string, *MovieRecord]
	// season goes by a slug, and gives the zero one if there is none.
	season      lookup[string, catalog.Season]
	seasonCount lookup[struct{}, int]
	cinemaNamed lookup[string, bool]
}

func newLookups(tx *catalogstore.Tx) (l lookups) {
	l.showsOf.query, l.distributor.query = tx.Movies.ShowIDs, tx.Distributor
	l.movie.query = func(ctx context.Context, key string) (*MovieRecord, error) {
		found, err := tx.Movies.ByKey(ctx, []string{key})
		return found[key], err
	}
	l.renamed.query = func(ctx context.Context, key string) (*MovieRecord, error) {
		former, err := tx.Movies.FormerTitles(ctx, []string{key})
		if former[key] == 0 {
			return nil, err
		}
		movie, err := tx.MovieRecord(ctx, former[key])
		return &movie, err
	}
	l.season.query = func(ctx context.Context, slug string) (catalog.Season, error) {
		season, _, err := tx.Season(ctx, slug)
		return season, err
	}
	l.seasonCount.query = func(ctx context.Context, _ struct{}) (int, error) { return tx.CountSeasons(ctx) }
	l.cinemaNamed.query = func(ctx context.Context, name string) (bool, error) { return tx.Cinemas.NameInUse(ctx, 0, name) }
	return l
}

// readAhead reads in a few round trips what comparing an input would ask for row by row. The movies must have been found.
// What it reads is not refreshed, so the draft must write nothing before it is done.
func (d *draft) readAhead(ctx context.Context, in *input) error {
	var movies []catalog.ID
	var records, titles, cinemas, seasons, distributors []string
	for _, release := range in.releases {
		movie := d.movies[in.key(release.Title)]
		movies, records = append(movies, movie.ID), append(records, releaseRecords(movie, release)...)
		terms := tidyTerms(release.Terms)
		for _, film := range terms.Films {
			titles = append(titles, names.Key(film.Title))
		}
		for _, rental := range terms.Rental {
			cinemas = append(cinemas, rental.Cinema)
		}
	}
	for _, coupon := range in.coupons {
		for _, title := range coupon.Movies {
			titles = append(titles, names.Key(title))
		}
	}
	for _, list := range in.priceLists {
		records = append(records, priceListRecord(list))
	}
	for _, season := range in.seasons {
		seasons, records = append(seasons, season.Slug()), append(records, seasonRecord(season))
	}
	for _, distributor := range in.distributors {
		distributors, records = append(distributors, distributor.Name), append(records, distributorRecord(distributor))
	}
	slices.Sort(titles)
	slices.Sort(cinemas)
	titles, cinemas = slices.Compact(titles), slices.Compact(cinemas)
	return d.tx.Pipeline(ctx,
		func() error { return d.loadRecords(ctx, records...) },
		d.stored.showsOf.readAhead(ctx, d.tx, movies),
		d.stored.movie.readAhead(ctx, d.tx, titles),
		d.stored.renamed.readAhead(ctx, d.tx, titles),
		d.stored.cinemaNamed.readAhead(ctx, d.tx, cinemas),
		d.stored.season.readAhead(ctx, d.tx, seasons),
		d.stored.seasonCount.readAhead(ctx, d.tx, make([]struct{}, min(1, len(seasons)))),
		d.stored.distributor.readAhead(ctx, d.tx, distributors))
}
