package web

import (
	"errors"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/web/sharecard"
)

// Preview is what a messenger shows for a link to a page. The layout writes it as Open Graph tags.
type Preview struct {
	Title, Description string
	// Path is the page's own address, and Movie the one whose poster is shown, if any.
	Path  string
	Movie catalog.ID

	origin string
}

// SetPreview describes the page that is about to be rendered. The tags need whole addresses, and so the public URL.
func (c *Call) SetPreview(p Preview) { c.SetPreviewFunc(func() Preview { return p }) }

// SetPreviewFunc is SetPreview for a handler that may never draw a page.
func (c *Call) SetPreviewFunc(describe func() Preview) { c.preview = describe }

// URL is empty if the public URL is not known.
func (p *Preview) URL() string {
	if p.origin == "" {
		return ""
	}
	return p.origin + p.Path
}

// Image is empty without a movie or a public URL.
func (p *Preview) Image() string {
	if p.origin == "" || p.Movie == 0 {
		return ""
	}
	return p.origin + "/previews/" + p.Movie.String() + "/poster.jpg"
}

func (s *Site) servePreviewImage(c *Call) error {
	ctx := c.Context()
	id, err := catalog.ParseID(c.PathValue("movie"))
	if err != nil {
		return err
	}
	movie, err := c.PublicMovie(id)
	if err != nil {
		return err
	}
	uploaded, err := s.app.Brand.PictureAt(ctx, brand.Poster, id, sharecard.PosterWidth)
	if err != nil && !errors.Is(err, fault.NotFound) {
		return err
	}
	settings, err := s.app.Brand.Get(ctx)
	if err != nil {
		return err
	}
	card, err := sharecard.Draw(uploaded.Content, movie.Title, parseColour(settings.Colour).readableOn(lightSurface))
	if err != nil {
		return err
	}
	return c.Send("image/jpeg", card)
}
