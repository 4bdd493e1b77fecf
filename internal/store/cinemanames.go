package store

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// CinemaKeys returns the name keys of a cinema's city and of the cinema itself.
func (t *CatalogTx) CinemaKeys(ctx context.Context, id catalog.ID) (city, name string, err error) {
	found, err := sqldb.Get(ctx, t.tx, []any{&city, &name},
		"SELECT cities.key, cinemas.key FROM cinemas JOIN cities ON cities.id = cinemas.city_id WHERE cinemas.id = $1", int64(id))
	if err == nil && !found {
		err = noCinema(id)
	}
	return city, name, err
}

// HasNamesake reports whether any cinema but this one, in whatever city, has a name that searches alike.
func (t *CatalogTx) HasNamesake(ctx context.Context, cinema catalog.ID, name string) (bool, error) {
	return sqldb.Exists(ctx, t.tx, "SELECT id FROM cinemas WHERE search = $1 AND id <> $2 LIMIT 1", names.SearchKey(name), int64(cinema))
}

var upsertFormerNames = sqldb.Upsert("former_names", "city_key key", "cinema_id", "")

// RetireName records a cinema's present city and name as former ones.
func (t *CatalogTx) RetireName(ctx context.Context, cinema *CinemaRecord) error {
	rows := upsertFormerNames.Rows()
	rows.Add(names.Key(cinema.City), names.Key(cinema.Name), int64(cinema.ID))
	return t.tx.Apply(ctx, rows)
}

// FormerlyCalled returns the cinema that last gave up these name keys, or nil.
func (t *CatalogTx) FormerlyCalled(ctx context.Context, city, name string) (*Building, error) {
	var id catalog.ID
	found, err := sqldb.Get(ctx, t.tx, []any{&id}, "SELECT cinema_id FROM former_names WHERE city_key = $1 AND key = $2", city, name)
	if err != nil || !found {
		return nil, err
	}
	return t.BuildingWithID(ctx, id)
}

// CinemasLike lists the cinemas whose city and name search as these do.
func (t *CatalogTx) CinemasLike(ctx context.Context, city, name string) ([]*catalog.Cinema, error) {
	return sqldb.List(ctx, t.tx, scanCinema, selectCinemas+" WHERE cities.search = $1 AND cinemas.search = $2 ORDER BY cinemas.id",
		names.SearchKey(city), names.SearchKey(name))
}
