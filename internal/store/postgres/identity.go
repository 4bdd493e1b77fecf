package postgres

import (
	"context"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Identity implements [sqldb.DB] by the numbers of the cluster, the database and a table, all of which a standby shares.
func (db *DB) Identity(ctx context.Context) (identity string, err error) {
	_, err = sqldb.Get(ctx, db, []any{&identity},
		`SELECT concat_ws('/', system_identifier, pg_database.oid, 'installation'::regclass::oid)
		FROM pg_control_system(), pg_database WHERE datname = current_database()`)
	return identity, err
}
