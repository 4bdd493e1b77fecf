package tillstore

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Invoiced lists, oldest first, the orders at a cinema that have a payment on invoice which is still to be paid.
func (q Queries) Invoiced(ctx context.Context, cinema catalog.ID) ([]booking.ID, error) {
	return sqldb.Find(ctx, q.db, scanID, `SELECT stream_id, order_number FROM payments WHERE invoiced > 0 AND `+store.CinemaOfStream+` = $1
		GROUP BY stream_id, order_number ORDER BY min(number)`, []any{int64(cinema)})
}

func scanID(row sqldb.Row, id *booking.ID) error { return row.Scan(&id.Show, &id.Number) }
