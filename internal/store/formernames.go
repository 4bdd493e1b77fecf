package store

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

var (
	upsertFormerScreens = sqldb.Upsert("former_screen_names", "cinema_id key", "screen_id", "")
	upsertFormerTitles  = sqldb.Upsert("former_titles", "key", "movie_id", "")
)

// RetireScreenName records a screen's present name as a former one.
func (t *CatalogTx) RetireScreenName(ctx context.Context, screen *ScreenRecord) error {
	rows := upsertFormerScreens.Rows()
	rows.Add(int64(screen.Cinema.ID), names.Key(screen.Name), int64(screen.ID))
	return t.tx.Apply(ctx, rows)
}

// FormerScreenNames returns the screen that last gave up each name key in a cinema.
func (t *CatalogTx) FormerScreenNames(ctx context.Context, cinema catalog.ID) (map[string]catalog.ID, error) {
	return t.idsByKey(ctx, "SELECT key, screen_id FROM former_screen_names WHERE cinema_id = $1", int64(cinema))
}

// RetireTitle records a title as a former one of a movie.
func (t *CatalogTx) RetireTitle(ctx context.Context, title string, movie catalog.ID) error {
	rows := upsertFormerTitles.Rows()
	rows.Add(names.Key(title), int64(movie))
	return t.tx.Apply(ctx, rows)
}

// FormerTitles returns the movie that last gave up each of these name keys, unless a movie has that title by now.
func (t *CatalogTx) FormerTitles(ctx context.Context, keys []string) (map[string]catalog.ID, error) {
	return t.idsByKey(ctx, `SELECT key, movie_id FROM former_titles
		WHERE key = ANY($1) AND NOT EXISTS (SELECT 1 FROM movies WHERE movies.key = former_titles.key)`, keys)
}

func (t *CatalogTx) idsByKey(ctx context.Context, sql string, args ...any) (map[string]catalog.ID, error) {
	ids := map[string]catalog.ID{}
	return ids, t.tx.Query(ctx, func(row sqldb.Row) error {
		var key string
		var id catalog.ID
		err := row.Scan(&key, &id)
		ids[key] = id
		return err
	}, sql, args...)
}
