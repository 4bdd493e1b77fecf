// Package routes puts together everything that Usher serves.
package routes

import (
	"net/http"

	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/api"
	"github.com/usher-cinema/usher/internal/web/office"
	"github.com/usher-cinema/usher/internal/web/shop"
)

// All returns a mux with the JSON API, its docs and the pages.
func All(a *app.App) *http.ServeMux {
	mux := http.NewServeMux()
	api.Register(mux, a)
	site := web.NewSite(mux, a)
	shop.Register(site, a)
	office.Register(site, a, Office(a))
	return mux
}
