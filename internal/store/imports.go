package store

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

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
func (t *CatalogTx) ImportRecords(ctx context.Context, keys []string) (map[string]ImportRecord, error) {
	records := map[string]ImportRecord{}
	if len(keys) == 0 {
		return records, nil
	}
	return records, t.tx.Query(ctx, func(row sqldb.Row) error {
		var key string
		var unsure []byte
		var record ImportRecord
		if err := row.Scan(&key, &record.Given, &unsure); err != nil {
			return err
		}
		err := json.Unmarshal(unsure, &record.Unsure)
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
