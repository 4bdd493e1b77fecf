package store

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// MovieRecord is a movie as it is stored.
type MovieRecord struct {
	catalog.Movie
	Opening catalog.Opening
}

const movieRecords = "SELECT id, title, opening FROM movies "

func scanMovieRecord(row sqldb.Row, movie *MovieRecord) error {
	var opening string
	err := row.Scan(&movie.ID, &movie.Title, &opening)
	return errors.Join(err, decodeOpening(opening, &movie.Opening))
}

// FindMovies lists by title the movies that have a text in it, whether or not they have shows.
func (s *Store) FindMovies(ctx context.Context, text string, w Window) ([]MovieRecord, error) {
	return sqldb.List(ctx, s.db, scanMovieRecord, movieRecords+"WHERE search LIKE $1"+likeEscape+" AND (search, id) > ($2, $3) ORDER BY search, id LIMIT $4",
		containing(names.SearchKey(text)), w.After.Key, w.After.ID, int64(w.Limit))
}

// MovieRecord reads a movie with its opening.
func (s *Store) MovieRecord(ctx context.Context, id catalog.ID) (MovieRecord, error) {
	return readMovieRecord(ctx, s.db, id)
}

// MovieRecord reads a movie with its opening.
func (t *CatalogTx) MovieRecord(ctx context.Context, id catalog.ID) (MovieRecord, error) {
	return readMovieRecord(ctx, t.tx, id)
}

func readMovieRecord(ctx context.Context, r sqldb.Reader, id catalog.ID) (MovieRecord, error) {
	found, err := sqldb.List(ctx, r, scanMovieRecord, movieRecords+"WHERE id = $1", int64(id))
	if err == nil && len(found) == 0 {
		err = fault.New(fault.NotFound, "there is no movie %s", id)
	}
	if err != nil {
		return MovieRecord{}, err
	}
	return found[0], nil
}

// Movies returns the movies that have these name keys, by key.
func (t *CatalogTx) Movies(ctx context.Context, keys []string) (map[string]*MovieRecord, error) {
	movies := map[string]*MovieRecord{}
	return movies, t.tx.Query(ctx, func(row sqldb.Row) error {
		var key, opening string
		movie := &MovieRecord{}
		err := row.Scan(&key, &movie.ID, &movie.Title, &opening)
		movies[key] = movie
		return errors.Join(err, decodeOpening(opening, &movie.Opening))
	}, "SELECT key, id, title, opening FROM movies WHERE key = ANY($1)", keys)
}

// AllMovies lists every movie.
func (t *CatalogTx) AllMovies(ctx context.Context) ([]MovieRecord, error) {
	return sqldb.List(ctx, t.tx, scanMovieRecord, movieRecords+"ORDER BY id")
}

// RunningTimes lists the minutes that a movie's shows take, where they are known.
func (t *CatalogTx) RunningTimes(ctx context.Context, movie catalog.ID) (minutes []int, err error) {
	err = t.tx.Query(ctx, func(row sqldb.Row) error {
		var encoded []byte
		var details catalog.Details
		if err := row.Scan(&encoded); err != nil {
			return err
		}
		err := json.Unmarshal(encoded, &details)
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
func (s *Store) LatestShown(ctx context.Context, cinema catalog.ID, shows, movies int) (found []LastShown, err error) {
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
	err = sqldb.Transact(ctx, s.db, sqldb.Report, func(tx sqldb.Tx) error {
		err := tx.Query(ctx, add, `SELECT (SELECT title FROM movies WHERE movies.id = movie_id), details
			FROM shows WHERE cinema_id = $1 ORDER BY starts_at DESC, id DESC LIMIT $2`, int64(cinema), int64(shows))
		if err != nil {
			return err
		}
		return tx.Query(ctx, add, "SELECT title, coalesce(("+ofLastShow("details")+"), '{}') FROM movies ORDER BY id DESC LIMIT $1", int64(movies))
	})
	return found, err
}

// ofLastShow selects a column of a movie's last show, in a query on movies. The range, where = would
// do, keeps PostgreSQL from going back through the shows of all movies by their start.
func ofLastShow(column string) string {
	return "SELECT " + column + " FROM shows WHERE movie_id BETWEEN movies.id AND movies.id ORDER BY movie_id DESC, starts_at DESC LIMIT 1"
}
