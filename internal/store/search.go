package store

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// The kinds of label, each the first letter of its line in shows.labels.
const languageLabel, formatLabel, ratingLabel, tagLabel = "l", "f", "r", "t"

// label is a line of shows.labels with the breaks around it, or "" for a blank value.
func label(kind, value string) string {
	if key := catalog.SearchKey(value); key != "" {
		return "\n" + kind + key + "\n"
	}
	return ""
}

func labelsOf(d catalog.Details) string {
	labels := []string{"\n", label(languageLabel, d.Language), label(formatLabel, d.Format), label(ratingLabel, d.Rating)}
	for _, tag := range d.Tags {
		labels = append(labels, label(tagLabel, tag))
	}
	return strings.ReplaceAll(strings.Join(labels, ""), "\n\n", "\n")
}

// ShowFilter is a search as the store takes it. Its cursor and limit are given apart, as a [Window].
type ShowFilter struct {
	catalog.Query
	// Day is the date of the query, if it has one, at midnight in UTC. Without one, shows must be on sale at Now.
	Day, Now time.Time
}

// SearchShows lists shows by their start.
func (s *Store) SearchShows(ctx context.Context, f ShowFilter, w Window) ([]catalog.Listing, error) {
	var where conditions
	if err := s.whereShows(ctx, &where, f, w.After); err != nil {
		return nil, err
	}
	if title := catalog.SearchKey(f.Movie); title != "" {
		var titled conditions
		titled.contains("search", title)
		sql, args := titled.query("SELECT id FROM movies", "")
		movies, err := s.listIDs(ctx, sql, args...)
		if err != nil {
			return nil, err
		}
		where.oneOf("movie_id", movies)
	}
	// The page is chosen first, so that names are looked up for its shows alone.
	sql, args := where.query(listingQuery+" WHERE shows.id IN (SELECT id FROM shows",
		"ORDER BY starts_at, id LIMIT ?) ORDER BY shows.starts_at, shows.id", int64(w.Limit))
	return sqldb.List(ctx, s.db, scanListing, sql, args...)
}

// SearchMovies lists the movies that have a show that matches, by the [catalog.SearchKey] of their titles.
func (s *Store) SearchMovies(ctx context.Context, f ShowFilter, w Window) ([]catalog.Movie, error) {
	var where conditions
	if err := s.whereShows(ctx, &where, f, Position{}); err != nil {
		return nil, err
	}
	where.add("movie_id = movies.id")
	sql, args := where.query("SELECT id, title FROM movies WHERE (SELECT 1 FROM shows",
		`LIMIT 1) = 1 AND search LIKE ? ESCAPE '\' AND (search, id) > (?, ?) ORDER BY search, id LIMIT ?`,
		"%"+likeEscapes.Replace(catalog.SearchKey(f.Movie))+"%", w.After.Key, w.After.ID, int64(w.Limit))
	return sqldb.List(ctx, s.db, func(row sqldb.Row, m *catalog.Movie) error { return row.Scan(&m.ID, &m.Title) }, sql, args...)
}

// whereShows adds what a filter asks of a show, all but its title.
func (s *Store) whereShows(ctx context.Context, where *conditions, f ShowFilter, after Position) error {
	if err := s.whereNamed(ctx, where, "city_id", "cities", f.City); err != nil {
		return err
	}
	if err := s.whereNamed(ctx, where, "cinema_id", "cinemas", f.Cinema); err != nil {
		return err
	}
	if f.CinemaID != 0 {
		where.add("cinema_id = ?", int64(f.CinemaID))
	}
	if f.MovieID != 0 {
		where.add("movie_id = ?", int64(f.MovieID))
	}
	for _, line := range []string{label(languageLabel, f.Language), label(formatLabel, f.Format), label(ratingLabel, f.Rating), label(tagLabel, f.Tag)} {
		if line != "" {
			where.contains("labels", line)
		}
	}
	where.add("widest >= ?", int64(f.Together))
	if err := s.whereStarts(ctx, where, f, after); err != nil {
		return err
	}
	where.add("(SELECT together FROM show_heads WHERE show_id = shows.id AND cancelled_at = 0) >= ?", int64(f.Together))
	return nil
}

// whereStarts gives the index a range of instants that is wide enough for every cinema, and then narrows it for each.
func (s *Store) whereStarts(ctx context.Context, where *conditions, f ShowFilter, after Position) error {
	const widestOffset, day = 15 * time.Hour, 24 * time.Hour
	if f.Date != "" {
		where.add("starts_at >= ? AND starts_at < ? AND local_day = ?", max(after.Start, f.Day.Add(-widestOffset).UnixMicro()),
			f.Day.Add(day+widestOffset).UnixMicro(), f.Day.Format(time.DateOnly))
	} else {
		var least, most int64
		if _, err := sqldb.Get(ctx, s.db, []any{&least, &most}, "SELECT coalesce(min(sales_close), 0), coalesce(max(sales_close), 0) FROM cinemas"); err != nil {
			return err
		}
		now := f.Now.UnixMicro()
		where.add("starts_at >= ?", max(after.Start, now+least+1))
		where.add("(starts_at > ? OR starts_at - (SELECT sales_close FROM cinemas WHERE cinemas.id = cinema_id) > ?)", now+most, now)
	}
	if after.Start != 0 {
		where.add("(starts_at <> ? OR shows.id > ?)", after.Start, after.ID)
	}
	return nil
}

const listingQuery = `
	SELECT shows.id, movies.title, movies.id, cinemas.name, cinemas.id, screens.name, cities.name, cinemas.currency,
		cinemas.timezone, cinemas.sales_close, shows.starts_at, shows.details, shows.capacity,
		show_heads.taken, show_heads.together, show_heads.cancelled_at
	FROM shows
	JOIN show_heads ON show_heads.show_id = shows.id
	JOIN movies ON movies.id = shows.movie_id
	JOIN cinemas ON cinemas.id = shows.cinema_id
	JOIN screens ON screens.id = shows.screen_id
	JOIN cities ON cities.id = shows.city_id`

func scanListing(row sqldb.Row, l *catalog.Listing) error {
	var timezone string
	var salesClose, start, cancelledAt int64
	var details []byte
	var taken int
	err := row.Scan(&l.ID, &l.Movie, &l.MovieID, &l.Cinema, &l.CinemaID, &l.Screen, &l.City, &l.Currency,
		&timezone, &salesClose, &start, &details, &l.Seats, &taken, &l.SeatsTogether, &cancelledAt)
	if err != nil {
		return err
	}
	local, err := zone(timezone)
	if err != nil {
		return err
	}
	l.StartsAt, l.SalesEndAt = sqldb.Time(start, local), sqldb.Time(start-salesClose, local)
	l.SeatsAvailable, l.Cancelled = l.Seats-taken, cancelledAt != 0
	return json.Unmarshal(details, &l.Details)
}

// Listing returns a show as a search would, even a cancelled or a past one.
func (s *Store) Listing(ctx context.Context, id catalog.ID) (catalog.Listing, error) {
	found, err := sqldb.List(ctx, s.db, scanListing, listingQuery+" WHERE shows.id = $1", int64(id))
	if err != nil {
		return catalog.Listing{}, err
	}
	if len(found) == 0 {
		return catalog.Listing{}, NoShow(id)
	}
	return found[0], nil
}
