package catalogstore

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// ShowSales says how far a show has been sold.
type ShowSales struct {
	// Taken counts the seats that are held, sold or blocked, other than for being out of use on the screen.
	Taken int
	// Booked is set if the show has such seats, or ever had a hold or a booking.
	Booked bool
}

// LockSales stops the sale of these shows until a writing transaction ends, and returns how it stands.
func (t ShowTx) LockSales(ctx context.Context, shows []catalog.ID) (map[catalog.ID]ShowSales, error) {
	sales := make(map[catalog.ID]ShowSales, len(shows))
	ids := sqldb.SortedIDs(shows)
	var id catalog.ID
	var taken, booked int
	err := sqldb.Each(ctx, t.tx, []any{&id}, func() { sales[id] = ShowSales{} },
		"SELECT show_id FROM show_heads WHERE show_id = ANY($1) ORDER BY show_id"+t.forUpdate, ids)
	if err != nil {
		return nil, err
	}
	// Only a statement that begins after the wait for the locks sees the bookings made during it.
	return sales, sqldb.Each(ctx, t.tx, []any{&id, &taken, &booked}, func() {
		sales[id] = ShowSales{Taken: taken, Booked: taken+booked > 0}
	}, `SELECT show_id, CASE taken WHEN 0 THEN 0 ELSE taken - `+idleBlocks+` END,
		coalesce((SELECT 1 FROM bookings WHERE bookings.show_id = show_heads.show_id LIMIT 1), 0)
		FROM show_heads WHERE show_id = ANY($1)`, ids)
}

// SeatsInBookings counts the seats of each show that are sold or held. Blocked ones are not among them.
func (t ShowTx) SeatsInBookings(ctx context.Context, shows []catalog.ID) (map[catalog.ID]int, error) {
	return sqldb.Map[catalog.ID, int](ctx, t.tx,
		"SELECT show_id, count(*) FROM show_seats WHERE show_id = ANY($1) GROUP BY show_id", sqldb.SortedIDs(shows))
}

// HadBuyers reports whether anybody has ever held, bought or waited for a seat of a show.
// A writing transaction keeps that so until it ends.
func (t ShowTx) HadBuyers(ctx context.Context, show catalog.ID) (bool, error) {
	if _, err := t.LockSales(ctx, []catalog.ID{show}); err != nil {
		return false, err
	}
	return sqldb.Exists(ctx, t.tx, `SELECT 1
		WHERE EXISTS (SELECT 1 FROM bookings WHERE show_id = $1) OR EXISTS (SELECT 1 FROM waitlist WHERE show_id = $1)`, int64(show))
}

// HasOrders reports whether a cinema has a gift card, or an order that is more than a booking.
func (t ShowTx) HasOrders(ctx context.Context, cinema catalog.ID) (bool, error) {
	return sqldb.Exists(ctx, t.tx, `SELECT 1
		WHERE EXISTS (SELECT 1 FROM orders WHERE cinema_id = $1) OR EXISTS (SELECT 1 FROM gift_cards WHERE cinema_id = $1)`, int64(cinema))
}
