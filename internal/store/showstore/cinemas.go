package showstore

import (
	"cmp"
	"context"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// cinemaColumns go with cinemaFields, in a query that joins cinemas and cities.
const cinemaColumns = "cinemas.id, cinemas.name, cities.name, cinemas.timezone, cinemas.currency, cinemas.locale, cinemas.policies, " +
	"coalesce((SELECT lists FROM price_lists WHERE price_lists.currency = cinemas.currency), 'null')"

// cinemaFields takes where the JSON of the price lists goes.
func cinemaFields(c *catalog.Cinema, priceLists any) []any {
	return []any{&c.ID, &c.Name, &c.City, &c.Zone, &c.Currency, &c.Locale, sqldb.FromJSON{Into: &c.Policies}, priceLists}
}

// SelectCinemas goes with ScanCinema.
const SelectCinemas = "SELECT " + cinemaColumns + " FROM cinemas JOIN cities ON cities.id = cinemas.city_id"

// ScanCinema reads a cinema.
func ScanCinema(row sqldb.Row, into **catalog.Cinema) error {
	cinema := &catalog.Cinema{}
	err := sqldb.Scan(row, cinemaFields(cinema, sqldb.FromJSON{Into: &cinema.PriceLists})...)
	cinema.Policies = cinema.WithDefaults() // for the settings that are newer than the row
	*into = cinema
	return err
}

// NoCinema is the error for a cinema that does not exist.
func NoCinema(id catalog.ID) error { return fault.New(fault.NotFound, "there is no cinema %s", id) }

// Cinema reads one cinema.
func (q Queries) Cinema(ctx context.Context, id catalog.ID) (*catalog.Cinema, error) {
	return ReadCinema(ctx, q.db, id)
}

// ReadCinema is Cinema within a transaction.
func ReadCinema(ctx context.Context, r sqldb.Reader, id catalog.ID) (*catalog.Cinema, error) {
	found, err := sqldb.List(ctx, r, ScanCinema, SelectCinemas+" WHERE cinemas.id = $1", int64(id))
	if err != nil || len(found) == 0 {
		return nil, cmp.Or(err, NoCinema(id))
	}
	return found[0], nil
}

// Cinemas lists by name the cinemas that have these ids, or all for none.
func (q Queries) Cinemas(ctx context.Context, ids []catalog.ID) ([]*catalog.Cinema, error) {
	var where sqldb.Where
	if len(ids) > 0 {
		where.In("cinemas.id", sqldb.SortedIDs(ids))
	}
	sql, args := where.SQL(SelectCinemas, "ORDER BY cinemas.search, cinemas.id")
	return sqldb.List(ctx, q.db, ScanCinema, sql, args...)
}

// HasCinemaBesides reports whether there is any but these.
func (q Queries) HasCinemaBesides(ctx context.Context, ids []catalog.ID) (bool, error) {
	return sqldb.Exists(ctx, q.db, "SELECT id FROM cinemas WHERE NOT (id = ANY($1)) LIMIT 1", sqldb.SortedIDs(ids))
}

// CinemaIDs lists the cinemas that have a name or an id, for a key to be limited to.
func (q Queries) CinemaIDs(ctx context.Context, name string) ([]int64, error) {
	id, _ := catalog.ParseID(name) // zero, which nothing has, for what is no id
	return sqldb.Values[int64](ctx, q.db, "SELECT id FROM cinemas WHERE key = $1 OR id = $2", names.Key(name), int64(id))
}

// FirstZone returns the time zone of the first cinema, or nil if there is none.
func (q Queries) FirstZone(ctx context.Context) (zone *time.Location, err error) {
	_, err = sqldb.Get(ctx, q.db, []any{&zone}, "SELECT timezone FROM cinemas ORDER BY id LIMIT 1")
	return zone, err
}

// CinemaOfStream reads the cinema of a show, or the cinema that has this id itself.
func (q Queries) CinemaOfStream(ctx context.Context, stream catalog.ID) (*catalog.Cinema, error) {
	return ReadCinemaOfStream(ctx, q.db, stream)
}

// ReadCinemaOfStream is CinemaOfStream within a transaction.
func ReadCinemaOfStream(ctx context.Context, r sqldb.Reader, stream catalog.ID) (*catalog.Cinema, error) {
	if _, err := sqldb.Get(ctx, r, []any{&stream}, "SELECT cinema_id FROM shows WHERE id = $1", int64(stream)); err != nil {
		return nil, err
	}
	return ReadCinema(ctx, r, stream)
}
