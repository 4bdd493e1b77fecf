package till

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/tillstore"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Drawer is what one member of staff handled in a business day.
type Drawer struct {
	Staff catalog.ID
	// Flows has one for each tender that was used, and always that of cash first.
	Flows   []Flow
	Entries []tillstore.TillEntry
	// Count is nil until the drawer has been counted.
	Count *tillstore.DrawerCount
}

// Flow is money in and out, in one tender. A correction changes what was taken.
type Flow struct {
	Tender         string
	Taken, PaidOut int64
}

// Cash is what went into and out of the drawer itself.
func (d *Drawer) Cash() Flow { return d.Flows[0] }

func (d *Drawer) add(e tillstore.TillEntry) {
	i := slices.IndexFunc(d.Flows, func(f Flow) bool { return names.Key(f.Tender) == names.Key(e.Method) })
	if i < 0 {
		i, d.Flows = len(d.Flows), append(d.Flows, Flow{Tender: e.Method})
	}
	if e.Amount > 0 || e.Type == booking.EventPaymentCorrected {
		d.Flows[i].Taken += e.Amount
	} else {
		d.Flows[i].PaidOut -= e.Amount
	}
	d.Entries = append(d.Entries, e)
}

// Net is what is left.
func (f Flow) Net() int64 { return f.Taken - f.PaidOut }

// Over is how much more was counted than there should then have been, and negative for a drawer that is short.
func (d *Drawer) Over() int64 { return d.Count.Counted - d.Count.Float - d.Count.Taken }

// Moved reports whether the cash has changed since it was counted.
func (d *Drawer) Moved() bool { return d.Count != nil && d.Count.Taken != d.Cash().Net() }

// CashUp gives the drawers of a business day, from the ledger.
func (s *Service) CashUp(ctx context.Context, cinema *catalog.Cinema, day catalog.Day) ([]*Drawer, error) {
	drawers, err := s.CashUps(ctx, []*catalog.Cinema{cinema}, day)
	return drawers[cinema.ID], err
}

// CashUps is CashUp for several cinemas.
func (s *Service) CashUps(ctx context.Context, cinemas []*catalog.Cinema, day catalog.Day) (map[catalog.ID][]*Drawer, error) {
	tills, err := s.Store.Tills(ctx, cinemas, day)
	if err != nil {
		return nil, err
	}
	drawers := map[catalog.ID][]*Drawer{}
	for i, till := range tills {
		drawers[cinemas[i].ID] = drawersOf(till)
	}
	return drawers, nil
}

func drawersOf(till tillstore.Till) (drawers []*Drawer) {
	of := func(member catalog.ID) *Drawer {
		i := slices.IndexFunc(drawers, func(d *Drawer) bool { return d.Staff == member })
		if i < 0 {
			i = len(drawers)
			drawers = append(drawers, &Drawer{Staff: member, Flows: []Flow{{Tender: booking.Cash}}})
		}
		return drawers[i]
	}
	for _, e := range till.Entries {
		of(e.Staff).add(e)
	}
	for _, count := range till.Counts {
		of(count.Staff).Count = &count
	}
	return drawers
}

// Count records what is in a drawer, in place of any earlier count that day.
func (s *Service) Count(ctx context.Context, cinema *catalog.Cinema, day catalog.Day, count DrawerCount) error {
	if count.Float < 0 || count.Counted < 0 {
		return fault.New(fault.Invalid, "a drawer cannot hold less than nothing")
	}
	drawers, err := s.CashUp(ctx, cinema, day)
	if err != nil {
		return err
	}
	for _, d := range drawers {
		if d.Staff == count.Staff {
			count.Taken = d.Cash().Net()
		}
	}
	return s.Store.PutDrawerCount(ctx, cinema.ID, day, count)
}

// DrawerCount is the cash that a member of staff found in the drawer.
type DrawerCount = tillstore.DrawerCount
