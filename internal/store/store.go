// Package store keeps Usher's data: the SQL, a file to a subject, written once for both databases.
package store

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/usher-cinema/usher/internal/store/postgres"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/store/sqlite"
)

// Store is an open, migrated database.
type Store struct {
	db fenced
	// plans shares each plan among the shows in memory that use it: its id, and the digest of its seats, to a weak.Pointer[catalog.Plan].
	plans              sync.Map
	oneHead, manyHeads [4]string
	subscriptions      atomic.Pointer[subscriptions]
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
func New(db sqldb.DB) *Store {
	s := &Store{db: fenced{db}, oneHead: headQueries(db.Dialect(), "= $1"), manyHeads: headQueries(db.Dialect(), "= ANY($1)")}
	s.subscriptions.Store(&subscriptions{version: -1})
	return s
}

// DB returns the database beneath, for checks that must go round the store.
func (s *Store) DB() sqldb.DB { return s.db.DB }

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }
