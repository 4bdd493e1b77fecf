package programme

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

// CinemaTx is one cinema's programme within a transaction, for changes that also deal with sales. It checks them and stores nothing.
type CinemaTx struct {
	*catalogstore.Tx
	draft *draft
	site  *site
}

// InCinemaTx runs work in a transaction of the catalog, and again if that lost a wait for a lock.
func (s *Service) InCinemaTx(ctx context.Context, mode sqldb.Mode, cinema *catalog.Cinema, work func(*CinemaTx) error) error {
	return s.edit(ctx, mode, func(tx *catalogstore.Tx) error {
		d := newDraft(tx, s.now(), s.allowed)
		site, err := d.loadSite(ctx, cinemaKey{city: names.Key(cinema.City), name: names.Key(cinema.Name)})
		if err != nil {
			return err
		}
		if site.cinema.ID != cinema.ID {
			return fault.New(fault.Unavailable, "the cinema has just been changed; try again")
		}
		return work(&CinemaTx{tx, d, site})
	})
}

// Screens lists the cinema's screens.
func (c *CinemaTx) Screens() []*ScreenRecord { return c.site.stored.Screens }

// Screen finds a screen by its name.
func (c *CinemaTx) Screen(name string) (*ScreenRecord, error) {
	if screen := c.site.screens[names.Key(name)]; screen != nil {
		return screen, nil
	}
	return nil, fault.New(fault.Invalid, "%s has no screen %.40q", c.site.cinema.Name, name)
}

// Record reads one of the cinema's shows.
func (c *CinemaTx) Record(ctx context.Context, id catalog.ID) (*catalogstore.ShowRecord, error) {
	return c.Shows.InBuilding(ctx, c.site.stored, id)
}

// Relocation is a show as it is stored, and as it is to be.
type Relocation struct{ Was, Is *catalogstore.ShowRecord }

// Moved reports whether the two differ.
func (r Relocation) Moved() bool { return r.Replanned() || !r.Is.Start.Equal(r.Was.Start) }

// Replanned reports whether they differ in their seats.
func (r Relocation) Replanned() bool {
	return r.Is.Plan != r.Was.Plan || r.Is.Unreserved() != r.Was.Unreserved()
}

// Coming lists, unchanged, a screen's shows that are yet to start or still on sale.
func (c *CinemaTx) Coming(ctx context.Context, screen *ScreenRecord) (shows []Relocation, err error) {
	records, err := c.Shows.OnScreen(ctx, c.site.stored, screen.ID, c.draft.now.Add(min(0, c.site.cinema.SalesClose)))
	for i := range records {
		if r := &records[i]; c.draft.coming(&show{ShowRecord: *r, site: c.site}) {
			shows = append(shows, Relocation{r, r})
		}
	}
	return shows, err
}

// Relocate checks a move as an import's changes are checked. It returns the show, and then any that swap screens with it.
func (c *CinemaTx) Relocate(ctx context.Context, id catalog.ID, m booking.Move) ([]Relocation, error) {
	was, err := c.Record(ctx, id)
	if err != nil {
		return nil, err
	}
	moving := &show{ShowRecord: *was, was: was, site: c.site, row: &row{}}
	if err := c.setDestination(moving, m); err != nil {
		return nil, err
	}
	all, err := c.draft.loadShows(ctx, c.site, []*show{moving}, nil)
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(s *show) bool { return s.ID == id })
	relocations := []Relocation{{was, &moving.ShowRecord}}
	for _, other := range all {
		if m.Swap && moving.Screen != was.Screen && !other.Cancelled && overlap(&moving.ShowRecord, &other.ShowRecord) > 0 {
			if !other.Start.After(c.draft.now) {
				return nil, fault.New(fault.Invalid, "%s is in the way, and has begun", describe(other.was))
			}
			other.Screen, other.Plan, other.row = was.Screen, was.Screen.Plan, &row{index: 1}
			relocations = append(relocations, Relocation{other.was, &other.ShowRecord})
		}
	}
	c.draft.findClashes(append(all, moving))
	if moving.Opening.OnSale != "" {
		c.draft.checkOnSale(moving)
	}
	if err := c.draft.checkOpenings(ctx, []*show{moving}); err != nil {
		return nil, err
	}
	return relocations, c.draft.problems.Err()
}

func (c *CinemaTx) setDestination(s *show, m booking.Move) (err error) {
	cinema, now := c.site.cinema, c.draft.now
	switch {
	case s.Cancelled:
		return fault.New(fault.ShowCancelled, "this show is cancelled")
	case !cinema.Over(s.Start, s.Minutes).After(now):
		return fault.New(fault.SalesClosed, "this show is over")
	}
	if m.Screen != "" {
		s.Screen, err = c.Screen(m.Screen)
		if err != nil {
			return err
		}
		if s.Screen != s.was.Screen || s.Plan.Digest != s.Screen.Plan.Digest {
			s.Plan = s.Screen.Plan
		}
	}
	switch {
	case !slices.Contains([]catalog.Seating{"", catalog.Reserved, catalog.Unreserved}, m.Seating):
		return fault.New(fault.Invalid, "seating must be reserved or unreserved, not %.40q", m.Seating)
	case m.Seating == catalog.Reserved && s.Plan.Unreserved:
		return fault.New(fault.Invalid, "seating cannot be reserved, since screen %s has a capacity and no seat plan", s.Screen.Name)
	case s.Plan.Unreserved && s.Seating == catalog.Reserved:
		s.Seating = ""
	case !s.Plan.Unreserved:
		s.Seating = cmp.Or(m.Seating, s.Seating)
	}
	if m.Start == "" {
		return nil
	}
	s.Start, err = walltime.Parse(m.Start, cinema.Zone)
	if err != nil {
		return err
	}
	if !s.Start.Equal(s.was.Start) && s.Start.Before(now.Truncate(time.Minute)) {
		return fault.New(fault.Invalid, "the new start, %s, has passed", s.Start.Format(walltime.Layout))
	}
	return nil
}
