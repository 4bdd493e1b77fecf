package reports

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/cinema/reports"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/web/office"
)

var channelsTab = tab{Name: "channels"}

func channelRoutes(a *app.App) []office.Route {
	run := func(ctx context.Context, c access.Caller, q reports.Query) (reports.ChannelsReport, error) {
		if q.By != reports.BySale { // the address may have kept another report's grouping
			q.By = reports.ByDay
		}
		return a.Reports.Channels(ctx, c, q)
	}
	return serve(a, channelsTab, run, func(v *view, r reports.ChannelsReport) any {
		r.Items = truncate(v, r.Items)
		return r
	})
}

// Channels lists those to choose among. One that has no terms is known only by its sales.
func (v *view) Channels() []string {
	all := []string{v.Form.Get("channel")}
	for _, cinema := range v.Scope.Cinemas {
		all = append(all, cinema.ChannelNames()...)
	}
	if report, made := v.Report.(reports.ChannelsReport); made {
		for _, total := range report.Totals {
			all = append(all, total.Channel)
		}
	}
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(name string) bool { return name == "" })
}
