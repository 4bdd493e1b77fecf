// Package continuous lets Usher copy a SQLite database to the backup store every second, with Litestream.
// The usher command has it. A Go program imports it for its effect:
//
//	import _ "github.com/usher-cinema/usher/continuous"
//
// It is apart from package usher because Litestream imports net/http/pprof, which adds /debug/pprof to [net/http.DefaultServeMux].
// A program that imports this package must not serve that mux to the public.
package continuous

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/benbjohnson/litestream"
	driver "modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/admin/backup/bucket"
)

func init() {
	backup.UseReplicator(replicator{})
	// Litestream's connections run the checkpoints, and on macOS a plain fsync stops short of the disk.
	driver.RegisterConnectionHook(func(conn driver.ExecQuerierContext, source string) (err error) {
		if strings.HasSuffix(source, "&_pragma=wal_autocheckpoint(0)") {
			_, err = conn.ExecContext(context.Background(), "PRAGMA fullfsync = ON", nil)
		}
		return err
	})
}

type replicator struct{}

// quiet is Litestream's logger. What it would warn of comes back as an error.
var quiet = slog.New(slog.DiscardHandler)

// Replicate implements [backup.Replicator].
func (replicator) Replicate(ctx context.Context, job backup.Replication) (err error) {
	db := job.DB
	// Litestream puts the name into a URI as it is, and would open another file.
	if strings.ContainsAny(db.Path(), "%?#") {
		return errors.New("Litestream cannot open a database with %, ? or # in its path") //nolint:staticcheck // a name
	}
	folder := db.Path() + "-litestream"
	unlock, err := lock(ctx, folder)
	if err != nil {
		return err
	}
	defer unlock()
	staging := filepath.Join(folder, "staging")
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	reclaim, err := db.CedeCheckpoints(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, reclaim()) }()
	return newFollower(job, staging).run(ctx)
}

// lock keeps other processes from following the same database, since each would block the other's checkpoints.
// An empty database serves as the lock, which so works on every system and ends with its process.
func lock(ctx context.Context, folder string) (unlock func(), err error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	pool, err := sql.Open("sqlite", "file:"+filepath.Join(folder, "lock")+"?_txlock=exclusive")
	if err != nil {
		return nil, err
	}
	tx, err := pool.BeginTx(context.WithoutCancel(ctx), nil)
	if err == nil {
		return func() { _, _ = tx.Rollback(), pool.Close() }, nil
	}
	pool.Close()
	if isBusy(err) {
		return nil, backup.ErrCopiedElsewhere
	}
	return nil, err
}

func isBusy(err error) bool {
	e, ok := errors.AsType[*driver.Error](err)
	return ok && e.Code()&0xff == sqlite3.SQLITE_BUSY
}

// Rebuild implements [backup.Replicator].
func (replicator) Rebuild(ctx context.Context, from bucket.Folder, path string) (asOf time.Time, err error) {
	store := client{from}
	plan, err := litestream.CalcRestorePlan(ctx, store, 0, time.Time{}, quiet)
	if err != nil {
		return asOf, fmt.Errorf("files are missing at the store: %w", err)
	}
	last := plan[len(plan)-1]
	header, err := litestream.FetchLTXHeader(ctx, store, last)
	if err != nil {
		return asOf, err
	}
	options := litestream.NewRestoreOptions()
	options.OutputPath, options.TXID, options.IntegrityCheck = path, last.MaxTXID, litestream.IntegrityCheckQuick
	db := litestream.NewDB(path) // only for its logger
	db.SetLogger(quiet)
	return time.UnixMilli(header.Timestamp), litestream.NewReplicaWithClient(db, store).Restore(ctx, options)
}
