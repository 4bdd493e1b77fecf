// Package keystore keeps API keys.
package keystore

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Queries are the package's queries on one store.
type Queries struct{ db sqldb.DB }

// New returns the queries of a store.
func New(st *store.Store) Queries { return Queries{st.Fenced()} }

// KeyRecord is a stored API key.
type KeyRecord struct {
	Name      string
	Scope     []byte
	CreatedAt time.Time
}

const selectKeys = "SELECT name, scope, created_at FROM api_keys"

func scanKey(row sqldb.Row, key *KeyRecord) error {
	return sqldb.Scan(row, &key.Name, &key.Scope, &key.CreatedAt)
}

// AddKey stores a key by its digest, and reports false if its name is in use.
func (q Queries) AddKey(ctx context.Context, key KeyRecord, digest []byte) (bool, error) {
	added, err := sqldb.Exec(ctx, q.db, "INSERT INTO api_keys VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
		key.Name, digest, string(key.Scope), key.CreatedAt.UnixMicro())
	return added > 0, err
}

// FindKey returns the key with this digest, or none.
func (q Queries) FindKey(ctx context.Context, digest []byte) ([]KeyRecord, error) {
	return sqldb.List(ctx, q.db, scanKey, selectKeys+" WHERE digest = $1", digest)
}

// ListKeys returns all keys by name.
func (q Queries) ListKeys(ctx context.Context) ([]KeyRecord, error) {
	return sqldb.List(ctx, q.db, scanKey, selectKeys+" ORDER BY name")
}

// ReplaceScope changes a key's scope, and reports false if that is no longer the old one.
func (q Queries) ReplaceScope(ctx context.Context, name string, old, scope []byte) (bool, error) {
	changed, err := sqldb.Exec(ctx, q.db, "UPDATE api_keys SET scope = $1 WHERE name = $2 AND scope = $3", string(scope), name, string(old))
	return changed > 0, err
}

// DeleteKey removes a key, and reports whether it was there.
func (q Queries) DeleteKey(ctx context.Context, name string) (bool, error) {
	deleted, err := sqldb.Exec(ctx, q.db, "DELETE FROM api_keys WHERE name = $1", name)
	return deleted > 0, err
}
