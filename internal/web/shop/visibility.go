package shop

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/web"
)

// admit answers for a hidden show as for none, unless the visitor has its link. Its pages are then kept private.
func (s shop) admit(c *web.Call, show *catalog.Show) error {
	if !show.Visibility.Hidden() {
		c.AtCinema(show.Cinema)
		return nil
	}
	visitor := access.Public(c.Client())
	visitor.Link = web.ShowSecret(s.App, c.Request, show.ID.String())
	if err := s.Sales.CheckVisible(&visitor, show); err != nil {
		return err
	}
	c.AtCinema(show.Cinema)
	c.KeepPrivate()
	c.KeepLink(show)
	return nil
}

// inviteHolder lets whoever has seats at a show choose others there on any device. A booking that has ended earns nothing.
func inviteHolder(c *web.Call, b *booking.Booking, show *catalog.Show) {
	if b.Live() {
		c.KeepLink(show)
	}
}

// loadPlan is loadSeats for what the office's seat maps load too.
func (s shop) loadPlan(c *web.Call) (*rules.Snapshot, error) {
	seats, err := s.loadAnySeats(c)
	if err != nil {
		return nil, err
	}
	return seats, web.CheckViewer(s.App, c.Request, access.Public(c.Client()), seats.Show)
}
