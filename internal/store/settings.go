package store

import (
	"context"
	"crypto/rand"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Setting returns a stored setting, or "" if it has none.
func (s *Store) Setting(ctx context.Context, name string) (value string, err error) {
	_, err = sqldb.Get(ctx, s.db, []any{&value}, "SELECT value FROM settings WHERE name = $1", name)
	return value, err
}

// Secret returns the random secret of this name, which the first server to ask for it makes.
// It is stored with the data, so that what it signed stays valid on every server and after a move.
func (s *Store) Secret(ctx context.Context, name string) ([]byte, error) {
	name = "secret/" + name
	secret, err := s.Setting(ctx, name)
	if err == nil && secret == "" {
		_, err = s.exec(ctx, "INSERT INTO settings VALUES ($1, $2) ON CONFLICT DO NOTHING", name, rand.Text()+rand.Text())
		if err == nil {
			secret, err = s.Setting(ctx, name)
		}
	}
	return []byte(secret), err
}

// exec runs one statement in a transaction of its own, and returns how many rows it changed.
func (s *Store) exec(ctx context.Context, sql string, args ...any) (changed int64, err error) {
	err = sqldb.Transact(ctx, s.db, sqldb.Write, func(tx sqldb.Tx) error {
		changed, err = tx.Exec(ctx, sql, args...)
		return err
	})
	return changed, err
}
