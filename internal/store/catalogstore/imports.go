package catalogstore

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// ImportRecord is what the last import said about a cinema, a screen, a movie or a coupon.
type ImportRecord struct {
	// Given is JSON.
	Given string
	// Unsure names the terms for which Given has only what was stored when such records began.
	Unsure []string
}

// ImportRecords returns those of these records that exist, by key.
func (t *Tx) ImportRecords(ctx context.Context, keys []string) (map[string]ImportRecord, error) {
	records := map[string]ImportRecord{}
	if len(keys) == 0 {
		return records, nil
	}
	return records, t.tx.Query(ctx, func(row sqldb.Row) error {
		var key string
		var record ImportRecord
		err := sqldb.Scan(row, &key, &record.Given, sqldb.FromJSON{Into: &record.Unsure})
		records[key] = record
		return err
	}, "SELECT key, given, unsure FROM imported WHERE key = ANY($1)", keys)
}

var upsertImported = sqldb.Upsert("imported", "key", "given unsure", "")

func importRows(given map[string]string) *sqldb.Rows {
	rows := upsertImported.Rows()
	for _, key := range slices.Sorted(maps.Keys(given)) {
		rows.Add(key, given[key], "[]")
	}
	return rows
}

// asImported holds for a show that is just as its last import, i, described it.
const asImported = `shows.id = i.id AND shows.screen_id = i.screen_id AND shows.starts_at = i.starts_at
	AND shows.movie_id = i.movie_id AND shows.reference = i.reference AND shows.details = i.details AND shows.opening = i.opening`

// Edited returns, as they were last imported, the building's shows that have since been edited, moved or deleted.
// It leaves out those that start before an instant, and those whose id or place another show has been given.
func (t ShowTx) Edited(ctx context.Context, b *Building, from time.Time) ([]ShowRecord, error) {
	return t.list(ctx, b, `SELECT id, screen_id, 0, movie_id, (SELECT title FROM movies WHERE movies.id = movie_id),
			reference, starts_at, details, opening, 0
		FROM imported_shows AS i WHERE cinema_id = $1 AND starts_at >= $2
		AND NOT EXISTS (SELECT 1 FROM shows WHERE `+asImported+`)
		AND NOT EXISTS (SELECT 1 FROM shows WHERE cinema_id = $1 AND reference <> '' AND reference = i.reference AND id <> i.id)
		AND NOT EXISTS (SELECT 1 FROM shows WHERE cinema_id = $1 AND starts_at = i.starts_at AND screen_id = i.screen_id
			AND movie_id = i.movie_id AND i.reference = '' AND id <> i.id AND NOT EXISTS (SELECT 1 FROM imported_shows AS moved
				WHERE moved.id = shows.id AND (moved.starts_at <> i.starts_at OR moved.screen_id <> i.screen_id)))
		ORDER BY id`, int64(b.Cinema.ID), from.UnixMicro())
}

// NotAsImported returns those of these shows that no import has described just as they are stored.
func (t ShowTx) NotAsImported(ctx context.Context, shows []catalog.ID) ([]catalog.ID, error) {
	if len(shows) == 0 {
		return nil, nil
	}
	return sqldb.Values[catalog.ID](ctx, t.tx,
		"SELECT id FROM shows WHERE id = ANY($1) AND NOT EXISTS (SELECT 1 FROM imported_shows AS i WHERE "+asImported+")",
		sqldb.SortedIDs(shows))
}

var upsertImportedShows = sqldb.Upsert("imported_shows", "id", "cinema_id screen_id movie_id reference starts_at details opening", "")

func (t *Tx) writeImportedShows(ctx context.Context, shows []*ShowRecord) error {
	for some := range slices.Chunk(shows, showsPerBatch) {
		rows := upsertImportedShows.WithCapacity(len(some))
		for _, show := range some {
			rows.Add(int64(show.ID), int64(show.Screen.Cinema.ID), int64(show.Screen.ID), int64(show.Movie.ID),
				show.Reference, sqldb.Micros(show.Start), sqldb.JSON(show.Details), showstore.EncodeOpening(show.Opening))
		}
		if err := t.tx.Apply(ctx, rows); err != nil {
			return err
		}
	}
	return nil
}
