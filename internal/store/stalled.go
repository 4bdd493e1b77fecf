package store

import (
	"context"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// EndStalled frees the locks of any server that froze or vanished halfway through a request to the database.
// It returns the ids of the sessions that it ended, whose transactions are rolled back.
func (s *Store) EndStalled(ctx context.Context) (sessions []int64, err error) {
	query := s.db.Dialect().EndStalled
	if query == "" {
		return nil, nil
	}
	return sqldb.List(ctx, s.db, func(row sqldb.Row, session *int64) error { return row.Scan(session, new(bool)) }, query)
}
