// Package alertstore keeps the requests to be told when a movie goes on sale.
package alertstore

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// The workers that ask for a confirmation, and that tell of the sale. A job's subject is an alert's id.
const (
	ConfirmWorker = "alert-confirmations"
	NewsWorker    = "sale-alerts"
)

// The statuses, in their order.
const (
	Unconfirmed = "unconfirmed"
	Waiting     = "waiting"
	Due         = "due"
)

// Queries are the package's queries on one store.
type Queries struct{ db sqldb.DB }

// New returns the queries of a store.
func New(st *store.Store) Queries { return Queries{st.Fenced()} }

// Alert is a request as it is stored. Its Email is a [names.EmailKey].
type Alert struct {
	booking.SaleAlert
	ID, Status      string
	MovieID, CityID catalog.ID
}

func (q Queries) list(ctx context.Context, condition string, args ...any) ([]Alert, error) {
	return sqldb.List(ctx, q.db, func(row sqldb.Row, a *Alert) error {
		err := sqldb.Scan(row, &a.ID, &a.Email, &a.MovieID, &a.CityID, &a.Status, &a.AskedAt, &a.Language, &a.Movie, &a.City)
		a.Confirmed = a.Status != Unconfirmed
		return err
	}, `SELECT sale_alerts.id, email, movie_id, city_id, status, asked_at, language,
		coalesce((SELECT title FROM movies WHERE movies.id = movie_id), ''), coalesce((SELECT name FROM cities WHERE cities.id = city_id), '')
		FROM sale_alerts WHERE `+condition+" ORDER BY asked_at, sale_alerts.id", args...)
}

// Get is zero if there is no such alert.
func (q Queries) Get(ctx context.Context, id string) (Alert, error) {
	found, err := q.list(ctx, "id = $1", id)
	if len(found) == 0 {
		return Alert{}, err
	}
	return found[0], nil
}

// Of lists those of some addresses.
func (q Queries) Of(ctx context.Context, emails []string) ([]Alert, error) {
	return q.list(ctx, "email = ANY($1)", emails)
}

const insert = "INSERT INTO sale_alerts VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT "

// AddUnconfirmed stores an alert in the first of some slots that is free, with the job that asks for its confirmation.
// It does nothing if none is, or if the address has asked before.
func (q Queries) AddUnconfirmed(ctx context.Context, a Alert, slots []string) error {
	return sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error {
		for _, slot := range slots {
			added, err := tx.Exec(ctx, insert+"DO NOTHING",
				a.ID, a.Email, int64(a.MovieID), int64(a.CityID), Unconfirmed, slot, a.AskedAt.UnixMicro(), a.Language)
			if err != nil {
				return err
			}
			if added > 0 {
				return jobstore.Wake(ctx, tx, ConfirmWorker, a.ID, a.AskedAt, 0)
			}
		}
		return nil
	})
}

// AddConfirmed stores an alert, or confirms the one that the address has, and returns the id.
func (q Queries) AddConfirmed(ctx context.Context, a Alert) (string, error) {
	return sqldb.InTx(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) (id string, err error) {
		_, err = sqldb.Get(ctx, tx, []any{&id}, insert+`(email, movie_id, city_id) DO UPDATE SET slot = sale_alerts.id, language = excluded.language,
			status = CASE sale_alerts.status WHEN 'unconfirmed' THEN excluded.status ELSE sale_alerts.status END RETURNING id`,
			a.ID, a.Email, int64(a.MovieID), int64(a.CityID), Waiting, a.ID, a.AskedAt.UnixMicro(), a.Language)
		return id, err
	})
}

// Wait makes an alert wait if it has a status, and frees its slot.
func (q Queries) Wait(ctx context.Context, id, status string) error {
	return sqldb.Run(ctx, q.db, "UPDATE sale_alerts SET status = $3, slot = id WHERE id = $1 AND status = $2", id, status, Waiting)
}

// Delete removes an alert, if it is there.
func (q Queries) Delete(ctx context.Context, id string) error {
	return sqldb.Run(ctx, q.db, "DELETE FROM sale_alerts WHERE id = $1", id)
}

// Erase removes those of some addresses.
func (q Queries) Erase(ctx context.Context, emails []string) error {
	return sqldb.Run(ctx, q.db, "DELETE FROM sale_alerts WHERE email = ANY($1)", emails)
}

// Prune removes those that were asked for before an instant, and the unconfirmed ones before another.
func (q Queries) Prune(ctx context.Context, before, unconfirmedBefore time.Time) error {
	return sqldb.Run(ctx, q.db, "DELETE FROM sale_alerts WHERE asked_at < $1 OR status = $2 AND asked_at < $3",
		before.UnixMicro(), Unconfirmed, unconfirmedBefore.UnixMicro())
}

// CountWaiting says how many wait for a movie.
func (q Queries) CountWaiting(ctx context.Context, movie catalog.ID) (count int, err error) {
	_, err = sqldb.Get(ctx, q.db, []any{&count}, "SELECT count(*) FROM sale_alerts WHERE status = $1 AND movie_id = $2", Waiting, int64(movie))
	return count, err
}

// Awaited lists, by city, the movies that somebody waits for.
func (q Queries) Awaited(ctx context.Context) (map[catalog.ID][]catalog.ID, error) {
	byCity := map[catalog.ID][]catalog.ID{}
	var city, movie catalog.ID
	return byCity, sqldb.Each(ctx, q.db, []any{&city, &movie}, func() { byCity[city] = append(byCity[city], movie) },
		"SELECT DISTINCT city_id, movie_id FROM sale_alerts WHERE status = $1", Waiting)
}

// MakeDue gives a job to at most so many of those who wait for a movie in a city, and counts them.
// Of all servers that try, only one changes a row's status, and so only one adds its job.
func (q Queries) MakeDue(ctx context.Context, city, movie catalog.ID, now time.Time, limit int) (int, error) {
	return sqldb.InTx(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) (int, error) {
		ids, err := sqldb.Values[string](ctx, tx, `UPDATE sale_alerts SET status = $1 WHERE status = $2 AND id IN (
			SELECT id FROM sale_alerts WHERE status = $2 AND city_id = $3 AND movie_id = $4 ORDER BY id LIMIT $5 FOR UPDATE) RETURNING id`,
			Due, Waiting, int64(city), int64(movie), int64(limit))
		if err != nil {
			return 0, err
		}
		return len(ids), sqldb.ForEach(ctx, tx, ids, func(id string) error { return jobstore.Wake(ctx, tx, NewsWorker, id, now, 0) })
	})
}
