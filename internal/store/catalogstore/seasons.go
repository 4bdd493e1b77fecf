package catalogstore

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

var upsertSeasons = sqldb.Upsert("seasons", "slug", "name tag description", "")

func seasonRows(seasons []catalog.Season) *sqldb.Rows {
	rows := upsertSeasons.Rows()
	for _, s := range seasons {
		rows.Add(s.Slug(), s.Name, s.Tag, s.Description)
	}
	return rows
}

func readSeasons(ctx context.Context, r sqldb.Reader, rest string, args ...any) ([]catalog.Season, error) {
	return sqldb.List(ctx, r, func(row sqldb.Row, s *catalog.Season) error { return row.Scan(&s.Name, &s.Tag, &s.Description) },
		"SELECT name, tag, description FROM seasons "+rest, args...)
}

// Season returns the one with a slug, if there is one.
func (r reads) Season(ctx context.Context, slug string) (_ catalog.Season, found bool, err error) {
	seasons, err := readSeasons(ctx, r.from, "WHERE slug = $1", slug)
	if len(seasons) == 0 {
		return catalog.Season{}, false, err
	}
	return seasons[0], true, nil
}

// Seasons lists them all by name.
func (q Queries) Seasons(ctx context.Context) ([]catalog.Season, error) {
	return readSeasons(ctx, q.db, "ORDER BY slug")
}

// CountSeasons says how many there are.
func (t *Tx) CountSeasons(ctx context.Context) (count int, err error) {
	_, err = sqldb.Get(ctx, t.tx, []any{&count}, "SELECT count(*) FROM seasons")
	return count, err
}

// DeleteSeason removes one, if it is there.
func (t *Tx) DeleteSeason(ctx context.Context, slug string) error {
	return sqldb.RunIn(ctx, t.tx, "DELETE FROM seasons WHERE slug = $1", slug)
}
