// Package store opens and migrates Usher's database, and keeps the settings. Each area's queries are in a
// package below it, such as salestore or staffstore, and are written once for both databases.
package store

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/usher-cinema/usher/internal/store/postgres"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/store/sqlite"
)

// Store is an open, migrated database.
type Store struct {
	db fenced
	// caches has a value for each type that Cache was asked for.
	caches sync.Map
}

// IsPostgres reports whether location names a PostgreSQL database and not a SQLite file.
func IsPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// Connect opens a SQLite file or a postgres:// URL as it is.
func Connect(ctx context.Context, location string) (sqldb.DB, error) {
	switch {
	case IsPostgres(location):
		return postgres.Open(ctx, location)
	case location == "", strings.Contains(location, "://"):
		return nil, errors.New("the database must be a file name or a postgres:// URL")
	}
	return sqlite.Open(ctx, location)
}

// Connect is the function of that name, but leaves a SQLite file from a newer release unopened.
func (s *Schema) Connect(ctx context.Context, location string) (sqldb.DB, error) {
	var version int
	if !strings.Contains(location, "://") {
		// A file that is missing, new or unreadable is for Connect to deal with.
		_ = sqlite.Peek(ctx, location, func(r sqldb.Reader) (err error) {
			version, err = schemaVersion(ctx, r)
			return err
		})
	}
	if err := s.Check("database", version); err != nil {
		return nil, err
	}
	return Connect(ctx, location)
}

// ConnectToRead is Connect for a backup, which may be taken from a PostgreSQL that is not safe to sell on.
func (s *Schema) ConnectToRead(ctx context.Context, location string) (sqldb.DB, error) {
	if IsPostgres(location) {
		return postgres.OpenToRead(ctx, location)
	}
	return s.Connect(ctx, location)
}

// Open connects to a database of this release, or to an empty one, which it gives its schema.
func Open(ctx context.Context, location string) (*Store, error) {
	return Current.Open(ctx, location, nil)
}

// Open is the function of that name, but with a BeforeUpgrade also migrates the database of an older release.
func (s *Schema) Open(ctx context.Context, location string, before BeforeUpgrade) (*Store, error) {
	db, err := s.Connect(ctx, location)
	if err != nil {
		return nil, err
	}
	if err := s.migrate(ctx, db, before); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return New(db), nil
}

// New returns a store on a database that is migrated already.
func New(db sqldb.DB) *Store { return &Store{db: fenced{db, make(chan struct{}, 1)}} }

// Cache returns the store's one T, in which a package keeps what all its queries on that store remember.
func Cache[T any](s *Store) *T {
	cache, _ := s.caches.LoadOrStore(reflect.TypeFor[T](), new(T))
	return cache.(*T)
}

// Fenced returns the database for queries. It refuses writes once a newer release has migrated it.
func (s *Store) Fenced() sqldb.DB { return s.db }

// DB returns the database beneath, without the fence, for those who check the schema themselves or need not.
func (s *Store) DB() sqldb.DB { return s.db.DB }

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// EndStalled frees the locks of any server that froze or vanished halfway through a request to the database.
// It returns the ids of the sessions that it ended, whose transactions are rolled back.
func (s *Store) EndStalled(ctx context.Context) (sessions []int64, err error) {
	query := s.db.Dialect().EndStalled
	if query == "" {
		return nil, nil
	}
	return sqldb.List(ctx, s.db, func(row sqldb.Row, session *int64) error { return row.Scan(session, new(bool)) }, query)
}

// Clock returns the database's time, or zero if it has no clock of its own.
func (s *Store) Clock(ctx context.Context) (now time.Time, err error) {
	_, err = sqldb.Get(ctx, s.db, []any{&now}, "SELECT "+cmp.Or(s.db.Dialect().Clock, "0"))
	return now, err
}

// Scrub removes what has been deleted from the database's files. If a long read is in the way, that is left for the next call.
func (s *Store) Scrub(ctx context.Context) error {
	if err := s.db.Scrub(ctx); !errors.Is(err, sqldb.ErrContended) {
		return err
	}
	return nil
}
