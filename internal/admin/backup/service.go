package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/postgres"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// DefaultKeep is how many nightly backups are kept unless the operator says otherwise.
const DefaultKeep = 7

// Options say where the nightly backups go. The zero value makes none.
type Options struct {
	Folder string
	// Prefix begins the files' names, so that databases can share a folder.
	Prefix string
	Keep   int
	// AllowPrivate lets the store be on this machine or its network.
	AllowPrivate bool
}

// OptionsFor fills in the library's defaults. A negative keep makes no backups, and so does PostgreSQL without a folder.
func OptionsFor(location, folder string, keep int) Options {
	nightly := Options{Folder: folder, Prefix: "usher", Keep: cmp.Or(keep, DefaultKeep)}
	switch {
	case keep < 0:
		return Options{}
	case !store.IsPostgres(location):
		nightly.Folder = cmp.Or(folder, FolderFor(location))
		nightly.Prefix = strings.TrimSuffix(filepath.Base(location), ".db")
	}
	return nightly
}

// FolderFor is where a database's backups go by default: beside a SQLite file, and for PostgreSQL in the working directory.
// It has the database's name, so that the backups of a copy push out none of the original's.
func FolderFor(location string) string {
	if store.IsPostgres(location) {
		location = url.PathEscape(postgres.Name(location))
	}
	return location + ".backups"
}

// Service makes the backups of a running server.
type Service struct {
	Options
	// Paused reports whether the database may be a copy of one that is still served.
	Paused func() bool

	showStore showstore.Queries
	store     *store.Store
	now       func() time.Time
	// streaming is locked by Write. Each backup takes room on the disk for as long as its reader takes.
	streaming     sync.Mutex
	local, remote series
	copier        copier
	// warnAgainAt holds warnings back where the database cannot.
	warnAgainAt time.Time
}

// New returns a service. Nothing happens by itself: run Copy, and call Nightly, SendNightly and Warn from time to time.
func New(st *store.Store, now func() time.Time, o Options) *Service {
	return &Service{
		Options: o, Paused: func() bool { return false }, showStore: showstore.New(st), store: st, now: now,
		local: series{store: st, setting: store.NightlySetting}, remote: series{store: st, setting: store.RemoteNightlySetting},
		copier: copier{changed: make(chan struct{}, 1)},
	}
}

var errBusy = &fault.Error{
	Code: fault.Unavailable, RetryAfter: time.Minute, Message: "another backup is being downloaded: try again when it is done",
}

// Write streams a fresh backup. While one is under way, another fails with [fault.Unavailable] and writes nothing.
func (s *Service) Write(ctx context.Context, w io.Writer) error {
	if !s.streaming.TryLock() {
		return errBusy
	}
	defer s.streaming.Unlock()
	_, err := Write(ctx, s.store.DB(), w, s.now(), nil)
	return err
}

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
