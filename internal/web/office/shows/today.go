package shows

import (
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/web/office"
)

var todayPage = page("today")

type dayView struct {
	office.Days
	Cinema  *catalog.Cinema
	Path    string
	Manager bool
	Shows   []dayRow
	// Total leaves out the shows that are cancelled, and Playing counts the others.
	Total   occupancy
	Playing int
}

type occupancy struct {
	sales.Turnout
	Capacity int
}

// Percent never rounds a house with a seat left up to a full one.
func (o occupancy) Percent() int { return 100 * o.Sold / max(o.Capacity, 1) }

type dayRow struct {
	catalog.Listing
	occupancy
	Path, Room                string
	Running, Over, BeforeSale bool
}

func (p pages) today(c *office.Call) error {
	day, err := c.Day("day")
	if err != nil {
		return err
	}
	listings, err := p.Programme.Day(c.Context(), c.Cinema, day)
	if err != nil {
		return err
	}
	turnouts, err := p.Sales.Turnouts(c.Context(), listings)
	if err != nil {
		return err
	}
	now := p.Now()
	view := dayView{
		Cinema: c.Cinema, Path: office.CinemaPath(c.Cinema.ID), Days: c.Days(day), Manager: c.Member.Is(staff.Manager),
	}
	for _, l := range listings {
		row := dayRow{Listing: l, occupancy: occupancy{turnouts[l.ID], l.Seats}, Path: office.ShowPath(l.ID), Room: display.Screen(l.Screen)}
		row.Running, row.Over = progress(c.Cinema, l.StartsAt, l.Minutes, now)
		row.BeforeSale = now.Before(l.SalesStartAt)
		if view.Shows = append(view.Shows, row); !l.Cancelled {
			view.Playing++
			view.Total.Sold += row.Sold
			view.Total.Admitted += row.Admitted
			view.Total.Capacity += row.Capacity
		}
	}
	return c.Page(todayPage, view)
}

func progress(cinema *catalog.Cinema, start time.Time, minutes int, now time.Time) (running, over bool) {
	over = !cinema.Over(start, minutes).After(now)
	return !over && !start.After(now), over
}
