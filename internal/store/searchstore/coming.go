package searchstore

import (
	"context"
	"errors"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// MaybeComing lists the movies that are announced for a day or later, or that have an opening which may not have come.
func (q Queries) MaybeComing(ctx context.Context, city catalog.ID, day string, now time.Time) ([]catalog.Movie, error) {
	return sqldb.List(ctx, q.db, scanMovie, `SELECT id, title, details FROM movies WHERE id IN (
		SELECT id FROM movies WHERE coming_soon <> '' AND coming_soon >= $2
		UNION SELECT id FROM movies WHERE opening <> '' AND shown_until > $3
		UNION SELECT movie_id FROM shows WHERE opening <> '' AND city_id = $1 AND starts_at > $3) ORDER BY search, id`,
		int64(city), day, now.UnixMicro())
}

// Opening is when a movie's first public show in a city goes on sale, on its cinema's clock. Zero is from the first.
type Opening struct {
	SalesStart time.Time
	// FirstShow is the start of the earliest of those shows.
	FirstShow time.Time
}

// Openings has those of some movies that have a public show in a city whose sales have not ended.
func (q Queries) Openings(ctx context.Context, city catalog.ID, movies []catalog.ID, now time.Time) (map[catalog.ID]Opening, error) {
	openings := map[catalog.ID]Opening{}
	const sellsAfterStart = 24 * time.Hour // at most
	err := q.db.Query(ctx, func(row sqldb.Row) error {
		var movie catalog.ID
		var zone *time.Location
		var own, shared string
		var first int64
		if err := sqldb.Scan(row, &movie, &zone, &own, &shared, &first); err != nil {
			return err
		}
		var ofShow, ofMovie catalog.Opening
		err := errors.Join(showstore.DecodeOpening(own, &ofShow), showstore.DecodeOpening(shared, &ofMovie))
		found := Opening{ofShow.Or(ofMovie).SalesStart(zone), sqldb.Time(first, zone)}
		if other, seen := openings[movie]; seen {
			found = Opening{earlier(found.SalesStart, other.SalesStart), earlier(found.FirstShow, other.FirstShow)}
		}
		openings[movie] = found
		return err
	}, `SELECT movie_id, timezone, shows.opening, movies.opening, min(starts_at) FROM shows
		JOIN movies ON movies.id = movie_id JOIN cinemas ON cinemas.id = shows.cinema_id JOIN show_heads ON show_id = shows.id
		WHERE movie_id = ANY($2) AND shows.city_id + 0 = $1 AND `+isPublic+` AND cancelled_at = 0
			AND starts_at > $4 AND starts_at - sales_close > $3
		GROUP BY movie_id, timezone, shows.opening, movies.opening`, // + 0 keeps to the index by movie
		int64(city), sqldb.SortedIDs(movies), now.UnixMicro(), now.Add(-sellsAfterStart).UnixMicro())
	return openings, err
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

// WithShows keeps the seasons that have a public show in a city still to start.
func (q Queries) WithShows(ctx context.Context, city catalog.ID, seasons []catalog.Season, now time.Time) (on []catalog.Season, err error) {
	if len(seasons) == 0 {
		return nil, nil
	}
	hasShows := func(r sqldb.Reader, season catalog.Season) (bool, error) {
		var where sqldb.Where
		where.Add("city_id = ? AND starts_at > ? AND "+isPublic, int64(city), now.UnixMicro())
		whereKind(&where, ShowFilter{Query: catalog.Query{Tag: season.ShowTag()}})
		sql, args := where.SQL("SELECT id FROM shows", "AND (SELECT cancelled_at FROM show_heads WHERE show_id = shows.id) = 0 LIMIT 1")
		return sqldb.Exists(ctx, r, sql, args...)
	}
	found, err := sqldb.InTx(ctx, q.db, sqldb.Search, func(tx sqldb.Tx) ([]bool, error) { return sqldb.Gather(ctx, tx, seasons, hasShows) })
	for i, has := range found {
		if has {
			on = append(on, seasons[i])
		}
	}
	return on, err
}
