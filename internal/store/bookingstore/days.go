package bookingstore

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Days is a range of business days. An end that is zero is open.
type Days struct{ First, Last catalog.Day }

// maxInstant, in the year 4253, ends a range that is left open.
const maxInstant = 1 << 56

// span is the instants from one until before another.
type span struct{ from, until int64 }

// period is some Days as instants, each with the cinemas that they hold for. It is nil for all time.
type period map[span][]int64

func (q Queries) period(ctx context.Context, d Days) (period, error) {
	if d == (Days{}) {
		return nil, nil
	}
	p, last := period{}, cmp.Or(d.Last, sqldb.Time(maxInstant, time.UTC))
	err := q.db.Query(ctx, func(row sqldb.Row) error {
		var c catalog.Cinema
		var dayStart int64
		if err := sqldb.Scan(row, &c.ID, &c.Zone, &dayStart); err != nil {
			return err
		}
		c.DayStart = new(time.Duration(dayStart) * time.Microsecond)
		s := span{c.DayBegins(d.First).UnixMicro(), c.DayBegins(last.AddDate(0, 0, 1)).UnixMicro()}
		p[s] = append(p[s], int64(c.ID))
		return nil
	}, "SELECT id, timezone, day_start FROM cinemas")
	return p, err
}

// bounds takes in the days of all cinemas.
func (p period) bounds() span {
	all := span{from: math.MaxInt64}
	for s := range p {
		all = span{min(all.from, s.from), max(all.until, s.until)}
	}
	return all
}

// narrow keeps the rows whose instant is within the days of their cinema. Both are SQL expressions.
func (p period) narrow(where *sqldb.Where, instant, cinema string) {
	within, all := instant+" >= ? AND "+instant+" < ?", p.bounds()
	where.Add(within, all.from, all.until)
	if len(p) < 2 {
		return
	}
	var each sqldb.Where
	for s, cinemas := range p {
		each.Add(within+" AND "+cinema+" = ANY(?)", s.from, s.until, cinemas)
	}
	// As a CASE, the ranges do not tempt the planner to read each from an index and sort the results.
	where.Add("CASE WHEN "+strings.Join(each.Terms, " OR ")+" THEN 1 END = 1", each.Args...)
}

// maxVersion is more than any stream's, even after the leaps of many restores.
const maxVersion = 1 << 40

// madeIn keeps the bookings or the orders that were made in a period. An index on that instant would slow every hold.
// But a number is the instant plus the stream's version, so the key finds them: see [Queries.changedSince].
func madeIn(where *sqldb.Where, p period, cinema string) {
	if p == nil {
		return
	}
	all := p.bounds()
	where.Add("number >= ? AND number < ?", all.from, all.until+maxVersion)
	p.narrow(where, "created_at", cinema)
}

// byChangedStreams reports whether a list goes by [Queries.changedSince]. One of a person or of a show has a shorter way.
func (f BookingFilter) byChangedStreams() bool {
	return f.Made != (Days{}) && !f.personal() && f.Show == 0
}

// changedSince keeps a list that follows an id to the streams that have changed since a period began.
func (q Queries) changedSince(where *sqldb.Where, p period, f BookingFilter, after booking.ID) {
	if !f.byChangedStreams() {
		return
	}
	streams := "SELECT show_id FROM show_heads WHERE clock >= ? AND show_id BETWEEN ? AND ?"
	if f.streams > 0 {
		streams += " ORDER BY show_id DESC LIMIT " + strconv.Itoa(f.streams)
	}
	where.Add(q.showByShow("("+streams+")"), max(1, p.bounds().from), int64(f.Stop.Show), cmp.Or(int64(after.Show), math.MaxInt64))
}

// shownIn keeps the bookings whose shows start in a period.
func shownIn(where *sqldb.Where, p period) {
	if p == nil {
		return
	}
	var shows sqldb.Where
	p.narrow(&shows, "starts_at", "cinema_id")
	where.Add("show_id IN (SELECT id FROM shows WHERE "+strings.Join(shows.Terms, " AND ")+")", shows.Args...)
}
