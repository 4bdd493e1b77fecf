package store

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
)

// MergeMovie gives a movie's shows and former titles to another, and its poster if that has none. The shows must have been locked.
func (t *CatalogTx) MergeMovie(ctx context.Context, movie, into catalog.ID) error {
	for _, table := range []string{"shows", "imported_shows", "former_titles"} {
		if _, err := t.tx.Exec(ctx, "UPDATE "+table+" SET movie_id = $2 WHERE movie_id = $1", int64(movie), int64(into)); err != nil {
			return err
		}
	}
	if _, err := t.tx.Exec(ctx, "UPDATE movies SET shown_until = coalesce(("+ofLastShow("starts_at")+"), 0) WHERE id = $1", int64(into)); err != nil {
		return err
	}
	_, err := t.tx.Exec(ctx, "UPDATE images SET name = $2 WHERE name = $1 AND NOT EXISTS (SELECT 1 FROM images WHERE name = $2)",
		PosterName(movie), PosterName(into))
	return err
}

// DeleteMovie removes a movie that has no shows, with its poster.
func (t *CatalogTx) DeleteMovie(ctx context.Context, movie catalog.ID) error {
	if _, err := t.tx.Exec(ctx, "DELETE FROM images WHERE name = $1", PosterName(movie)); err != nil {
		return err
	}
	if _, err := t.tx.Exec(ctx, "DELETE FROM imported_shows WHERE movie_id = $1", int64(movie)); err != nil {
		return err
	}
	_, err := t.tx.Exec(ctx, "DELETE FROM movies WHERE id = $1", int64(movie))
	return err
}
