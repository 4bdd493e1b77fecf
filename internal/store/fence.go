package store

import (
	"context"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// ErrOutdated refuses a write to a database of a newer release.
var ErrOutdated = fault.New(fault.Unavailable,
	"a newer Usher has migrated the database, so this server can change nothing until it is upgraded")

// fenced is a database that takes no writes once a newer release has migrated it.
// Sales bypass it, and check the version in the query that reads their heads.
type fenced struct {
	sqldb.DB
	// conditional is full while a write with a precondition runs.
	conditional chan struct{}
}

func (f fenced) Begin(ctx context.Context, mode sqldb.Mode) (sqldb.Tx, error) {
	if mode != sqldb.Write {
		return f.DB.Begin(ctx, mode)
	}
	if p, given := ctx.Value(preconditionKey{}).(*precondition); given && !p.met {
		return f.beginConditional(ctx, p)
	}
	return f.beginWrite(ctx)
}

func (f fenced) beginWrite(ctx context.Context) (sqldb.Tx, error) {
	tx, err := f.DB.Begin(ctx, sqldb.Write)
	if err != nil {
		return nil, err
	}
	if err := checkSchema(ctx, tx); err != nil {
		tx.Rollback()
		return nil, err
	}
	return tx, nil
}

// CheckSchema fails if the database does not answer, or a newer release has migrated it.
func (s *Store) CheckSchema(ctx context.Context) error { return checkSchema(ctx, s.db) }

func checkSchema(ctx context.Context, r sqldb.Reader) error {
	var version int
	_, err := sqldb.Get(ctx, r, []any{&version}, "SELECT schema_version FROM installation WHERE id = 1")
	if version > Current.Version() {
		return ErrOutdated
	}
	return err
}
