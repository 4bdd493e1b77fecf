// Package routes puts together everything that Usher serves.
package routes

import (
	"net/http"
	"slices"

	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/api"
	"github.com/usher-cinema/usher/internal/web/office"
	"github.com/usher-cinema/usher/internal/web/office/backups"
	"github.com/usher-cinema/usher/internal/web/office/counter"
	"github.com/usher-cinema/usher/internal/web/office/customers"
	"github.com/usher-cinema/usher/internal/web/office/door"
	"github.com/usher-cinema/usher/internal/web/office/giftcards"
	"github.com/usher-cinema/usher/internal/web/office/integrations"
	"github.com/usher-cinema/usher/internal/web/office/members"
	"github.com/usher-cinema/usher/internal/web/office/privacy"
	"github.com/usher-cinema/usher/internal/web/office/reports"
	"github.com/usher-cinema/usher/internal/web/office/schedule"
	"github.com/usher-cinema/usher/internal/web/office/setup"
	"github.com/usher-cinema/usher/internal/web/office/shows"
	"github.com/usher-cinema/usher/internal/web/office/team"
	"github.com/usher-cinema/usher/internal/web/office/translations"
	"github.com/usher-cinema/usher/internal/web/office/website"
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

// Office lists the staff's pages, in the order of their menu.
func Office(a *app.App) []office.Route {
	return slices.Concat[[]office.Route](
		shows.Routes(a),

		office.InEveryLanguage(counter.Routes(a)),

		office.InEveryLanguage(door.Routes(a)),

		customers.Routes(a),

		schedule.Routes(a),

		giftcards.Routes(a),

		members.Routes(a),

		reports.Routes(a),

		website.Routes(a),

		setup.Routes(a),

		translations.Routes(a),

		team.Routes(a),

		integrations.Routes(a),

		privacy.Routes(a),

		backups.Routes(a),
	)
}
