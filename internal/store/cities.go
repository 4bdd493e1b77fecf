package store

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// ListCities lists cities by the [names.SearchKey] of their names.
func (s *Store) ListCities(ctx context.Context, w Window) ([]catalog.City, error) {
	return sqldb.List(ctx, s.db, func(row sqldb.Row, city *catalog.City) error { return row.Scan(&city.ID, &city.Name) },
		"SELECT id, name FROM cities WHERE (search, id) > ($1, $2) ORDER BY search, id LIMIT $3", w.After.Key, w.After.ID, int64(w.Limit))
}

// inCity is the condition that city_id is a city given by name or id. For a blank one there is none.
func (s *Store) inCity(ctx context.Context, name string) (*conditions, error) {
	var city, where conditions
	if city.named(name); len(city.terms) == 0 {
		return &where, nil
	}
	sql, args := city.query("SELECT id FROM cities", "")
	ids, err := sqldb.Values[int64](ctx, s.db, sql, args...)
	where.oneOf("city_id", ids)
	return &where, err
}

// City returns the city with this name key. Its ID is zero if there is none.
func (t *CatalogTx) City(ctx context.Context, key string) (city catalog.City, err error) {
	_, err = sqldb.Get(ctx, t.tx, []any{&city.ID, &city.Name}, "SELECT id, name FROM cities WHERE key = $1", key)
	return city, err
}

// HasNeighbour reports whether a cinema shares its city with another.
func (t *CatalogTx) HasNeighbour(ctx context.Context, cinema *CinemaRecord) (bool, error) {
	return sqldb.Exists(ctx, t.tx, "SELECT id FROM cinemas WHERE city_id = $1 AND id <> $2 LIMIT 1", int64(cinema.CityID), int64(cinema.ID))
}

// RenameCity gives a city a name that no other has.
func (t *CatalogTx) RenameCity(ctx context.Context, city catalog.City) error {
	_, err := t.tx.Exec(ctx, "UPDATE cities SET name = $2, key = $3, search = $4 WHERE id = $1",
		int64(city.ID), city.Name, names.Key(city.Name), names.SearchKey(city.Name))
	return err
}

// LeaveCity follows the writing of a cinema that has moved: its shows go with it, and a city left empty is removed.
func (t *CatalogTx) LeaveCity(ctx context.Context, cinema *CinemaRecord, old catalog.ID) error {
	if _, err := t.tx.Exec(ctx, "UPDATE shows SET city_id = $2 WHERE cinema_id = $1", int64(cinema.ID), int64(cinema.CityID)); err != nil {
		return err
	}
	_, err := t.tx.Exec(ctx, "DELETE FROM cities WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM cinemas WHERE city_id = $1)", int64(old))
	return err
}
