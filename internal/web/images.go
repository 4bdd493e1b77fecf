package web

import (
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/web/poster"
)

// PosterPath is the address of a movie's poster. Every movie has one.
func PosterPath(movie catalog.ID) string { return "/posters/" + movie.String() }

func (s *Site) servePoster(c *Call) error {
	id, err := catalog.ParseID(c.PathValue("movie"))
	if err != nil {
		return err
	}
	image, err := s.app.Brand.Poster(c.Context(), id)
	if errors.Is(err, fault.NotFound) {
		var movie catalog.Movie
		movie, err = s.app.Programme.Movie(c.Context(), id)
		drawn := poster.Draw(movie.Title)
		image = brand.Image{MediaType: mediaTypes[".svg"], Content: drawn, Tag: fmt.Sprintf("%.8x", sha256.Sum256(drawn))}
	}
	if err != nil {
		return err
	}
	return sendImage(c, image)
}

func (s *Site) serveLogo(c *Call) error {
	image, err := s.app.Brand.Logo(c.Context())
	if err != nil {
		return err
	}
	return sendImage(c, image)
}

func sendImage(c *Call, image brand.Image) error {
	brand.ServeImage(c.W, c.Request, image, "public, max-age=600")
	return nil
}
