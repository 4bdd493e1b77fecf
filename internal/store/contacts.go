package store

import (
	"context"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// contactKey is what a booking is found by at the counter. It is empty for a hold that nobody has begun to pay for.
func contactKey(b *booking.Booking) string {
	if b.Contact == (booking.Contact{}) || len(b.Payments) == 0 && b.Total > 0 && !b.AtCounter {
		return ""
	}
	return names.SearchKey(b.Name + " " + b.Email + " " + b.Phone)
}

// BookingsByContact lists, by their show's start, those whose contact has each of the words, at a cinema's shows in a span of time.
func (s *Store) BookingsByContact(ctx context.Context, cinema catalog.ID, from, until time.Time, words string, limit int) ([]booking.ID, error) {
	var where conditions
	where.add("cinema_id = ? AND starts_at >= ? AND starts_at < ?", int64(cinema), from.UnixMicro(), until.UnixMicro())
	const has = "contact LIKE ?" + likeEscape
	for word := range strings.FieldsSeq(words) {
		where.add("("+has+" OR "+has+")", containing(names.SearchKey(names.UnicodeEmail(word))), containing(names.SearchKey(names.ASCIIEmail(word))))
	}
	sql, args := where.query("SELECT show_id, number FROM shows JOIN bookings ON show_id = shows.id", "ORDER BY starts_at, shows.id, number LIMIT ?", int64(limit))
	return search(ctx, s.db, func(row sqldb.Row, id *booking.ID) error { return row.Scan(&id.Show, &id.Number) }, sql, args)
}
