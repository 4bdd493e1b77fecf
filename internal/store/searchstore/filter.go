package searchstore

import (
	"cmp"
	"context"
	"math"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// ShowFilter is a search as the store takes it. Its cursor and limit are given apart, as a [Window].
type ShowFilter struct {
	catalog.Query
	// First and Last are the business days of the query, where it has them. Without a first, shows must be on sale at Now.
	First, Last, Now time.Time
}

// The kinds of label, each the first letter of its line in shows.labels.
const languageLabel, formatLabel, ratingLabel, tagLabel = "l", "f", "r", "t"

// hiddenMark begins the labels of a hidden show, where an index has it.
const hiddenMark = "h"

// isPublic is the condition on a show that it is not hidden.
const isPublic = "labels NOT LIKE '" + hiddenMark + "%'"

// label is a line of shows.labels with the breaks around it, or "" for a blank value.
func label(kind, value string) string {
	if key := names.SearchKey(value); key != "" {
		return "\n" + kind + key + "\n"
	}
	return ""
}

// LabelsOf is a show's labels column, which searches match.
func LabelsOf(d catalog.Details) string {
	labels := []string{"\n", label(languageLabel, d.Language), label(formatLabel, d.Format), label(ratingLabel, d.Rating)}
	if d.Visibility.Hidden() {
		labels[0] = hiddenMark + "\n"
	}
	for _, tag := range d.Tags {
		labels = append(labels, label(tagLabel, tag))
	}
	return strings.ReplaceAll(strings.Join(labels, ""), "\n\n", "\n")
}

// whereShows is what a filter asks of a show, all but its title and the earliest start. An index takes
// only one lower bound, so the caller adds that together with its own.
func (q Queries) whereShows(ctx context.Context, f ShowFilter) (where *sqldb.Where, earliest int64, err error) {
	where, cinemas, err := q.wherePlace(ctx, f)
	if err != nil {
		return nil, 0, err
	}
	earliest, err = q.narrowShows(ctx, where, cinemas, f)
	return where, earliest, err
}

// narrowShows adds to the place all else that [Queries.whereShows] asks.
func (q Queries) narrowShows(ctx context.Context, where, cinemas *sqldb.Where, f ShowFilter) (earliest int64, err error) {
	if !f.Hidden {
		where.Add(isPublic)
	}
	if f.MovieID != 0 {
		where.Add("movie_id = ?", int64(f.MovieID))
	}
	whereKind(where, f)
	if f.Reference != "" {
		where.Add("shows.id IN (SELECT id FROM shows WHERE cinema_id IN (SELECT id FROM cinemas) AND reference = ? AND reference <> '')",
			names.Tidy(f.Reference))
	} else if f.First.IsZero() {
		earliest, err = q.whereOnSale(ctx, where, cinemas, f.Now)
	}
	if err == nil && (!f.First.IsZero() || !f.Last.IsZero()) {
		var begins int64
		begins, err = q.whereDays(ctx, where, cinemas, f.First, cmp.Or(f.Last, lastDay))
		earliest = max(earliest, begins)
	}
	if !f.Cancelled || f.Together > 0 {
		where.Add("(SELECT together FROM show_heads WHERE show_id = shows.id AND cancelled_at = 0) >= ?", int64(f.Together))
	}
	return earliest, err
}

// whereKind adds the labels and the size of the party. The search ends where the last show that has those starts.
func whereKind(where *sqldb.Where, f ShowFilter) {
	var kind sqldb.Where
	lines := []string{
		label(languageLabel, f.Language), label(formatLabel, f.Format), label(ratingLabel, f.Rating), label(tagLabel, f.Tag),
	}
	for _, line := range lines {
		if line != "" {
			kind.Add("labels LIKE ?"+sqldb.LikeEscape, sqldb.Containing(line))
		}
	}
	if f.Together > 0 {
		kind.Add("widest >= ?", int64(f.Together))
	}
	if kind.Terms == nil {
		return
	}
	terms := strings.Join(kind.Terms, " AND ")
	where.Add(terms, kind.Args...)
	if f.Last.IsZero() { // an index takes only one upper bound
		where.Add("starts_at <= (SELECT max(shown_until) FROM show_kinds WHERE "+terms+")", kind.Args...)
	}
}

// wherePlace is the filter's place, for shows and for cinemas. For shows it is one condition,
// on the cinema or else on the city, which leaves no doubt about the index.
func (q Queries) wherePlace(ctx context.Context, f ShowFilter) (shows, cinemas *sqldb.Where, err error) {
	cinemas, err = q.inCity(ctx, f.City)
	if err != nil {
		return nil, nil, err
	}
	if f.CinemaID == 0 && strings.TrimSpace(f.Cinema) == "" {
		return cinemas.Clone(), cinemas, nil
	}
	if f.CinemaID != 0 {
		cinemas.Add("id = ?", int64(f.CinemaID))
	}
	whereNamed(cinemas, f.Cinema)
	sql, args := cinemas.SQL("SELECT id FROM cinemas", "")
	ids, err := sqldb.Values[int64](ctx, q.db, sql, args...)
	shows = &sqldb.Where{}
	shows.In("cinema_id", ids)
	return shows, cinemas, err
}

// whereOnSale gives the index a first instant that is early enough for every cinema, and then narrows it for each.
func (q Queries) whereOnSale(ctx context.Context, where, cinemas *sqldb.Where, now time.Time) (earliest int64, err error) {
	var least, most int64
	sql, args := cinemas.SQL("SELECT coalesce(min(sales_close), 0), coalesce(max(sales_close), 0) FROM cinemas", "")
	_, err = sqldb.Get(ctx, q.db, []any{&least, &most}, sql, args...)
	where.Add("(starts_at > ? OR starts_at - (SELECT sales_close FROM cinemas WHERE cinemas.id = cinema_id) > ?)",
		now.UnixMicro()+most, now.UnixMicro())
	return now.UnixMicro() + least, err
}

// lastDay ends a range that is left open.
var lastDay = time.Date(9999, time.December, 31, 0, 0, 0, 0, time.UTC)

// whereDays is [Queries.whereOnSale] for a range of business days.
func (q Queries) whereDays(ctx context.Context, where, cinemas *sqldb.Where, first, last catalog.Day) (earliest int64, err error) {
	calendars, err := q.calendars(ctx, cinemas)
	earliest, latest := int64(math.MaxInt64), int64(0)
	var ranges sqldb.Where
	for _, c := range calendars {
		begins, ends := c.DayBegins(first).UnixMicro(), c.DayBegins(last.AddDate(0, 0, 1)).UnixMicro()
		earliest, latest = min(earliest, begins), max(latest, ends)
		var own sqldb.Where
		own.Add("starts_at >= ? AND starts_at < ?", begins, ends)
		c.narrow(&own)
		ranges.Add(strings.Join(own.Terms, " AND "), own.Args...)
	}
	where.Add("starts_at < ?", latest)
	if len(calendars) > 1 {
		// As a CASE, the ranges do not tempt the planner to read each from the index and sort the results.
		where.Add("CASE WHEN "+strings.Join(ranges.Terms, " OR ")+" THEN 1 END = 1", ranges.Args...)
	}
	return earliest, err
}
