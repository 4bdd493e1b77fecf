package store

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// SearchDays lists the first local days on which a show matches, whatever its title.
func (s *Store) SearchDays(ctx context.Context, f ShowFilter, limit int) ([]string, error) {
	where, err := s.whereShows(ctx, f, Position{})
	if err != nil {
		return nil, err
	}
	sql, args := where.query("SELECT DISTINCT local_day FROM shows", "ORDER BY local_day LIMIT ?", int64(limit))
	return search(ctx, s.db, func(row sqldb.Row, day *string) error { return row.Scan(day) }, sql, args)
}

// Movie returns a movie, even one with no show to come.
func (s *Store) Movie(ctx context.Context, id catalog.ID) (catalog.Movie, error) {
	movie := catalog.Movie{ID: id}
	found, err := sqldb.Get(ctx, s.db, []any{&movie.Title}, "SELECT title FROM movies WHERE id = $1", int64(id))
	if err == nil && !found {
		err = fault.New(fault.NotFound, "there is no movie %s", id)
	}
	return movie, err
}
