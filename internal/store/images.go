package store

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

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
func (s *Store) Image(ctx context.Context, name string) (image Image, found bool, err error) {
	found, err = sqldb.Get(ctx, s.db, []any{&image.MediaType, &image.Tag, &image.Content},
		"SELECT media_type, tag, content FROM images WHERE name = $1", name)
	return image, found, err
}

// ImageTag returns an image's tag without reading its content, or "" if there is no such image.
func (s *Store) ImageTag(ctx context.Context, name string) (tag string, err error) {
	_, err = sqldb.Get(ctx, s.db, []any{&tag}, "SELECT tag FROM images WHERE name = $1", name)
	return tag, err
}

// PutImage adds or replaces an image.
func (s *Store) PutImage(ctx context.Context, name string, image Image) error {
	_, err := s.exec(ctx, `INSERT INTO images VALUES ($1, $2, $3, $4) ON CONFLICT (name)
		DO UPDATE SET media_type = excluded.media_type, tag = excluded.tag, content = excluded.content`,
		name, image.MediaType, image.Tag, image.Content)
	return err
}

// DeleteImage removes an image, if it is there.
func (s *Store) DeleteImage(ctx context.Context, name string) error {
	_, err := s.exec(ctx, "DELETE FROM images WHERE name = $1", name)
	return err
}
