package catalogstore

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/memberstore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// CinemaRecord is a cinema as it is stored.
type CinemaRecord struct {
	catalog.Cinema
	CityID catalog.ID
}

// Building is a stored cinema with its screens.
type Building struct {
	Cinema  CinemaRecord
	Screens []*ScreenRecord
	plans   map[catalog.ID]*PlanRecord
}

// ByKey returns the cinema with this name key, or nil.
func (t CinemaTx) ByKey(ctx context.Context, city catalog.ID, key string) (*Building, error) {
	found, err := sqldb.List(ctx, t.tx, showstore.ScanCinema, showstore.SelectCinemas+" WHERE cinemas.city_id = $1 AND cinemas.key = $2",
		int64(city), key)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	cinema := found[0]
	b := &Building{Cinema: CinemaRecord{Cinema: *cinema, CityID: city}, plans: map[catalog.ID]*PlanRecord{}}
	err = t.tx.Query(ctx, func(row sqldb.Row) error {
		plan := &PlanRecord{CinemaID: cinema.ID}
		err := sqldb.Scan(row, &plan.ID, sqldb.FromJSON{Into: &plan.PlanSummary})
		b.plans[plan.ID] = plan
		return err
	}, "SELECT id, summary FROM plans WHERE cinema_id = $1", int64(cinema.ID))
	if err != nil {
		return nil, err
	}
	b.Screens, err = sqldb.List(ctx, t.tx, func(row sqldb.Row, into **ScreenRecord) error {
		screen := &ScreenRecord{Cinema: &b.Cinema}
		var plan catalog.ID
		err := row.Scan(&screen.ID, &screen.Name, &plan)
		screen.Plan, *into = b.plans[plan], screen
		return err
	}, "SELECT id, name, plan_id FROM screens WHERE cinema_id = $1 ORDER BY id", int64(cinema.ID))
	return b, err
}

// Get returns a cinema with its screens.
func (t CinemaTx) Get(ctx context.Context, cinema catalog.ID) (*Building, error) {
	var city catalog.ID
	var key string
	err := sqldb.Require(ctx, t.tx, showstore.NoCinema(cinema), []any{&city, &key},
		"SELECT city_id, key FROM cinemas WHERE id = $1", int64(cinema))
	if err != nil {
		return nil, err
	}
	return t.ByKey(ctx, city, key)
}

// City returns the city with this name key. Its ID is zero if there is none.
func (t CinemaTx) City(ctx context.Context, key string) (city catalog.City, err error) {
	_, err = sqldb.Get(ctx, t.tx, []any{&city.ID, &city.Name}, "SELECT id, name FROM cities WHERE key = $1", key)
	return city, err
}

// SharesCity reports whether a cinema shares its city with another.
func (t CinemaTx) SharesCity(ctx context.Context, cinema *CinemaRecord) (bool, error) {
	return sqldb.Exists(ctx, t.tx,
		"SELECT id FROM cinemas WHERE city_id = $1 AND id <> $2 LIMIT 1", int64(cinema.CityID), int64(cinema.ID))
}

// LastMemberDay is [memberstore.LastDay].
func (t CinemaTx) LastMemberDay(ctx context.Context, cinema catalog.ID, membership string) (catalog.Day, error) {
	return memberstore.LastDay(ctx, t.tx, cinema, membership)
}

// RenameCity gives a city a name that no other has.
func (t CinemaTx) RenameCity(ctx context.Context, city catalog.City) error {
	return sqldb.RunIn(ctx, t.tx, "UPDATE cities SET name = $2, key = $3, search = $4 WHERE id = $1",
		int64(city.ID), city.Name, names.Key(city.Name), names.SearchKey(city.Name))
}

// LeaveCity follows the writing of a cinema that has moved: its shows go with it, and a city left empty is removed,
// and hands on its alerts.
func (t CinemaTx) LeaveCity(ctx context.Context, cinema *CinemaRecord, old catalog.ID) error {
	_, err := t.tx.Exec(ctx,
		"UPDATE shows SET city_id = $2 WHERE cinema_id = $1", int64(cinema.ID), int64(cinema.CityID))
	if err != nil {
		return err
	}
	_, err = t.tx.Exec(ctx, `UPDATE sale_alerts SET city_id = $2 WHERE city_id = $1 AND NOT EXISTS (SELECT 1 FROM cinemas WHERE city_id = $1)
		AND NOT EXISTS (SELECT 1 FROM sale_alerts AS other
			WHERE other.email = sale_alerts.email AND other.movie_id = sale_alerts.movie_id AND other.city_id = $2)`,
		int64(old), int64(cinema.CityID))
	if err != nil {
		return err
	}
	return sqldb.RunIn(ctx, t.tx, "DELETE FROM cities WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM cinemas WHERE city_id = $1)", int64(old))
}

// WithTaxClasses returns the cinemas that have any.
func (t CinemaTx) WithTaxClasses(ctx context.Context) ([]*catalog.Cinema, error) {
	return sqldb.List(ctx, t.tx, showstore.ScanCinema, showstore.SelectCinemas+" WHERE cinemas.policies LIKE $1", `%"tax_classes":%`)
}

// WithChannels returns the cinemas that have terms for any.
func (t CinemaTx) WithChannels(ctx context.Context) ([]*catalog.Cinema, error) {
	return sqldb.List(ctx, t.tx, showstore.ScanCinema, showstore.SelectCinemas+" WHERE cinemas.policies LIKE $1", `%"channels":%`)
}
