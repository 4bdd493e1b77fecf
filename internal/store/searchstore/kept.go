package searchstore

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// KeepingSeats lists the cinemas that may keep seats or places for a channel.
func (q Queries) KeepingSeats(ctx context.Context) ([]*catalog.Cinema, error) {
	return sqldb.List(ctx, q.db, showstore.ScanCinema, showstore.SelectCinemas+" WHERE cinemas.policies LIKE $1", `%"kept_%`)
}

// Versions returns those of some shows.
func (q Queries) Versions(ctx context.Context, shows []catalog.ID) (map[catalog.ID]int64, error) {
	versions := make(map[catalog.ID]int64, len(shows))
	_, err := sqldb.List(ctx, q.db, func(row sqldb.Row, show *catalog.ID) error {
		var version int64
		err := sqldb.Scan(row, show, &version)
		versions[*show] = version
		return err
	}, "SELECT show_id, version FROM show_heads WHERE show_id = ANY($1)", sqldb.SortedIDs(shows))
	return versions, err
}
