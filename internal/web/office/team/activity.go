package team

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
)

var activityPage = newPage("activity")

type activityView struct {
	Members []staff.Member
	Member  catalog.ID
	Day     string
	Lines   []activityLine
	// Places is set if there is more than one cinema to tell apart.
	Places bool
	// Newest and Older are the addresses of other pages, if there are any.
	Newest, Older string
}

type activityLine struct {
	At                          time.Time
	Clock                       *catalog.Cinema
	Who, Where, Action, Outcome string
	Failed                      bool
}

func (p pages) activity(c *office.Call) error {
	ctx, clock := c.Context(), clockOf(c)
	q, err := activityQuery(c, clock)
	if err != nil {
		return err
	}
	page, listing := p.Staff.Activity(ctx, c.Member, q)
	members, naming := p.Staff.List(ctx, access.AllCinemas())
	cinemas, placing := p.cinemas(ctx, c.Member)
	if err := cmp.Or(listing, naming, placing); err != nil {
		return err
	}
	view := activityView{Member: q.Member, Day: c.FormValue("day"), Places: len(cinemas) > 1}
	names := map[catalog.ID]string{0: c.Language.T("The server")}
	for _, m := range members {
		names[m.ID] = m.Name
		if m.Everywhere() || slices.ContainsFunc(m.Cinemas, c.Member.WorksAt) {
			view.Members = append(view.Members, m)
		}
	}
	for _, entry := range page.Items {
		line := activityLine{
			Clock: clock, Who: names[entry.Member], Failed: entry.Failed,
			Action: translated(c.Language, entry.Action), Outcome: translated(c.Language, entry.Outcome),
		}
		if i := slices.IndexFunc(cinemas, func(cinema *catalog.Cinema) bool { return cinema.ID == entry.Cinema }); i >= 0 {
			line.Clock, line.Where = cinemas[i], cinemas.Name(cinemas[i])
		}
		line.At = entry.At.In(line.Clock.Zone)
		view.Lines = append(view.Lines, line)
	}
	first := activityPath + "?" + url.Values{"member": {c.FormValue("member")}, "day": {view.Day}}.Encode()
	if q.Cursor != "" {
		view.Newest = first
	}
	if page.Next != "" {
		view.Older = first + "&cursor=" + page.Next
	}
	return c.Page(activityPage, view)
}

// translated words what the log has in English, if that is a whole message. One that was filled in stays as it is.
func translated(l *i18n.Language, english string) string {
	if strings.Contains(english, "|") { // which would be taken for a hint
		return english
	}
	return l.Translation(english)
}

func activityQuery(c *office.Call, clock *catalog.Cinema) (q staff.ActivityQuery, err error) {
	q.Cursor = c.FormValue("cursor")
	if text := c.FormValue("member"); text != "" {
		q.Member, err = catalog.ParseID(text)
		if err != nil {
			return q, fault.New(fault.NotFound, "there is no such member of staff")
		}
	}
	if c.FormValue("day") == "" {
		return q, nil
	}
	day, err := c.Day("day")
	q.From, q.Until = clock.DayBegins(day), clock.DayBegins(day.AddDate(0, 0, 1))
	return q, err
}
