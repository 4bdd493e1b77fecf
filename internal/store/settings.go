package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"maps"
	"slices"

	"golang.org/x/crypto/acme/autocert"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

var upsertSettings = sqldb.Upsert("settings", "name", "value", "")

// Setting returns a stored setting, or "" if it has none.
func (s *Store) Setting(ctx context.Context, name string) (value string, err error) {
	_, err = sqldb.Get(ctx, s.db, []any{&value}, "SELECT value FROM settings WHERE name = $1", name)
	return value, err
}

// Settings returns those of the named settings that are stored.
func (s *Store) Settings(ctx context.Context, names ...string) (map[string]string, error) {
	return sqldb.Map[string, string](ctx, s.db, "SELECT name, value FROM settings WHERE name = ANY($1)", names)
}

// PutSettings adds or replaces settings, all or none.
func (s *Store) PutSettings(ctx context.Context, values map[string]string) error {
	rows := upsertSettings.Rows()
	for _, name := range slices.Sorted(maps.Keys(values)) {
		rows.Add(name, values[name])
	}
	return sqldb.Transact(ctx, s.db, sqldb.Write, func(tx sqldb.Tx) error { return tx.Apply(ctx, rows) })
}

// Secret returns the random secret of this name, which the first server to ask for it makes.
// It is stored with the data, so that what it signed stays valid on every server and after a move.
func (s *Store) Secret(ctx context.Context, name string) ([]byte, error) {
	name = "secret/" + name
	secret, err := s.Setting(ctx, name)
	if err == nil && secret == "" {
		_, err = sqldb.Exec(ctx, s.db, "INSERT INTO settings VALUES ($1, $2) ON CONFLICT DO NOTHING", name, rand.Text()+rand.Text())
		if err == nil {
			secret, err = s.Setting(ctx, name)
		}
	}
	return []byte(secret), err
}

// EditSetting replaces a setting by what edit makes of it, which is "" if there is none. Editors take turns.
func (s *Store) EditSetting(ctx context.Context, name string, edit func(string) (string, error)) error {
	return sqldb.Transact(ctx, s.db, sqldb.Write, func(tx sqldb.Tx) error {
		var value string
		_, err := tx.Exec(ctx, "INSERT INTO settings VALUES ($1, '') ON CONFLICT DO NOTHING", name)
		if err == nil {
			_, err = sqldb.Get(ctx, tx, []any{&value}, "SELECT value FROM settings WHERE name = $1 FOR UPDATE", name)
		}
		if err == nil {
			value, err = edit(value)
		}
		if err == nil {
			_, err = tx.Exec(ctx, "UPDATE settings SET value = $2 WHERE name = $1", name, value)
		}
		return err
	})
}

// EditJSON is EditSetting for a value that is stored as JSON.
func EditJSON[T any](ctx context.Context, s *Store, name string, edit func(*T) error) error {
	return s.EditSetting(ctx, name, func(stored string) (string, error) {
		var value T
		err := json.Unmarshal([]byte(cmp.Or(stored, "{}")), &value)
		if err == nil {
			err = edit(&value)
		}
		return sqldb.JSON(&value), err
	})
}

// The settings that record the nightly backups, in the folder and at the store. A restore clears them.
const (
	NightlySetting       = "backup/nightly"
	RemoteNightlySetting = "backup/sent"
)

// SwapSetting replaces a setting if it is still the old one, which is "" for none. Of all who race to, one is told true.
func (s *Store) SwapSetting(ctx context.Context, name, old, next string) (bool, error) {
	changed, err := sqldb.Exec(ctx, s.db, `INSERT INTO settings VALUES ($1, $2)
		ON CONFLICT (name) DO UPDATE SET value = excluded.value WHERE settings.value = $3`, name, next, old)
	return changed > 0, err
}

// Certificates is an [autocert.Cache] among the settings. All that it is given is text.
type Certificates struct{ Store *Store }

const certificatePrefix = "secret/acme/"

// Get implements [autocert.Cache].
func (c Certificates) Get(ctx context.Context, key string) ([]byte, error) {
	value, err := c.Store.Setting(ctx, certificatePrefix+key)
	if err == nil && value == "" {
		err = autocert.ErrCacheMiss
	}
	return []byte(value), err
}

// Put implements [autocert.Cache].
func (c Certificates) Put(ctx context.Context, key string, data []byte) error {
	return c.Store.PutSettings(ctx, map[string]string{certificatePrefix + key: string(data)})
}

// Delete implements [autocert.Cache].
func (c Certificates) Delete(ctx context.Context, key string) error {
	return sqldb.Run(ctx, c.Store.db, "DELETE FROM settings WHERE name = $1", certificatePrefix+key)
}
