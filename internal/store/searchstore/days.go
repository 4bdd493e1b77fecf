package searchstore

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// calendar is a time zone and a start of day, which together say where a cinema's business days begin.
type calendar struct {
	catalog.Cinema
	// alone is set if no cinema of the search has another calendar.
	alone bool
}

// calendars lists those of some cinemas.
func (q Queries) calendars(ctx context.Context, cinemas *sqldb.Where) ([]calendar, error) {
	sql, args := cinemas.SQL("SELECT DISTINCT timezone, day_start FROM cinemas", "")
	found, err := sqldb.List(ctx, q.db, func(row sqldb.Row, c *calendar) error {
		var dayStart int64
		err := sqldb.Scan(row, &c.Zone, &dayStart)
		c.DayStart = new(time.Duration(dayStart) * time.Microsecond)
		return err
	}, sql, args...)
	if len(found) == 1 {
		found[0].alone = true
	}
	return found, err
}

// narrow keeps the shows of the cinemas that have the calendar.
func (c *calendar) narrow(shows *sqldb.Where) {
	if !c.alone {
		shows.Add("(SELECT 1 FROM cinemas WHERE cinemas.id = cinema_id AND timezone = ? AND day_start = ?) = 1",
			c.Zone.String(), c.DayClock().Microseconds())
	}
}

// SearchDays lists the first business days, from one on, on which a show matches, whatever its title.
func (q Queries) SearchDays(ctx context.Context, f ShowFilter, from catalog.Day, limit int) (days []string, err error) {
	shows, cinemas, err := q.wherePlace(ctx, f)
	if err != nil {
		return nil, err
	}
	earliest, err := q.narrowShows(ctx, shows, cinemas, f)
	if err != nil {
		return nil, err
	}
	calendars, err := q.calendars(ctx, cinemas)
	if err != nil {
		return nil, err
	}
	for _, c := range calendars {
		own := shows.Clone()
		c.narrow(own)
		begins := max(earliest, c.DayBegins(from).UnixMicro())
		found, err := q.daysWithShows(ctx, own, &c, begins, limit)
		if err != nil {
			return nil, err
		}
		days = append(days, found...)
	}
	slices.Sort(days)
	days = slices.Compact(days)
	return days[:min(len(days), limit)], nil
}

// daysWithShows finds at least so many days from an instant on, unless there are fewer.
// It asks for the first show after the beginning of each day, so that no more of the programme is read than is listed.
func (q Queries) daysWithShows(ctx context.Context, shows *sqldb.Where, c *calendar, from int64, limit int) (days []string, err error) {
	shows.Add("starts_at >= beginnings.column1")
	for len(days) < limit {
		first, beginnings := c.BusinessDay(time.UnixMicro(from)), []any{from}
		for i := 1; i < limit; i++ {
			beginnings = append(beginnings, c.DayBegins(first.AddDate(0, 0, i)).UnixMicro())
		}
		values := strings.Repeat(", (CAST(? AS BIGINT))", limit)[1:]
		sql, args := shows.SQL("SELECT coalesce((SELECT starts_at FROM shows",
			"ORDER BY starts_at LIMIT 1), 0) FROM (VALUES"+values+") AS beginnings ORDER BY beginnings.column1", beginnings...)
		starts, err := sqldb.Find(ctx, q.db, func(row sqldb.Row, start *int64) error { return row.Scan(start) }, sql, args)
		if err != nil {
			return nil, err
		}
		for _, start := range slices.Compact(starts) {
			if start == 0 {
				return days, nil
			}
			day := c.BusinessDay(time.UnixMicro(start))
			days, from = append(days, day.Format(time.DateOnly)), c.DayBegins(day.AddDate(0, 0, 1)).UnixMicro()
		}
	}
	return days, nil
}
