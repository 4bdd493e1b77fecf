package api

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/web/stall"
)

func (s server) brandRoutes() []route {
	return group("Brand", slices.Concat([]route{
		handle(route{Method: "GET", Path: "/v1/brand", ID: "getBrand", Summary: "Get the shop's name and colour"},
			func(c *call, _ none) (brand.Settings, error) { return s.Brand.Get(c.Context()) }),

		handle(route{
			Method: "PATCH", Path: "/v1/brand", ID: "changeBrand", Summary: "Change the shop's name or colour",
			Description: "What the body leaves out stays as it is.", Right: keys.Manage, ChainWide: true,
		}, s.changeBrand),
	}, s.logo().routes(), s.pictures(brand.Poster, "Poster").routes(), s.pictures(brand.Still, "Still").routes())...)
}

func (s server) changeBrand(c *call, change brand.Change) (brand.Settings, error) {
	if err := s.recordKey(c, change); err != nil {
		return brand.Settings{}, err
	}
	if err := s.Brand.Change(c.Context(), change); err != nil {
		return brand.Settings{}, err
	}
	return s.Brand.Get(c.Context())
}

func (s server) pageRoutes() []route {
	return group("Brand",
		handle(route{Method: "GET", Path: "/v1/brand/pages", ID: "getPages", Summary: "Get the terms, privacy and contact text"},
			func(c *call, _ none) (brand.Pages, error) { return s.Brand.Pages(c.Context()) }),
		handle(route{
			Method: "PATCH", Path: "/v1/brand/pages", ID: "changePages", Summary: "Change the terms, privacy and contact text",
			Description: "What the body leaves out stays as it is, and an empty text removes its page.",
			Right:       keys.Manage, ChainWide: true, MaxBody: 512 << 10,
		}, func(c *call, p brand.Pages) (brand.Pages, error) {
			if err := s.recordKey(c, p); err != nil {
				return brand.Pages{}, err
			}
			if err := s.Brand.ChangePages(c.Context(), p); err != nil {
				return brand.Pages{}, err
			}
			return s.Brand.Pages(c.Context())
		}),
	)
}

// imageSlot is a place where an image can be uploaded.
type imageSlot struct {
	path, id, name string
	get            func(*call, none) (brand.Image, error)
	put            func(*call, []byte) (none, error)
	remove         func(*call, none) (none, error)
}

func (s server) logo() imageSlot {
	return imageSlot{
		path: "/v1/brand/logo", id: "Logo", name: "the logo",
		get:    func(c *call, _ none) (brand.Image, error) { return s.Brand.Logo(c.Context()) },
		put:    func(c *call, content []byte) (none, error) { return none{}, s.Brand.SetLogo(c.Context(), content) },
		remove: func(c *call, _ none) (none, error) { return none{}, s.Brand.RemoveLogo(c.Context()) },
	}
}

func (s server) pictures(kind brand.Picture, id string) imageSlot {
	return imageSlot{
		path: "/v1/movies/{id}/" + string(kind), id: id, name: "a movie's " + string(kind),
		get: onID(func(c *call, id catalog.ID, _ none) (brand.Image, error) {
			if err := s.checkPoster(c, id); err != nil {
				return brand.Image{}, err
			}
			return s.Brand.Picture(c.Context(), kind, id)
		}),
		put: onID(func(c *call, id catalog.ID, content []byte) (none, error) {
			return none{}, s.Brand.SetPicture(c.Context(), kind, id, content)
		}),
		remove: onID(func(c *call, id catalog.ID, _ none) (none, error) {
			return none{}, s.Brand.RemovePicture(c.Context(), kind, id)
		}),
	}
}

func (slot imageSlot) routes() []route {
	return []route{
		handleRaw[none, picture](route{
			Method: "GET", Path: slot.path, ID: "get" + slot.id, Summary: "Get " + slot.name,
			Description: "It is not found unless one was uploaded. The answer has an ETag.",
		}, slot.download),

		handleBytes[picture](route{
			Method: "PUT", Path: slot.path, ID: "put" + slot.id, Summary: "Upload " + slot.name,
			Description: fmt.Sprintf("The body is the file itself, of at most %d MiB and %d pixels a side.",
				brand.MaxImageBytes>>20, brand.MaxImageSide),
			Right: keys.Manage, ChainWide: true, MaxBody: brand.MaxImageBytes,
		}, slot.put),

		handle(route{
			Method: "DELETE", Path: slot.path, ID: "delete" + slot.id, Summary: "Remove " + slot.name,
			Right: keys.Manage, ChainWide: true, Status: http.StatusNoContent,
		}, slot.remove),
	}
}

func (slot imageSlot) download(c *call) error {
	image, err := slot.get(c, none{})
	if err != nil {
		return err
	}
	defer stall.Sending(c.w, len(image.Content))()
	brand.ServeImage(c.w, c.Request, image, "no-cache")
	return nil
}
