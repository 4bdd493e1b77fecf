package store

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/usher-cinema/usher/catalog"
)

// openingColumns go with openingRow, in a query that joins shows and movies.
const openingColumns = "shows.opening, movies.opening, COALESCE((SELECT switch FROM waiting_rooms WHERE show_id = shows.id), '')"

type openingRow struct{ show, movie, position string }

func (r *openingRow) fields() []any { return []any{&r.show, &r.movie, &r.position} }

func (r *openingRow) decode(zone *time.Location) (salesStart time.Time, waitingRoom bool, err error) {
	var show, movie catalog.Opening
	err = errors.Join(decodeOpening(r.show, &show), decodeOpening(r.movie, &movie))
	opening := show.Or(movie)
	return opening.SalesStart(zone), catalog.RoomSwitch(r.position).Queues(opening), err
}

// encodeOpening stores nothing for the many shows that have no opening of their own.
func encodeOpening(o catalog.Opening) string {
	if o == (catalog.Opening{}) {
		return ""
	}
	return encode(o)
}

func decodeOpening(stored string, into *catalog.Opening) error {
	if stored == "" {
		return nil
	}
	return json.Unmarshal([]byte(stored), into)
}
