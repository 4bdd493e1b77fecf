package routes

import (
	"slices"

	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/web/office"
	"github.com/usher-cinema/usher/internal/web/office/backups"
	"github.com/usher-cinema/usher/internal/web/office/counter"
	"github.com/usher-cinema/usher/internal/web/office/door"
	"github.com/usher-cinema/usher/internal/web/office/integrations"
	"github.com/usher-cinema/usher/internal/web/office/privacy"
	"github.com/usher-cinema/usher/internal/web/office/reports"
	"github.com/usher-cinema/usher/internal/web/office/schedule"
	"github.com/usher-cinema/usher/internal/web/office/setup"
	"github.com/usher-cinema/usher/internal/web/office/shows"
	"github.com/usher-cinema/usher/internal/web/office/team"
)

// Office lists the staff's pages, in the order of their menu.
func Office(a *app.App) []office.Route {
	return slices.Concat[[]office.Route](
		shows.Routes(a),

		counter.Routes(a),

		door.Routes(a),

		schedule.Routes(a),

		reports.Routes(a),

		setup.Routes(a),

		team.Routes(a),

		integrations.Routes(a),

		privacy.Routes(a),

		backups.Routes(a),
	)
}
