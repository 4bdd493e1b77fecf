package store

import (
	"context"
	"errors"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// errUndo rolls back a transaction in which nothing went wrong.
var errUndo = errors.New("undo")

// writeOrUndo is a writing transaction whose work may end in errUndo.
func (s *Store) writeOrUndo(ctx context.Context, work func(sqldb.Tx) error) error {
	if err := sqldb.Transact(ctx, s.db, sqldb.Write, work); !errors.Is(err, errUndo) {
		return err
	}
	return nil
}
