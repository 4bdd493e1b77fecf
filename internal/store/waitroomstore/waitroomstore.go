// Package waitroomstore keeps waiting rooms and the places in their queues.
package waitroomstore

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Queries are the package's queries on one store.
type Queries struct{ db sqldb.DB }

// New returns the queries of a store.
func New(st *store.Store) Queries { return Queries{st.Fenced()} }

// RoomRecord is a show's waiting room as it is stored. Queue is empty if nobody has joined.
type RoomRecord struct {
	Switch catalog.RoomSwitch
	Queue  string
	// Holds is how many the show has ever had.
	Holds int
}

// WaitingRoom reads a show's waiting room.
func (q Queries) WaitingRoom(ctx context.Context, show catalog.ID) (r RoomRecord, err error) {
	_, err = sqldb.Get(ctx, q.db, []any{(*string)(&r.Switch), &r.Queue, &r.Holds}, `
		SELECT COALESCE(switch, 'auto'), COALESCE(queue, ''), (SELECT count(*) FROM bookings WHERE show_id = $1)
		FROM shows LEFT JOIN waiting_rooms ON show_id = id WHERE id = $1`, int64(show))
	return r, err
}

// Tx is a transaction that has one waiting room to itself.
type Tx struct {
	tx   sqldb.Tx
	show int64
	// Queue is stored as work leaves it.
	Queue string
}

const addRoom = "INSERT INTO waiting_rooms VALUES ($1, 'auto', '') ON CONFLICT DO NOTHING"

// Edit runs work under the lock of a show's waiting room.
func (q Queries) Edit(ctx context.Context, show catalog.ID, work func(*Tx) error) error {
	return sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error {
		t := &Tx{tx: tx, show: int64(show)}
		if _, err := tx.Exec(ctx, addRoom, t.show); err != nil {
			return err
		}
		_, err := sqldb.Get(ctx, tx, []any{&t.Queue},
			"SELECT queue FROM waiting_rooms WHERE show_id = $1 FOR UPDATE", t.show)
		if err != nil {
			return err
		}
		before := t.Queue
		if err := work(t); err != nil || t.Queue == before {
			return err
		}
		return sqldb.RunIn(ctx, tx, "UPDATE waiting_rooms SET queue = $2 WHERE show_id = $1", t.show, t.Queue)
	})
}

// Numbers returns the number of each of these buyers that has one.
func (t *Tx) Numbers(ctx context.Context, buyers []string) (map[string]int, error) {
	return t.byName(ctx, "SELECT buyer, number FROM queue_places WHERE show_id = $1 AND buyer = ANY($2)", buyers)
}

// CountPlaces returns how many of the numbers above one were drawn by each of these clients.
func (t *Tx) CountPlaces(ctx context.Context, clients []string, above int) (map[string]int, error) {
	return t.byName(ctx, `SELECT client, count(*) FROM queue_places
		WHERE show_id = $1 AND client = ANY($2) AND number > $3 GROUP BY client`, clients, int64(above))
}

// byName runs a query of the show, the names and more, whose rows are a name and a number.
func (t *Tx) byName(ctx context.Context, query string, names []string, more ...any) (map[string]int, error) {
	if len(names) == 0 {
		return map[string]int{}, nil
	}
	return sqldb.Map[string, int](ctx, t.tx, query, append([]any{t.show, names}, more...)...)
}

// QueuePlace is a number that a buyer has drawn. Client is empty for the buyer of a trusted caller.
type QueuePlace struct {
	Buyer, Client string
	Number        int
}

var upsertPlaces = sqldb.Upsert("queue_places", "show_id buyer", "number client", "")

// PutPlaces gives buyers new numbers.
func (t *Tx) PutPlaces(ctx context.Context, places []QueuePlace) error {
	rows := upsertPlaces.WithCapacity(len(places))
	for _, p := range places {
		rows.Add(t.show, p.Buyer, int64(p.Number), p.Client)
	}
	return t.tx.Apply(ctx, rows)
}

// MoveSwitch moves the switch of a show's waiting room if it is at one of the positions from, and then revises the show.
func (q Queries) MoveSwitch(ctx context.Context, show catalog.ID, to catalog.RoomSwitch, from ...catalog.RoomSwitch) error {
	var positions []string
	for _, position := range from {
		positions = append(positions, string(position))
	}
	return sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error {
		if _, err := sqldb.Exists(ctx, tx, "SELECT version FROM show_heads WHERE show_id = $1 FOR UPDATE", int64(show)); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, addRoom, int64(show)); err != nil {
			return err
		}
		moved, err := tx.Exec(ctx, "UPDATE waiting_rooms SET switch = $2 WHERE show_id = $1 AND switch <> $2 AND switch = ANY($3)",
			int64(show), string(to), positions)
		if err != nil || moved == 0 {
			return err
		}
		return showstore.ReviseShows(ctx, tx, show)
	})
}

// DeleteOldRooms removes the waiting rooms of the shows that started before an instant, one at a time so that no sale waits long.
func (q Queries) DeleteOldRooms(ctx context.Context, before time.Time) error {
	shows, err := sqldb.Values[int64](ctx, q.db,
		"SELECT show_id FROM waiting_rooms WHERE (SELECT starts_at FROM shows WHERE id = show_id) < $1", before.UnixMicro())
	for i := 0; i < len(shows) && err == nil; i++ {
		_, err = sqldb.Exec(ctx, q.db, "DELETE FROM queue_places WHERE show_id = $1", shows[i])
		if err == nil {
			_, err = sqldb.Exec(ctx, q.db, "DELETE FROM waiting_rooms WHERE show_id = $1", shows[i])
		}
	}
	return err
}

// DeletePlaces removes, from every waiting room, the places of the buyers that digests gives for its show.
func (q Queries) DeletePlaces(ctx context.Context, digests func(catalog.ID) []string) error {
	shows, err := sqldb.Values[int64](ctx, q.db, "SELECT show_id FROM waiting_rooms")
	for i := 0; i < len(shows) && err == nil; i++ {
		const places = " FROM queue_places WHERE show_id = $1 AND buyer = ANY($2)"
		buyers, queued := digests(catalog.ID(shows[i])), false
		queued, err = sqldb.Exists(ctx, q.db, "SELECT number"+places, shows[i], buyers)
		if queued {
			_, err = sqldb.Exec(ctx, q.db, "DELETE"+places, shows[i], buyers)
		}
	}
	return err
}
