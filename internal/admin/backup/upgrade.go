package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Open is [store.Open] for a server, which also migrates an older release's database. It first
// backs that up, unless no backups are kept. The nightly backups never push that file out.
func Open(ctx context.Context, location string, o Options, logger *slog.Logger) (*store.Store, error) {
	return openAs(ctx, store.Current, location, o, logger)
}

func openAs(ctx context.Context, schema *store.Schema, location string, o Options, logger *slog.Logger) (*store.Store, error) {
	var made string
	st, err := schema.Open(ctx, location, func(db sqldb.DB, version int) error {
		if o.Keep == 0 {
			return nil
		}
		now, folder := time.Now(), cmp.Or(o.Folder, FolderFor(location))
		path := filepath.Join(folder, fmt.Sprintf("%s-schema-%d-%s.backup", o.Prefix, version, now.UTC().Format("2006-01-02-150405Z")))
		logger.Info("backing the database up before migrating it", "file", path)
		err := os.MkdirAll(folder, 0o700)
		if err == nil {
			_, err = WriteFile(ctx, db, path, now, nil)
		}
		if err != nil {
			return fmt.Errorf("the database is not migrated, since it could not be backed up first: %w. "+
				"Name another folder with --backup-dir, or take a backup yourself and start once with --backup-keep 0", err)
		}
		made = path
		return nil
	})
	// Nothing has changed, and a server that is restarted for ever must not fill the disk.
	if made != "" && err != nil && !errors.Is(err, fault.OutcomeUnknown) {
		os.Remove(made)
	}
	return st, err
}
