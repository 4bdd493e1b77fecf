package usher

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
)

// FindMovies lists by title the movies that have a text in it, whether or not they have shows.
// The cursor is the Next of the page before, or "".
func (u *Usher) FindMovies(ctx context.Context, text, cursor string) (catalog.Page[catalog.Movie], error) {
	found, err := u.app.Programme.FindMovies(ctx, text, cursor)
	page := catalog.Page[catalog.Movie]{Next: found.Next}
	for _, record := range found.Items {
		page.Items = append(page.Items, record.Movie)
	}
	return page, err
}

// MergeMovie makes two movies one. The second stays, and gets the first's shows, tickets and coupons,
// and its poster and opening where it has none. Imports take the first's title for the second's.
func (u *Usher) MergeMovie(ctx context.Context, movie, into catalog.ID) error {
	_, err := u.app.Programme.MergeMovie(ctx, movie, into)
	return err
}

// DeleteMovie removes a movie that has no shows, past or coming.
func (u *Usher) DeleteMovie(ctx context.Context, movie catalog.ID) error {
	return u.app.Programme.DeleteMovie(ctx, movie)
}
