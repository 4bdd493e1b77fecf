package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"text/template"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Migrations are numbered from 1 and go forward only. Each is a template over sqldb.Dialect.
//
//go:embed migrations/*.sql
var migrations embed.FS

// migrate applies what is missing in one transaction, so that servers which start
// together wait for each other and a failure leaves the database as it was.
func migrate(ctx context.Context, db sqldb.DB) error {
	files, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	// An up-to-date database is not locked, so starting never waits for a busy writer.
	if version, err := schemaVersion(ctx, db); err == nil && version == len(files) {
		return nil
	}
	return sqldb.Transact(ctx, db, sqldb.Write, func(tx sqldb.Tx) error {
		prelude := "CREATE TABLE IF NOT EXISTS schema_versions (version BIGINT PRIMARY KEY)"
		if lock := db.Dialect().LockSchema; lock != "" {
			prelude = lock + ";" + prelude
		}
		if _, err := tx.Exec(ctx, prelude); err != nil {
			return err
		}
		version, err := schemaVersion(ctx, tx)
		if err != nil {
			return err
		}
		if version > len(files) {
			return fmt.Errorf("the database has schema version %d, from a newer Usher; this one knows up to %d", version, len(files))
		}
		for ; version < len(files); version++ {
			if err := apply(ctx, tx, db.Dialect(), files[version], version+1); err != nil {
				return fmt.Errorf("migrate to version %d: %w", version+1, err)
			}
		}
		return nil
	})
}

func schemaVersion(ctx context.Context, r sqldb.Reader) (version int, err error) {
	_, err = sqldb.Get(ctx, r, []any{&version}, "SELECT coalesce(max(version), 0) FROM schema_versions")
	return version, err
}

func apply(ctx context.Context, tx sqldb.Tx, dialect sqldb.Dialect, file string, version int) error {
	source, err := template.ParseFS(migrations, file)
	if err != nil {
		return err
	}
	var script strings.Builder
	if err := source.Execute(&script, dialect); err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, script.String()); err != nil {
		return err
	}
	_, err = tx.Exec(ctx, "INSERT INTO schema_versions VALUES ($1)", int64(version))
	return err
}
