package catalogstore

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/searchstore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Writes is what one edit adds to the catalog or replaces in it.
type Writes struct {
	Cities  []catalog.City
	Cinemas []*CinemaRecord
	Plans   []*PlanRecord
	Screens []*ScreenRecord
	Movies  []*MovieRecord
	Coupons []catalog.Coupon
	// Codes are the new ones of each batch among the Coupons.
	Codes map[string][]catalog.BatchCode
	// PriceLists has all the lists of each currency in which one has changed.
	PriceLists   PriceLists
	Distributors []catalog.Distributor
	Seasons      []catalog.Season
	Translations []catalog.Translation

	// Replaced has those of the Screens that get another plan.
	Replaced []Replacement

	NewShows, ChangedShows []*ShowRecord
	// Revised names the stored shows whose sales must take notice. They must have been locked.
	Revised []catalog.ID
	// Replanned are those among ChangedShows that have another plan. They have no seat taken, unless it is out of use.
	Replanned []*ShowRecord
	// Enlarged are those among ChangedShows whose unreserved room has grown. They keep their bookings and blocks.
	Enlarged []Enlargement

	// Imported has the Given of each new [ImportRecord], and ImportedShows the shows as the import gives them.
	Imported      map[string]string
	ImportedShows []*ShowRecord
}

// Replacement is a screen, and the plan that it had.
type Replacement struct {
	Screen *ScreenRecord
	Former *PlanRecord
}

// Enlargement is how many more ordinary places a show has.
type Enlargement struct {
	Show catalog.ID
	By   int
}

// Empty reports whether there is nothing to write.
func (w *Writes) Empty() bool {
	// The rest is only ever written along with one of these.
	return len(w.Cinemas)+len(w.Screens)+len(w.Movies)+len(w.Coupons)+len(w.NewShows)+len(w.ChangedShows)+
		len(w.PriceLists)+len(w.Distributors)+len(w.Seasons)+len(w.Translations)+len(w.Imported)+len(w.ImportedShows) == 0
}

var (
	insertCities  = sqldb.Insert("cities", "id name key search")
	upsertCinemas = sqldb.Upsert("cinemas", "id",
		"city_id name key search timezone currency locale policies sales_close day_start", "")
	insertPlans    = sqldb.Insert("plans", "id cinema_id summary source seats")
	upsertScreens  = sqldb.Upsert("screens", "id", "cinema_id name key plan_id", "")
	upsertMovies   = sqldb.Upsert("movies", "id", "title key search details opening rental films minimum_age coming_soon shown_until", "", "shown_until")
	insertShows    = sqldb.Insert("shows", "id "+showRecordColumns)
	upsertShows    = keepingPreviousStart(sqldb.Upsert("shows", "id", showRecordColumns, ""))
	insertNewHeads = sqldb.Insert("show_heads", "show_id version revised clock cancelled_at next_deadline taken together")
	extendKinds    = &sqldb.Bulk{Table: "show_kinds", Columns: []string{"labels", "widest", "shown_until"}, OnConflict: `
		ON CONFLICT (labels, widest) DO UPDATE SET shown_until =
			CASE WHEN excluded.shown_until > show_kinds.shown_until THEN excluded.shown_until ELSE show_kinds.shown_until END`}
	// A cinema has a head too, for the orders that have no show.
	reviseCinemas = &sqldb.Bulk{Table: "show_heads", Columns: insertNewHeads.Columns, OnConflict: `
		ON CONFLICT (show_id) DO UPDATE SET version = show_heads.version + 1, revised = show_heads.version + 1`}
)

func keepingPreviousStart(upsert *sqldb.Bulk) *sqldb.Bulk {
	upsert.OnConflict += ", previous_start = CASE shows.starts_at WHEN excluded.starts_at THEN shows.previous_start ELSE shows.starts_at END"
	return upsert
}

// showsPerBatch bounds the memory of a large import, since a row on its way takes several times a record's.
const showsPerBatch = 4096

const showRecordColumns = "city_id cinema_id screen_id plan_id movie_id reference starts_at capacity widest labels details opening"

// Write stores an edit.
func (t *Tx) Write(ctx context.Context, w *Writes) error {
	rows := append(w.venueRows(), couponRows(w.Coupons), codeRows(w.Codes), w.PriceLists.rows(), importRows(w.Imported))
	if err := t.tx.Apply(ctx, rows...); err != nil {
		return err
	}
	if err := t.writeTranslations(ctx, w.Translations); err != nil {
		return err
	}
	if err := t.writeShows(ctx, insertShows, w.NewShows); err != nil {
		return err
	}
	if err := t.writeShows(ctx, upsertShows, w.ChangedShows); err != nil {
		return err
	}
	if err := t.writeImportedShows(ctx, w.ImportedShows); err != nil {
		return err
	}
	err := sqldb.ForEach(ctx, t.tx, w.Replaced, func(r Replacement) error { return t.renumberOutOfUse(ctx, r.Screen, r.Former) })
	if err != nil {
		return err
	}
	if err := t.writeHeads(ctx, w); err != nil {
		return err
	}
	err = sqldb.ForEach(ctx, t.tx, w.Enlarged, func(e Enlargement) error {
		return sqldb.RunIn(ctx, t.tx, "UPDATE show_heads SET together = together + $1 WHERE show_id = $2", int64(e.By), int64(e.Show))
	})
	if err != nil {
		return err
	}
	if err := showstore.ReviseShows(ctx, t.tx, w.Revised...); err != nil {
		return err
	}
	return sqldb.RunIn(ctx, t.tx, "UPDATE installation SET last_id = $1 WHERE id = 1", int64(t.lastID))
}

func (w *Writes) venueRows() []*sqldb.Rows {
	cities, cinemas, plans := insertCities.Rows(), upsertCinemas.Rows(), insertPlans.Rows()
	screens, movies, heads := upsertScreens.Rows(), upsertMovies.Rows(), reviseCinemas.Rows()
	for _, city := range w.Cities {
		cities.Add(int64(city.ID), city.Name, names.Key(city.Name), names.SearchKey(city.Name))
	}
	for _, c := range w.Cinemas {
		cinemas.Add(int64(c.ID), int64(c.CityID), c.Name, names.Key(c.Name), names.SearchKey(c.Name),
			c.Zone.String(), c.Currency, c.Locale, sqldb.JSON(c.Policies), c.SalesClose.Microseconds(), c.DayClock().Microseconds())
		const first, none = int64(1), int64(0)
		heads.Add(int64(c.ID), first, first, none, none, none, none, none)
	}
	for _, plan := range w.Plans {
		plans.Add(int64(plan.ID), int64(plan.CinemaID), sqldb.JSON(plan.PlanSummary), plan.source, plan.seats)
	}
	for _, screen := range w.Screens {
		screens.Add(int64(screen.ID), int64(screen.Cinema.ID), screen.Name, names.Key(screen.Name), int64(screen.Plan.ID))
	}
	for _, movie := range w.Movies {
		movies.Add(int64(movie.ID), movie.Title, names.Key(movie.Title),
			names.SearchKey(movie.Title), sqldb.JSON(movie.MovieDetails), showstore.EncodeOpening(movie.Opening),
			sqldb.JSON(movie.Terms.Rental), sqldb.JSON(movie.Terms.Films), int64(movie.MinimumAge), movie.ComingSoon, int64(0))
	}
	return []*sqldb.Rows{cities, cinemas, plans, screens, movies, heads, distributorRows(w.Distributors), seasonRows(w.Seasons)}
}

func (t *Tx) writeShows(ctx context.Context, statement *sqldb.Bulk, shows []*ShowRecord) error {
	if len(shows) == 0 {
		return nil
	}
	for some := range slices.Chunk(shows, showsPerBatch) {
		if err := t.tx.Apply(ctx, showRows(statement, some)...); err != nil {
			return err
		}
	}
	movies := make([]catalog.ID, len(shows))
	for i, show := range shows {
		movies[i] = show.Movie.ID
	}
	return sqldb.RunIn(ctx, t.tx, "UPDATE movies SET shown_until = ("+lastShowColumn("starts_at")+") WHERE id = ANY($1)",
		slices.Compact(sqldb.SortedIDs(movies)))
}

// showRows are those of some shows, and of their kinds.
func showRows(statement *sqldb.Bulk, shows []*ShowRecord) []*sqldb.Rows {
	type kind struct {
		labels string
		widest int64
	}
	rows, kinds, lastStarts := statement.WithCapacity(len(shows)), extendKinds.Rows(), map[kind]int64{}
	labels := map[string]string{} // by details, which most shows share with others
	for _, show := range shows {
		cinema, details := show.Screen.Cinema, sqldb.JSON(show.Details)
		if labels[details] == "" {
			labels[details] = searchstore.LabelsOf(show.Details)
		}
		k := kind{labels[details], int64(show.widest())}
		lastStarts[k] = max(lastStarts[k], sqldb.Micros(show.Start))
		rows.Add(int64(show.ID), int64(cinema.CityID), int64(cinema.ID), int64(show.Screen.ID), int64(show.Plan.ID),
			int64(show.Movie.ID), show.Reference, sqldb.Micros(show.Start),
			int64(show.Plan.Capacity), k.widest, k.labels, details, showstore.EncodeOpening(show.Opening))
	}
	for k, last := range lastStarts {
		kinds.Add(k.labels, k.widest, last)
	}
	return []*sqldb.Rows{rows, kinds}
}
