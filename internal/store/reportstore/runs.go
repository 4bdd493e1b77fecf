package reportstore

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Movies reads some movies with their terms.
func (t Tx) Movies(ctx context.Context, ids []catalog.ID) ([]catalogstore.MovieRecord, error) {
	return catalogstore.ReadMovies(ctx, t.tx, ids)
}

// MoviesByKey reads the movies whose titles have these keys.
func (t Tx) MoviesByKey(ctx context.Context, keys []string) (map[string]*catalogstore.MovieRecord, error) {
	return catalogstore.ReadMoviesByKey(ctx, t.tx, keys)
}

// Bills reads every movie that is made of others.
func (t Tx) Bills(ctx context.Context) ([]catalogstore.MovieRecord, error) {
	return catalogstore.ReadBills(ctx, t.tx)
}

// MoviesShown lists those of a cinema's shows that start from one instant until another.
func (t Tx) MoviesShown(ctx context.Context, cinema catalog.ID, from, until time.Time) ([]catalog.ID, error) {
	return sqldb.Values[catalog.ID](ctx, t.tx, "SELECT DISTINCT movie_id FROM shows WHERE cinema_id = $1 AND starts_at >= $2 AND starts_at < $3",
		int64(cinema), from.UnixMicro(), until.UnixMicro())
}

const cancelledAt = "(SELECT cancelled_at FROM show_heads WHERE show_heads.show_id = shows.id)"

// Screenings is [Tx.Shows] without the cancelled ones, in no order, and with only the id, movie's id, screen and start of each.
func (t Tx) Screenings(ctx context.Context, cinema *catalog.Cinema, from, until time.Time) ([]ReportedShow, error) {
	screens, err := sqldb.Map[int64, string](ctx, t.tx, "SELECT id, name FROM screens WHERE cinema_id = $1", int64(cinema.ID))
	if err != nil {
		return nil, err
	}
	return sqldb.List(ctx, t.tx, func(row sqldb.Row, s *ReportedShow) error {
		var screen, start int64
		err := row.Scan((*int64)(&s.ID), (*int64)(&s.Movie.ID), &screen, &start)
		s.Screen, s.Start = screens[screen], sqldb.Time(start, cinema.Zone)
		return err
	}, "SELECT id, movie_id, screen_id, starts_at FROM shows WHERE cinema_id = $1 AND starts_at >= $2 AND starts_at < $3 AND "+cancelledAt+" = 0",
		int64(cinema.ID), from.UnixMicro(), until.UnixMicro())
}

// FirstShows says when some cinemas first showed a movie, in UTC. It is zero for one that never did.
func (t Tx) FirstShows(ctx context.Context, movie catalog.ID, cinemas []catalog.ID) (map[catalog.ID]time.Time, error) {
	// The range and the CASE keep to the index of the movie's shows, and stop at the first that fits.
	// With plain conditions PostgreSQL expects almost none to, and sorts them all.
	return sqldb.Map[catalog.ID, time.Time](ctx, t.tx, `SELECT id, coalesce((SELECT starts_at FROM shows
			WHERE movie_id BETWEEN $1 AND $1 AND CASE WHEN cinema_id = cinemas.id THEN `+cancelledAt+` ELSE 1 END < 1
			ORDER BY movie_id, starts_at LIMIT 1), 0)
		FROM cinemas WHERE id = ANY($2)`, int64(movie), sqldb.SortedIDs(cinemas))
}

// Earning is what one ticket type brought at one show, reported values included.
type Earning struct {
	Cinema, Movie catalog.ID
	Start         time.Time
	Gross, Tax    int64
}

// Earnings lists, in no order, those of a movie's shows that start from one instant until another. A show that sold nothing has one too.
func (t Tx) Earnings(ctx context.Context, movie catalog.ID, cinemas []catalog.ID, from, until time.Time) ([]Earning, error) {
	return sqldb.List(ctx, t.tx, func(row sqldb.Row, e *Earning) error {
		var start int64
		err := row.Scan((*int64)(&e.Cinema), &start, &e.Gross, &e.Tax)
		e.Movie, e.Start = movie, sqldb.Time(start, time.UTC)
		return err
	}, `SELECT cinema_id, starts_at, coalesce(gross + reported_value, 0), coalesce(tax + reported_tax, 0)
		FROM shows LEFT JOIN ticket_sales ON ticket_sales.show_id = shows.id
		WHERE movie_id = $1 AND starts_at >= $2 AND starts_at < $3 AND cinema_id + 0 = ANY($4) AND `+cancelledAt+" = 0",
		int64(movie), from.UnixMicro(), until.UnixMicro(), sqldb.SortedIDs(cinemas))
}
