package store

import (
	"context"
	"encoding/json"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Building is a stored cinema with its screens.
type Building struct {
	Cinema  CinemaRecord
	Screens []*ScreenRecord
	plans   map[catalog.ID]*PlanRecord
}

// Building returns the cinema with this name key, or nil.
func (t *CatalogTx) Building(ctx context.Context, city catalog.ID, key string) (*Building, error) {
	var stored cinemaRow
	found, err := sqldb.Get(ctx, t.tx, stored.fields(), selectCinemas+" WHERE cinemas.city_id = $1 AND cinemas.key = $2", int64(city), key)
	if err != nil || !found {
		return nil, err
	}
	cinema, err := stored.decode()
	if err != nil {
		return nil, err
	}
	b := &Building{Cinema: CinemaRecord{Cinema: *cinema, CityID: city}, plans: map[catalog.ID]*PlanRecord{}}
	err = t.tx.Query(ctx, func(row sqldb.Row) error {
		plan := &PlanRecord{CinemaID: cinema.ID}
		var summary []byte
		if err := row.Scan(&plan.ID, &summary); err != nil {
			return err
		}
		b.plans[plan.ID] = plan
		return json.Unmarshal(summary, &plan.PlanSummary)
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

// BuildingWithID returns a cinema with its screens.
func (t *CatalogTx) BuildingWithID(ctx context.Context, cinema catalog.ID) (*Building, error) {
	var city catalog.ID
	var key string
	found, err := sqldb.Get(ctx, t.tx, []any{&city, &key}, "SELECT city_id, key FROM cinemas WHERE id = $1", int64(cinema))
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, noCinema(cinema)
	}
	return t.Building(ctx, city, key)
}
