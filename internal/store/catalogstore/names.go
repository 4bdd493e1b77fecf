package catalogstore

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Keys returns the name keys of a cinema's city and of the cinema itself.
func (t CinemaTx) Keys(ctx context.Context, id catalog.ID) (city, name string, err error) {
	err = sqldb.Require(ctx, t.tx, showstore.NoCinema(id), []any{&city, &name},
		"SELECT cities.key, cinemas.key FROM cinemas JOIN cities ON cities.id = cinemas.city_id WHERE cinemas.id = $1", int64(id))
	return city, name, err
}

// NameInUse reports whether any cinema but this one, in whatever city, has a name that searches alike.
func (t CinemaTx) NameInUse(ctx context.Context, cinema catalog.ID, name string) (bool, error) {
	return sqldb.Exists(ctx, t.tx,
		"SELECT id FROM cinemas WHERE search = $1 AND id <> $2 LIMIT 1", names.SearchKey(name), int64(cinema))
}

var upsertFormerNames = sqldb.Upsert("former_names", "city_key key", "cinema_id", "")

// AddFormerName records a cinema's present city and name as former ones.
func (t CinemaTx) AddFormerName(ctx context.Context, cinema *CinemaRecord) error {
	return t.tx.Apply(ctx, upsertFormerNames.Row(names.Key(cinema.City), names.Key(cinema.Name), int64(cinema.ID)))
}

// ByFormerName returns the cinema that last gave up these name keys, or nil.
func (t CinemaTx) ByFormerName(ctx context.Context, city, name string) (*Building, error) {
	var id catalog.ID
	found, err := sqldb.Get(ctx, t.tx, []any{&id}, "SELECT cinema_id FROM former_names WHERE city_key = $1 AND key = $2", city, name)
	if err != nil || !found {
		return nil, err
	}
	return t.Get(ctx, id)
}

// Like lists the cinemas whose city and name search as these do.
func (t CinemaTx) Like(ctx context.Context, city, name string) ([]*catalog.Cinema, error) {
	return sqldb.List(ctx, t.tx, showstore.ScanCinema,
		showstore.SelectCinemas+" WHERE cities.search = $1 AND cinemas.search = $2 ORDER BY cinemas.id",
		names.SearchKey(city), names.SearchKey(name))
}

var (
	upsertFormerScreens = sqldb.Upsert("former_screen_names", "cinema_id key", "screen_id", "")
	upsertFormerTitles  = sqldb.Upsert("former_titles", "key", "movie_id", "")
)

// AddFormerScreenName records a screen's present name as a former one.
func (t CinemaTx) AddFormerScreenName(ctx context.Context, screen *ScreenRecord) error {
	return t.tx.Apply(ctx, upsertFormerScreens.Row(int64(screen.Cinema.ID), names.Key(screen.Name), int64(screen.ID)))
}

// FormerScreenNames returns the screen that last gave up each name key in a cinema.
func (t CinemaTx) FormerScreenNames(ctx context.Context, cinema catalog.ID) (map[string]catalog.ID, error) {
	return sqldb.Map[string, catalog.ID](ctx, t.tx,
		"SELECT key, screen_id FROM former_screen_names WHERE cinema_id = $1", int64(cinema))
}

// AddFormerTitle records a title as a former one of a movie.
func (t MovieTx) AddFormerTitle(ctx context.Context, title string, movie catalog.ID) error {
	return t.tx.Apply(ctx, upsertFormerTitles.Row(names.Key(title), int64(movie)))
}

// FormerTitles returns the movie that last gave up each of these name keys, unless a movie has that title by now.
func (t MovieTx) FormerTitles(ctx context.Context, keys []string) (map[string]catalog.ID, error) {
	return sqldb.Map[string, catalog.ID](ctx, t.tx, `SELECT key, movie_id FROM former_titles
		WHERE key = ANY($1) AND NOT EXISTS (SELECT 1 FROM movies WHERE movies.key = former_titles.key)`, keys)
}
