// Package searchstore finds shows, movies, cinemas and cities.
package searchstore

import (
	"cmp"
	"context"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Queries are the package's queries on one store.
type Queries struct{ db sqldb.DB }

// New returns the queries of a store.
func New(st *store.Store) Queries { return Queries{st.Fenced()} }

// TitleLike is the condition that any of a movie's titles matches a pattern. It has the placeholder twice.
func TitleLike(pattern string) string {
	like := "search LIKE " + pattern + sqldb.LikeEscape
	return "(movies." + like + " OR movies.key IN (SELECT title_key FROM translations WHERE translations." + like + "))"
}

// SearchShows lists shows by their start.
func (q Queries) SearchShows(ctx context.Context, f ShowFilter, w store.Window) ([]catalog.Listing, error) {
	where, earliest, err := q.whereShows(ctx, f)
	if err != nil {
		return nil, err
	}
	where.Add("starts_at >= ?", max(earliest, w.After.Start))
	if w.After.Start != 0 {
		where.Add("(starts_at <> ? OR shows.id > ?)", w.After.Start, w.After.ID)
	}
	if title := names.SearchKey(f.Movie); title != "" {
		movies, err := sqldb.Values[int64](ctx, q.db,
			"SELECT id FROM movies WHERE shown_until >= $2 AND "+TitleLike("$1"), sqldb.Containing(title), earliest)
		if err != nil {
			return nil, err
		}
		where.In("movie_id", movies)
	}
	// The page is chosen first, so that names are looked up for its shows alone.
	sql, args := where.SQL(listingQuery+" WHERE shows.id IN (SELECT id FROM shows",
		"ORDER BY starts_at, id LIMIT ?) ORDER BY shows.starts_at, shows.id", int64(w.Limit))
	return sqldb.Find(ctx, q.db, scanListing, sql, args)
}

// SearchMovies lists the movies that have a show that matches, by the [names.SearchKey] of their titles.
func (q Queries) SearchMovies(ctx context.Context, f ShowFilter, w store.Window) ([]catalog.Movie, error) {
	where, earliest, err := q.whereShows(ctx, f)
	if err != nil {
		return nil, err
	}
	where.Add("movie_id = movies.id AND starts_at >= ?", earliest)
	title := sqldb.Containing(names.SearchKey(f.Movie))
	// Unlike EXISTS, this cannot become a join that reads every show. Each movie stops at its first.
	sql, args := where.SQL("SELECT id, title, details FROM movies WHERE (SELECT 1 FROM shows",
		"ORDER BY starts_at LIMIT 1) = 1 AND shown_until >= ? AND "+TitleLike("?")+` AND (search, id) > (?, ?)
			ORDER BY search, id LIMIT ?`,
		earliest, title, title, w.After.Key, w.After.ID, int64(w.Limit))
	return sqldb.Find(ctx, q.db, scanMovie, sql, args)
}

func scanMovie(row sqldb.Row, m *catalog.Movie) error {
	return sqldb.Scan(row, &m.ID, &m.Title, sqldb.FromJSON{Into: &m.MovieDetails})
}

const listingQuery = `
	SELECT shows.id, movies.title, movies.id, cinemas.name, cinemas.id, screens.name, cities.name, cinemas.currency,
		cinemas.timezone, cinemas.sales_close, shows.starts_at, shows.details, shows.link_number, shows.capacity,
		show_heads.taken, show_heads.together, show_heads.cancelled_at,
		(SELECT count(*) FROM plans WHERE plans.id = shows.plan_id AND summary LIKE '%"unreserved":true%'),
		movies.minimum_age, shows.reference, shows.previous_start, ` + showstore.OpeningColumns + `
	FROM shows
	JOIN show_heads ON show_heads.show_id = shows.id
	JOIN movies ON movies.id = shows.movie_id
	JOIN cinemas ON cinemas.id = shows.cinema_id
	JOIN screens ON screens.id = shows.screen_id
	JOIN cities ON cities.id = shows.city_id`

func scanListing(row sqldb.Row, l *catalog.Listing) error {
	var local *time.Location
	var salesClose, start, previousStart int64
	var taken int
	var seatless bool
	var opening showstore.OpeningRow
	own := []any{&l.ID, &l.Movie, &l.MovieID, &l.Cinema, &l.CinemaID, &l.Screen, &l.City, &l.Currency,
		&local, &salesClose, &start, sqldb.FromJSON{Into: &l.Details}, &l.LinkNumber,
		&l.Seats, &taken, &l.SeatsTogether, &l.Cancelled, &seatless, &l.MinimumAge, &l.Reference, &previousStart}
	err := sqldb.Scan(row, append(own, opening.Fields()...)...)
	if err != nil {
		return err
	}
	l.StartsAt, l.SalesEndAt = sqldb.Time(start, local), sqldb.Time(start-salesClose, local)
	l.SeatsAvailable = l.Seats - taken
	if previousStart != 0 {
		l.PreviousStart = sqldb.Time(previousStart, local)
	}
	if seatless {
		l.Seating = catalog.Unreserved
	}
	if l.Cancelled {
		l.SeatsAvailable, l.SeatsTogether = 0, 0
	}
	l.SalesStartAt, l.WaitingRoom, err = opening.Decode(local)
	return err
}

// Listing returns a show as a search would, even a cancelled or a past one.
func (q Queries) Listing(ctx context.Context, id catalog.ID) (catalog.Listing, error) {
	found, err := sqldb.List(ctx, q.db, scanListing, listingQuery+" WHERE shows.id = $1", int64(id))
	if err != nil || len(found) == 0 {
		return catalog.Listing{}, cmp.Or(err, showstore.NoShow(id))
	}
	return found[0], nil
}

// Listings returns those of some shows that exist, in no order.
func (q Queries) Listings(ctx context.Context, ids []catalog.ID) ([]catalog.Listing, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	return sqldb.Find(ctx, q.db, scanListing, listingQuery+" WHERE shows.id = ANY($1)", []any{sqldb.SortedIDs(ids)})
}

// ListingsBetween lists a cinema's shows that start from one instant until before another.
func (q Queries) ListingsBetween(ctx context.Context, cinema catalog.ID, from, until time.Time) ([]catalog.Listing, error) {
	return sqldb.InTx(ctx, q.db, sqldb.Report, func(tx sqldb.Tx) ([]catalog.Listing, error) {
		return sqldb.List(ctx, tx, scanListing, listingQuery+`
		WHERE shows.cinema_id = $1 AND shows.starts_at >= $2 AND shows.starts_at < $3 ORDER BY shows.starts_at, shows.id`,
			int64(cinema), from.UnixMicro(), until.UnixMicro())
	})
}

// MovieIsHidden reports whether a movie has shows, all of them are hidden, and it was never announced.
func (q Queries) MovieIsHidden(ctx context.Context, movie catalog.ID) (bool, error) {
	return sqldb.Exists(ctx, q.db, `SELECT id FROM shows WHERE movie_id = $1
		AND (SELECT 1 FROM shows WHERE movie_id = $1 AND `+isPublic+` LIMIT 1) IS NULL
		AND (SELECT coming_soon FROM movies WHERE id = $1) = '' LIMIT 1`, int64(movie))
}
