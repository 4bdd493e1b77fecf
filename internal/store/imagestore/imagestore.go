// Package imagestore keeps logos and posters.
package imagestore

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Queries are the package's queries on one store.
type Queries struct{ db sqldb.DB }

// New returns the queries of a store.
func New(st *store.Store) Queries { return Queries{st.Fenced()} }

// Image is an uploaded picture.
type Image struct {
	MediaType string
	Content   []byte
	// Tag changes with the content, and suits an ETag or a URL.
	Tag string
}

// PosterName is the name of a movie's poster.
func PosterName(movie catalog.ID) string { return "poster/" + movie.String() }

// Image returns the image of this name, and reports whether there is one.
func (q Queries) Image(ctx context.Context, name string) (image Image, found bool, err error) {
	found, err = sqldb.Get(ctx, q.db, []any{&image.MediaType, &image.Tag, &image.Content},
		"SELECT media_type, tag, content FROM images WHERE name = $1", name)
	return image, found, err
}

// ImageTag returns an image's tag without reading its content, or "" if there is no such image.
func (q Queries) ImageTag(ctx context.Context, name string) (tag string, err error) {
	_, err = sqldb.Get(ctx, q.db, []any{&tag}, "SELECT tag FROM images WHERE name = $1", name)
	return tag, err
}

// PutImage adds or replaces an image.
func (q Queries) PutImage(ctx context.Context, name string, image Image) error {
	return sqldb.Run(ctx, q.db, `INSERT INTO images VALUES ($1, $2, $3, $4) ON CONFLICT (name)
		DO UPDATE SET media_type = excluded.media_type, tag = excluded.tag, content = excluded.content`,
		name, image.MediaType, image.Tag, image.Content)
}

// DeleteImage removes an image, if it is there.
func (q Queries) DeleteImage(ctx context.Context, name string) error {
	return sqldb.Run(ctx, q.db, "DELETE FROM images WHERE name = $1", name)
}
