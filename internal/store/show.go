package store

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"weak"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// NoShow is the error for a show that does not exist.
func NoShow(id catalog.ID) error { return fault.New(fault.NotFound, "there is no show %s", id) }

// Show reads all that the catalog says about a show.
func (s *Store) Show(ctx context.Context, id catalog.ID) (*catalog.Show, error) {
	return s.readShow(ctx, s.db, id)
}

func (s *Store) readShow(ctx context.Context, r sqldb.Reader, id catalog.ID) (*catalog.Show, error) {
	show := &catalog.Show{ID: id}
	var cinema cinemaRow
	var opening openingRow
	var start, plan int64
	var details []byte
	found, err := sqldb.Get(ctx, r,
		append(append(cinema.fields(), opening.fields()...), &show.Screen, &show.Movie.ID, &show.Movie.Title, &start, &plan, &details), `
		SELECT `+cinemaColumns+`, `+openingColumns+`,
			screens.name, movies.id, movies.title, shows.starts_at, shows.plan_id, shows.details
		FROM shows
		JOIN cinemas ON cinemas.id = shows.cinema_id
		JOIN cities ON cities.id = cinemas.city_id
		JOIN screens ON screens.id = shows.screen_id
		JOIN movies ON movies.id = shows.movie_id
		WHERE shows.id = $1`, int64(id))
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, NoShow(id)
	}
	if show.Cinema, err = cinema.decode(); err != nil {
		return nil, err
	}
	show.Start = sqldb.Time(start, show.Cinema.Zone)
	if show.SalesStart, show.WaitingRoom, err = opening.decode(show.Cinema.Zone); err != nil {
		return nil, err
	}
	show.Plan, err = s.readPlan(ctx, r, catalog.ID(plan))
	return show, errors.Join(err, json.Unmarshal(details, &show.Details))
}

// readPlan shares one plan among all rooms that are alike, for as long as any is in use. A large one takes milliseconds to build.
func (s *Store) readPlan(ctx context.Context, r sqldb.Reader, id catalog.ID) (*catalog.Plan, error) {
	if plan := s.knownPlan(id); plan != nil {
		return plan, nil
	}
	var stored []byte
	if _, err := sqldb.Get(ctx, r, []any{&stored}, "SELECT seats FROM plans WHERE id = $1", int64(id)); err != nil {
		return nil, err
	}
	digest := sha256.Sum256(stored)
	plan := s.knownPlan(digest)
	if plan == nil {
		var seats []catalog.Seat
		err := json.Unmarshal(stored, &seats)
		if err == nil {
			plan, err = catalog.NewPlan(seats)
		}
		if err != nil {
			return nil, fmt.Errorf("plan %s: %w", id, err)
		}
		s.plans.Store(digest, weak.Make(plan))
	}
	s.plans.Store(id, weak.Make(plan))
	return plan, nil
}

func (s *Store) knownPlan(key any) *catalog.Plan {
	if known, ok := s.plans.Load(key); ok {
		return known.(weak.Pointer[catalog.Plan]).Value()
	}
	return nil
}

// Cinema reads one cinema.
func (s *Store) Cinema(ctx context.Context, id catalog.ID) (*catalog.Cinema, error) {
	var cinema cinemaRow
	found, err := sqldb.Get(ctx, s.db, cinema.fields(),
		"SELECT "+cinemaColumns+" FROM cinemas JOIN cities ON cities.id = cinemas.city_id WHERE cinemas.id = $1", int64(id))
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, fault.New(fault.NotFound, "there is no cinema %s", id)
	}
	return cinema.decode()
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
