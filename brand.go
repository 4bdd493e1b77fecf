package usher

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/brand"
)

// SetName stores the shop's name for every server on the database. With "" the shop uses its default.
func (u *Usher) SetName(ctx context.Context, name string) error {
	return u.app.Brand.Change(ctx, brand.Change{Name: &name})
}

// SetColour stores the shop's colour, as "#rrggbb". With "" the shop uses its default.
func (u *Usher) SetColour(ctx context.Context, colour string) error {
	return u.app.Brand.Change(ctx, brand.Change{Colour: &colour})
}

// SetLogo stores the shop's logo, or with nil removes it.
// An image is a PNG, JPEG, WebP or GIF file of at most 2 MiB and 4096 pixels a side.
func (u *Usher) SetLogo(ctx context.Context, image []byte) error {
	if image == nil {
		return u.app.Brand.RemoveLogo(ctx)
	}
	return u.app.Brand.SetLogo(ctx, image)
}

// SetPoster stores a movie's poster, or with nil removes it. It takes the same images as SetLogo.
func (u *Usher) SetPoster(ctx context.Context, movie catalog.ID, image []byte) error {
	if image == nil {
		return u.app.Brand.RemovePoster(ctx, movie)
	}
	return u.app.Brand.SetPoster(ctx, movie, image)
}
