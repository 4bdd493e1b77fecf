package catalogstore

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/imagestore"
	"github.com/usher-cinema/usher/internal/store/searchstore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// MovieRecord is a movie as it is stored.
type MovieRecord struct {
	catalog.Movie
	Opening catalog.Opening
	Terms   catalog.Terms
}

// Release is the release that describes the movie exactly.
func (m MovieRecord) Release() catalog.Release {
	return catalog.Release{Title: m.Title, Opening: m.Opening, MovieDetails: m.MovieDetails, Terms: m.Terms.Clone()}
}

const movieRecords = "SELECT id, title, details, opening, rental, films FROM movies "

func scanMovieRecord(row sqldb.Row, movie *MovieRecord) error {
	var opening string
	err := sqldb.Scan(row, &movie.ID, &movie.Title, sqldb.FromJSON{Into: &movie.MovieDetails}, &opening,
		sqldb.FromJSON{Into: &movie.Terms.Rental}, sqldb.FromJSON{Into: &movie.Terms.Films})
	return errors.Join(err, showstore.DecodeOpening(opening, &movie.Opening))
}

// FindMovies lists by title the movies that have a text in it, whether or not they have shows.
func (q Queries) FindMovies(ctx context.Context, text string, w store.Window) ([]MovieRecord, error) {
	return sqldb.List(ctx, q.db, scanMovieRecord,
		movieRecords+"WHERE "+searchstore.TitleLike("$1")+" AND (search, id) > ($2, $3) ORDER BY search, id LIMIT $4",
		sqldb.Containing(names.SearchKey(text)), w.After.Key, w.After.ID, int64(w.Limit))
}

// MovieRecord reads a movie with its opening.
func (r reads) MovieRecord(ctx context.Context, id catalog.ID) (MovieRecord, error) {
	found, err := sqldb.List(ctx, r.from, scanMovieRecord, movieRecords+"WHERE id = $1", int64(id))
	if err != nil || len(found) == 0 {
		return MovieRecord{}, cmp.Or[error](err, fault.New(fault.NotFound, "there is no movie %s", id))
	}
	return found[0], nil
}

// ByKey returns the movies that have these name keys, by key.
func (t MovieTx) ByKey(ctx context.Context, keys []string) (map[string]*MovieRecord, error) {
	return ReadMoviesByKey(ctx, t.tx, keys)
}

// ReadMoviesByKey is [MovieTx.ByKey] in any transaction.
func ReadMoviesByKey(ctx context.Context, r sqldb.Reader, keys []string) (map[string]*MovieRecord, error) {
	found, err := sqldb.List(ctx, r, scanMovieRecord, movieRecords+"WHERE key = ANY($1)", keys)
	movies := make(map[string]*MovieRecord, len(found))
	for i := range found {
		movies[names.Key(found[i].Title)] = &found[i]
	}
	return movies, err
}

// ReadMovies returns those of these movies that exist.
func ReadMovies(ctx context.Context, r sqldb.Reader, ids []catalog.ID) ([]MovieRecord, error) {
	return sqldb.List(ctx, r, scanMovieRecord, movieRecords+"WHERE id = ANY($1)", sqldb.SortedIDs(ids))
}

// All lists every movie.
func (t MovieTx) All(ctx context.Context) ([]MovieRecord, error) {
	return sqldb.List(ctx, t.tx, scanMovieRecord, movieRecords+"ORDER BY id")
}

// RunningTimes lists the minutes that a movie's shows take, where they are known.
func (t MovieTx) RunningTimes(ctx context.Context, movie catalog.ID) (minutes []int, err error) {
	err = t.tx.Query(ctx, func(row sqldb.Row) error {
		var details catalog.Details
		err := sqldb.Scan(row, sqldb.FromJSON{Into: &details})
		if details.Minutes > 0 {
			minutes = append(minutes, details.Minutes)
		}
		return err
	}, "SELECT DISTINCT details FROM shows WHERE movie_id = $1", int64(movie))
	return minutes, err
}

// LastShown is a movie with the details of its last show.
type LastShown struct {
	Title string
	catalog.Details
}

// LatestShown lists the movies of a cinema's latest shows, and then the other movies that were added last.
func (q Queries) LatestShown(ctx context.Context, cinema catalog.ID, shows, movies int) (found []LastShown, err error) {
	listed := map[string]bool{}
	add := func(row sqldb.Row) error {
		var title string
		var details []byte
		if err := row.Scan(&title, &details); err != nil || listed[title] {
			return err
		}
		listed[title], found = true, append(found, LastShown{Title: title})
		return json.Unmarshal(details, &found[len(found)-1].Details)
	}
	err = sqldb.Transact(ctx, q.db, sqldb.Report, func(tx sqldb.Tx) error {
		err := tx.Query(ctx, add, `SELECT (SELECT title FROM movies WHERE movies.id = movie_id), details
			FROM shows WHERE cinema_id = $1 ORDER BY starts_at DESC, id DESC LIMIT $2`, int64(cinema), int64(shows))
		if err != nil {
			return err
		}
		return tx.Query(ctx, add,
			"SELECT title, coalesce(("+lastShowColumn("shows.details")+"), '{}') FROM movies ORDER BY id DESC LIMIT $1", int64(movies))
	})
	return found, err
}

// lastShowColumn selects a column of a movie's last show, in a query on movies. The range, where = would
// do, keeps PostgreSQL from going back through the shows of all movies by their start.
func lastShowColumn(column string) string {
	return "SELECT " + column + ` FROM shows
		WHERE movie_id BETWEEN movies.id AND movies.id ORDER BY movie_id DESC, starts_at DESC LIMIT 1`
}

// Merge gives a movie's shows, former titles and alerts to another, and the pictures that it lacks. The shows must have been locked.
func (t MovieTx) Merge(ctx context.Context, movie, into catalog.ID) error {
	for _, table := range []string{"shows", "imported_shows", "former_titles"} {
		if _, err := t.tx.Exec(ctx, "UPDATE "+table+" SET movie_id = $2 WHERE movie_id = $1", int64(movie), int64(into)); err != nil {
			return err
		}
	}
	_, err := t.tx.Exec(ctx,
		"UPDATE movies SET shown_until = coalesce(("+lastShowColumn("starts_at")+"), 0) WHERE id = $1", int64(into))
	if err != nil {
		return err
	}
	_, err = t.tx.Exec(ctx, `UPDATE sale_alerts SET movie_id = $2 WHERE movie_id = $1 AND NOT EXISTS (SELECT 1 FROM sale_alerts AS other
		WHERE other.email = sale_alerts.email AND other.movie_id = $2 AND other.city_id = sale_alerts.city_id)`, int64(movie), int64(into))
	if err != nil {
		return err
	}
	return imagestore.MovePictures(ctx, t.tx, movie, into)
}

// Delete removes a movie that has no shows, with its pictures and its alerts.
func (t MovieTx) Delete(ctx context.Context, movie catalog.ID) error {
	if err := imagestore.DeletePictures(ctx, t.tx, movie); err != nil {
		return err
	}
	for _, table := range []string{"sale_alerts", "imported_shows"} {
		if _, err := t.tx.Exec(ctx, "DELETE FROM "+table+" WHERE movie_id = $1", int64(movie)); err != nil {
			return err
		}
	}
	return sqldb.RunIn(ctx, t.tx, "DELETE FROM movies WHERE id = $1", int64(movie))
}

// Openings returns those of these movies, by id.
func (t MovieTx) Openings(ctx context.Context, movies []catalog.ID) (map[catalog.ID]catalog.Opening, error) {
	openings := map[catalog.ID]catalog.Opening{}
	if len(movies) == 0 {
		return openings, nil
	}
	found, err := sqldb.List(ctx, t.tx, scanMovieRecord, movieRecords+"WHERE id = ANY($1) AND opening <> ''", sqldb.SortedIDs(movies))
	for _, movie := range found {
		openings[movie.ID] = movie.Opening
	}
	return openings, err
}

// ComingShow is a show of any cinema, with what its time on sale depends on.
type ComingShow struct {
	ID                    catalog.ID
	Movie, Cinema, Screen string
	Start                 time.Time // in the cinema's zone
	SalesClose            time.Duration
	// Opening is the show's own.
	Opening catalog.Opening
}

// ComingShows lists, by their start, a movie's shows that are not cancelled and start after an instant.
func (t MovieTx) ComingShows(ctx context.Context, movie catalog.ID, after time.Time) ([]ComingShow, error) {
	return sqldb.List(ctx, t.tx, func(row sqldb.Row, show *ComingShow) error {
		var start, salesClose int64
		var zone *time.Location
		var opening string
		if err := sqldb.Scan(row, &show.ID, &show.Movie, &show.Cinema, &show.Screen, &start, &zone, &salesClose, &opening); err != nil {
			return err
		}
		show.Start, show.SalesClose = sqldb.Time(start, zone), time.Duration(salesClose)*time.Microsecond
		return showstore.DecodeOpening(opening, &show.Opening)
	}, `SELECT shows.id, title, cinemas.name, screens.name, starts_at, timezone, sales_close, shows.opening FROM shows
		JOIN movies ON movies.id = movie_id JOIN cinemas ON cinemas.id = shows.cinema_id JOIN screens ON screens.id = screen_id
		JOIN show_heads ON show_id = shows.id
		WHERE movie_id = $1 AND starts_at > $2 AND cancelled_at = 0 ORDER BY starts_at, shows.id`, int64(movie), after.UnixMicro())
}
