package searchstore

import (
	"context"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// ListCities lists cities by the [names.SearchKey] of their names.
func (q Queries) ListCities(ctx context.Context, w store.Window) ([]catalog.City, error) {
	return sqldb.List(ctx, q.db, func(row sqldb.Row, city *catalog.City) error { return row.Scan(&city.ID, &city.Name) },
		"SELECT id, name FROM cities WHERE (search, id) > ($1, $2) ORDER BY search, id LIMIT $3",
		w.After.Key, w.After.ID, int64(w.Limit))
}

// ListCinemas lists cinemas by the [names.SearchKey] of their names. A city, by name or id, is optional.
func (q Queries) ListCinemas(ctx context.Context, city string, w store.Window) ([]*catalog.Cinema, error) {
	where, err := q.inCity(ctx, city)
	if err != nil {
		return nil, err
	}
	return q.listCinemas(ctx, where, w)
}

// FindCinemas is [Queries.ListCinemas] for those with a text in their name or their city's. Any ids narrow it to these.
func (q Queries) FindCinemas(ctx context.Context, text string, ids []catalog.ID, w store.Window) ([]*catalog.Cinema, error) {
	var where sqldb.Where
	pattern := sqldb.Containing(names.SearchKey(text))
	where.Add("(cinemas.search LIKE ?"+sqldb.LikeEscape+" OR cities.search LIKE ?"+sqldb.LikeEscape+")", pattern, pattern)
	if len(ids) > 0 {
		where.In("cinemas.id", sqldb.SortedIDs(ids))
	}
	return q.listCinemas(ctx, &where, w)
}

func (q Queries) listCinemas(ctx context.Context, where *sqldb.Where, w store.Window) ([]*catalog.Cinema, error) {
	where.Add("(cinemas.search, cinemas.id) > (?, ?)", w.After.Key, w.After.ID)
	sql, args := where.SQL(showstore.SelectCinemas, "ORDER BY cinemas.search, cinemas.id LIMIT ?", int64(w.Limit))
	return sqldb.List(ctx, q.db, showstore.ScanCinema, sql, args...)
}

// inCity is the condition that city_id is a city given by name or id. For a blank one there is none.
func (q Queries) inCity(ctx context.Context, name string) (*sqldb.Where, error) {
	var city, where sqldb.Where
	whereNamed(&city, name)
	if len(city.Terms) == 0 {
		return &where, nil
	}
	sql, args := city.SQL("SELECT id FROM cities", "")
	ids, err := sqldb.Values[int64](ctx, q.db, sql, args...)
	where.In("city_id", ids)
	return &where, err
}

// whereNamed keeps the cities or cinemas that have a name or an id, unless that is blank.
func whereNamed(c *sqldb.Where, name string) {
	if strings.TrimSpace(name) != "" {
		id, _ := catalog.ParseID(name) // zero, which nothing has, for what is no id
		c.Add("(search = ? OR id = ?)", names.SearchKey(name), int64(id))
	}
}
