package store

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

var insertBlocks = sqldb.Insert("blocks", "show_id seat")

func (t *SaleTx) blocks(ctx context.Context, show catalog.ID) ([]string, error) {
	return sqldb.Values[string](ctx, t.tx, "SELECT seat FROM blocks WHERE show_id = $1", int64(show))
}

// OutOfUseAt lists the seats that are out of use on a show's screen.
func (s *Store) OutOfUseAt(ctx context.Context, show catalog.ID) ([]string, error) {
	return outOfUseAt(ctx, s.db, show)
}

func outOfUseAt(ctx context.Context, r sqldb.Reader, show catalog.ID) ([]string, error) {
	return sqldb.Values[string](ctx, r, "SELECT seat FROM out_of_use WHERE screen_id = (SELECT screen_id FROM shows WHERE id = $1)", int64(show))
}

func (t *SaleTx) replaceBlocks(ctx context.Context, show *rules.Show) error {
	if _, err := t.tx.Exec(ctx, "DELETE FROM blocks WHERE show_id = $1", int64(show.ID)); err != nil {
		return err
	}
	rows := insertBlocks.Rows()
	for _, seat := range show.Blocked() {
		rows.Add(int64(show.ID), seat)
	}
	return t.tx.Apply(ctx, rows)
}

// BlockedAmong returns those of a show's seats that are off sale.
func (s *Store) BlockedAmong(ctx context.Context, show catalog.ID, seats []string) ([]string, error) {
	return sqldb.Values[string](ctx, s.db, "SELECT seat FROM blocks WHERE show_id = $1 AND seat = ANY($2) ORDER BY seat", int64(show), seats)
}
