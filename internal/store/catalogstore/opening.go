package catalogstore

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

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
		var timezone, opening string
		if err := row.Scan(&show.ID, &show.Movie, &show.Cinema, &show.Screen, &start, &timezone, &salesClose, &opening); err != nil {
			return err
		}
		local, err := sqldb.Zone(timezone)
		if err != nil {
			return err
		}
		show.Start, show.SalesClose = sqldb.Time(start, local), time.Duration(salesClose)*time.Microsecond
		return showstore.DecodeOpening(opening, &show.Opening)
	}, `SELECT shows.id, title, cinemas.name, screens.name, starts_at, timezone, sales_close, shows.opening FROM shows
		JOIN movies ON movies.id = movie_id JOIN cinemas ON cinemas.id = shows.cinema_id JOIN screens ON screens.id = screen_id
		JOIN show_heads ON show_id = shows.id
		WHERE movie_id = $1 AND starts_at > $2 AND cancelled_at = 0 ORDER BY starts_at, shows.id`, int64(movie), after.UnixMicro())
}
