// Package doorstore keeps the log of scans, and lists the tickets that a door may see.
package doorstore

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Queries are the package's queries on one store.
type Queries struct{ db sqldb.DB }

// New returns the queries of a store.
func New(st *store.Store) Queries { return Queries{st.Fenced()} }

// ScanRecord is one attempt at a door. Staff is zero for a scan through the API.
type ScanRecord struct {
	At      time.Time
	Staff   catalog.ID
	Verdict booking.Verdict
	Booking booking.ID
	Seat    string
}

// AddScan adds to a cinema's log of scans.
func (q Queries) AddScan(ctx context.Context, cinema catalog.ID, r ScanRecord) error {
	return sqldb.Run(ctx, q.db, "INSERT INTO scans VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
		int64(cinema), r.At.UnixMicro(), rand.Int64(), int64(r.Staff),
		string(r.Verdict), int64(r.Booking.Show), r.Booking.Number, r.Seat)
}

// Scans lists a cinema's scans before an instant, the newest first.
func (q Queries) Scans(ctx context.Context, cinema catalog.ID, before time.Time, limit int) ([]ScanRecord, error) {
	return sqldb.List(ctx, q.db, func(row sqldb.Row, r *ScanRecord) error {
		return sqldb.Scan(row, &r.At, &r.Staff, &r.Verdict, &r.Booking.Show, &r.Booking.Number, &r.Seat)
	}, "SELECT at, staff, verdict, show_id, booking, seat FROM scans WHERE cinema_id = $1 AND at < $2 ORDER BY at DESC LIMIT $3",
		int64(cinema), before.UnixMicro(), int64(limit))
}

// ShowsFrom lists a cinema's shows that start at or after an instant, by their start.
func (q Queries) ShowsFrom(ctx context.Context, cinema catalog.ID, from time.Time) ([]catalog.ID, error) {
	return sqldb.Values[catalog.ID](ctx, q.db,
		"SELECT id FROM shows WHERE cinema_id = $1 AND starts_at >= $2 ORDER BY starts_at", int64(cinema), from.UnixMicro())
}

// EachTicket calls each for every ticket that was ever issued for a show.
func (q Queries) EachTicket(ctx context.Context, show catalog.ID, each func(id booking.ID, line int)) error {
	return q.db.Query(ctx, func(row sqldb.Row) error {
		id := booking.ID{Show: show}
		var status booking.Status
		var d bookingstore.Details
		err := sqldb.Scan(row, &id.Number, &status, sqldb.FromJSON{Into: &d})
		for n, line := range d.Lines {
			if line.Kind == booking.TicketLine && (status == booking.Confirmed || line.Cancelled) {
				each(id, n)
			}
		}
		return err
	}, "SELECT number, status, details FROM bookings WHERE show_id = $1 AND status IN ('confirmed', 'cancelled')", int64(show))
}
