package shop

import (
	"net/http"

	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/web"
)

var textPage = page("text")

// text serves one of the pages that the cinema has written.
func (s shop) text(text brand.Text) web.Handler {
	return func(c *web.Call) error {
		settings, err := s.Brand.Get(c.Context())
		if err != nil {
			return err
		}
		if settings.Text(text.Name) == "" {
			return web.ErrNoPage
		}
		return c.Render(http.StatusOK, textPage, map[string]string{"Title": text.Title, "Text": settings.Text(text.Name)})
	}
}
