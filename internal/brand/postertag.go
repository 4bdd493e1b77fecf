package brand

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
)

// PosterTag changes with a movie's poster, and is empty if none was uploaded.
func (s *Service) PosterTag(ctx context.Context, movie catalog.ID) (string, error) {
	return s.store.ImageTag(ctx, posterImage(movie))
}
