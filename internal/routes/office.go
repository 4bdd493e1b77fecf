package routes

import (
	"slices"

	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/web/office"
)

// Office lists the staff's pages, in the order of their menu.
func Office(a *app.App) []office.Route {
	return slices.Concat[[]office.Route](
	// shows

	// counter

	// door

	// schedule

	// reports

	// setup

	// team

	// services

	// privacy

	// backups
	)
}
