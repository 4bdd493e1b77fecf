package usher

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/usher-cinema/usher/internal/backup"
	"github.com/usher-cinema/usher/internal/store"
)

// Backup streams a consistent copy of all data while sales go on. It holds the signing keys
// and buyers' addresses, so keep it private. An Usher makes one such copy at a time.
func (u *Usher) Backup(ctx context.Context, w io.Writer) error { return u.app.Backups.Write(ctx, w) }

// Restore fills a new SQLite file or an empty PostgreSQL database from a backup of either kind,
// whole or not at all. Call it before [Open], after which a database is no longer empty.
// Opened at another [Options.PublicURL] than it had, or at none, it is paused until [Usher.Resume].
func Restore(ctx context.Context, database string, from io.ReadSeeker) error {
	_, err := backup.Restore(ctx, database, from, time.Now(), nil)
	return err
}

func (o *Options) nightlyBackups(database string) backup.Options {
	nightly := backup.Options{Folder: o.BackupFolder, Prefix: "usher", Keep: cmp.Or(o.BackupsKept, backup.DefaultKeep)}
	switch {
	case o.BackupsKept < 0:
		return backup.Options{}
	case !store.IsPostgres(database):
		nightly.Folder = cmp.Or(nightly.Folder, database+".backups")
		nightly.Prefix = strings.TrimSuffix(filepath.Base(database), ".db")
	}
	return nightly
}
