package store

import (
	"context"

	"golang.org/x/crypto/acme/autocert"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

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
	_, err := sqldb.Exec(ctx, c.Store.db, "DELETE FROM settings WHERE name = $1", certificatePrefix+key)
	return err
}
