package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// CinemaRecord is a cinema as it is stored.
type CinemaRecord struct {
	catalog.Cinema
	CityID catalog.ID
}

// cinemaColumns go with cinemaRow, in a query that joins cinemas and cities.
const cinemaColumns = "cinemas.id, cinemas.name, cities.name, cinemas.timezone, cinemas.currency, cinemas.locale, cinemas.policies"

type cinemaRow struct {
	cinema   catalog.Cinema
	timezone string
	policies []byte
}

func (r *cinemaRow) fields() []any {
	c := &r.cinema
	return []any{&c.ID, &c.Name, &c.City, &r.timezone, &c.Currency, &c.Locale, &r.policies}
}

func (r *cinemaRow) decode() (cinema *catalog.Cinema, err error) {
	cinema = new(r.cinema)
	cinema.Zone, err = zone(r.timezone)
	return cinema, errors.Join(err, json.Unmarshal(r.policies, &cinema.Policies))
}

const selectCinemas = "SELECT " + cinemaColumns + " FROM cinemas JOIN cities ON cities.id = cinemas.city_id"

func scanCinema(row sqldb.Row, cinema **catalog.Cinema) (err error) {
	var stored cinemaRow
	if err = row.Scan(stored.fields()...); err == nil {
		*cinema, err = stored.decode()
	}
	return err
}

func noCinema(id catalog.ID) error { return fault.New(fault.NotFound, "there is no cinema %s", id) }

// Cinema reads one cinema.
func (s *Store) Cinema(ctx context.Context, id catalog.ID) (*catalog.Cinema, error) {
	found, err := s.CinemasAmong(ctx, []catalog.ID{id})
	if err != nil || len(found) == 0 {
		return nil, cmp.Or(err, noCinema(id))
	}
	return found[0], nil
}

// ListCinemas lists cinemas by the [names.SearchKey] of their names. A city, by name or id, is optional.
func (s *Store) ListCinemas(ctx context.Context, city string, w Window) ([]*catalog.Cinema, error) {
	where, err := s.inCity(ctx, city)
	if err != nil {
		return nil, err
	}
	return s.listCinemas(ctx, where, w)
}

// FindCinemas is [Store.ListCinemas] for those with a text in their name or their city's. Any ids narrow it to these.
func (s *Store) FindCinemas(ctx context.Context, text string, ids []catalog.ID, w Window) ([]*catalog.Cinema, error) {
	var where conditions
	pattern := containing(names.SearchKey(text))
	where.add("(cinemas.search LIKE ?"+likeEscape+" OR cities.search LIKE ?"+likeEscape+")", pattern, pattern)
	if len(ids) > 0 {
		where.oneOf("cinemas.id", sortedIDs(ids))
	}
	return s.listCinemas(ctx, &where, w)
}

func (s *Store) listCinemas(ctx context.Context, where *conditions, w Window) ([]*catalog.Cinema, error) {
	where.add("(cinemas.search, cinemas.id) > (?, ?)", w.After.Key, w.After.ID)
	sql, args := where.query(selectCinemas, "ORDER BY cinemas.search, cinemas.id LIMIT ?", int64(w.Limit))
	return sqldb.List(ctx, s.db, scanCinema, sql, args...)
}

// CinemasAmong lists by name the cinemas that have these ids, or all for none.
func (s *Store) CinemasAmong(ctx context.Context, ids []catalog.ID) ([]*catalog.Cinema, error) {
	var where conditions
	if where.add("1 = 1"); len(ids) > 0 {
		where.oneOf("cinemas.id", sortedIDs(ids))
	}
	sql, args := where.query(selectCinemas, "ORDER BY cinemas.search, cinemas.id")
	return sqldb.List(ctx, s.db, scanCinema, sql, args...)
}

// HasCinemaBesides reports whether there is any but these.
func (s *Store) HasCinemaBesides(ctx context.Context, ids []catalog.ID) (bool, error) {
	return sqldb.Exists(ctx, s.db, "SELECT id FROM cinemas WHERE NOT (id = ANY($1)) LIMIT 1", sortedIDs(ids))
}

// CinemasCalled lists the cinemas that have a name or an id, for a key to be limited to.
func (s *Store) CinemasCalled(ctx context.Context, name string) ([]int64, error) {
	id, _ := catalog.ParseID(name) // zero, which nothing has, for what is no id
	return sqldb.Values[int64](ctx, s.db, "SELECT id FROM cinemas WHERE key = $1 OR id = $2", names.Key(name), int64(id))
}

// FirstZone returns the time zone of the first cinema, or nil if there is none.
func (s *Store) FirstZone(ctx context.Context) (*time.Location, error) {
	var name string
	if found, err := sqldb.Get(ctx, s.db, []any{&name}, "SELECT timezone FROM cinemas ORDER BY id LIMIT 1"); !found || err != nil {
		return nil, err
	}
	return zone(name)
}
