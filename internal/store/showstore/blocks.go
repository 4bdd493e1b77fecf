package showstore

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// InsertBlocks takes seats of shows off sale.
var InsertBlocks = sqldb.Insert("blocks", "show_id seat")

// ReadBlocks lists a show's seats that are off sale.
func ReadBlocks(ctx context.Context, r sqldb.Reader, show catalog.ID) ([]string, error) {
	return sqldb.Values[string](ctx, r, "SELECT seat FROM blocks WHERE show_id = $1", int64(show))
}

// OutOfUseAt lists the seats that are out of use on a show's screen.
func OutOfUseAt(ctx context.Context, r sqldb.Reader, show catalog.ID) ([]string, error) {
	return sqldb.Values[string](ctx, r,
		"SELECT seat FROM out_of_use WHERE screen_id = (SELECT screen_id FROM shows WHERE id = $1)", int64(show))
}
