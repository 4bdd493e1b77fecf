package store

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// ShowsChanged lists the shows that are no longer at the given versions, or that have a hold whose deadline has come.
func (s *Store) ShowsChanged(ctx context.Context, versions map[catalog.ID]int64, now time.Time) (changed []catalog.ID, err error) {
	ids := make([]int64, 0, len(versions))
	for id := range versions {
		ids = append(ids, int64(id))
	}
	var id, version, deadline int64
	err = s.db.Query(ctx, func(row sqldb.Row) error {
		err := row.Scan(&id, &version, &deadline)
		if version != versions[catalog.ID(id)] || deadline > 0 && deadline <= now.UnixMicro() {
			changed = append(changed, catalog.ID(id))
		}
		return err
	}, "SELECT show_id, version, next_deadline FROM show_heads WHERE show_id = ANY($1)", ids)
	return changed, err
}

// SeatsChangedSince lists, perhaps with repeats, the seats that any booking changed after a version
// has had. It reports false where the events cannot tell, or where there are more than limit of them.
func (s *Store) SeatsChangedSince(ctx context.Context, show catalog.ID, version, until int64, limit int) (seats []string, ok bool, err error) {
	if version > until || until-version > int64(limit) {
		return nil, false, nil
	}
	var events int64
	ok = true
	err = s.db.Query(ctx, func(row sqldb.Row) error {
		var kind string
		var stored []byte
		var details struct {
			booking.EventDetails
			Lines []booking.Line `json:"lines"` // of an event that is stored with its booking
		}
		err := errors.Join(row.Scan(&kind, &stored), json.Unmarshal(stored, &details))
		events, seats = events+1, append(append(seats, details.Seats...), details.Before...)
		for _, line := range details.Lines {
			seats = append(seats, line.Seat)
		}
		ok = ok && kind != string(booking.EventShowCancelled) // which blocks seats that it does not name
		return err
	}, "SELECT type, details FROM "+eventLog+" WHERE number <= $4", int64(show), version+1, int64(0), until)
	return seats, ok && events == until-version, err
}
