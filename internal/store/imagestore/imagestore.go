// Package imagestore keeps logos, posters and stills.
package imagestore

import (
	"context"
	"strconv"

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

// The kinds of picture that a movie has.
const (
	Poster = "poster"
	Still  = "still"
)

// PictureName is the name of one of a movie's pictures.
func PictureName(kind string, movie catalog.ID) string { return kind + "/" + movie.String() }

// SizeName is the name of an image's copy for a width.
func SizeName(name string, width int) string { return name + "/" + strconv.Itoa(width) }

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

// ImageTags is ImageTag for many, by name.
func (q Queries) ImageTags(ctx context.Context, names []string) (map[string]string, error) {
	return sqldb.Map[string, string](ctx, q.db, "SELECT name, tag FROM images WHERE name = ANY($1)", names)
}

// PutImage adds or replaces an image, and drops the sizes that were made of the old one.
func (q Queries) PutImage(ctx context.Context, name string, image Image) error {
	return sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error {
		if err := deleteImage(ctx, tx, name); err != nil {
			return err
		}
		return sqldb.RunIn(ctx, tx, "INSERT INTO images VALUES ($1, $2, $3, $4)"+orReplace, name, image.MediaType, image.Tag, image.Content)
	})
}

const orReplace = " ON CONFLICT (name) DO UPDATE SET media_type = excluded.media_type, tag = excluded.tag, content = excluded.content"

// PutSize stores an image's copy for a width, unless the image has been removed.
func (q Queries) PutSize(ctx context.Context, name string, width int, sized Image) error {
	return sqldb.Run(ctx, q.db, "INSERT INTO images SELECT $1, $2, $3, $4 FROM images WHERE name = $5"+orReplace,
		SizeName(name, width), sized.MediaType, sized.Tag, sized.Content, name)
}

// DeleteImage removes an image with its sizes, if it is there.
func (q Queries) DeleteImage(ctx context.Context, name string) error {
	return sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error { return deleteImage(ctx, tx, name) })
}

// deleteImage finds the sizes as a range of names, since "0" follows "/".
func deleteImage(ctx context.Context, tx sqldb.Tx, name string) error {
	return sqldb.RunIn(ctx, tx, "DELETE FROM images WHERE name = $1 OR name > $2 AND name < $3", name, name+"/", name+"0")
}

// MovePictures gives a movie's pictures to another, where that has none.
func MovePictures(ctx context.Context, tx sqldb.Tx, movie, into catalog.ID) error {
	for _, kind := range []string{Poster, Still} {
		err := sqldb.RunIn(ctx, tx, "UPDATE images SET name = $2 WHERE name = $1 AND NOT EXISTS (SELECT 1 FROM images WHERE name = $2)",
			PictureName(kind, movie), PictureName(kind, into))
		if err != nil {
			return err
		}
	}
	return nil
}

// DeletePictures removes a movie's pictures.
func DeletePictures(ctx context.Context, tx sqldb.Tx, movie catalog.ID) error {
	if err := deleteImage(ctx, tx, PictureName(Poster, movie)); err != nil {
		return err
	}
	return deleteImage(ctx, tx, PictureName(Still, movie))
}
