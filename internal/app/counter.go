package app

import (
	"cmp"
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/cinema/till"
	"github.com/usher-cinema/usher/internal/core/access"
)

// These are the counter's operations as the API and the Go package give them, with the public types.

// Cashier is a member of staff in whose name a program can sell.
type Cashier struct {
	ID      catalog.ID   `json:"id"`
	Name    string       `json:"name"`
	Cinemas []catalog.ID `json:"cinemas,omitempty" doc:"Absent for one who works at all"`
}

// Cashiers lists, by name, those who may sell and who work only at the caller's cinemas.
func (a *App) Cashiers(ctx context.Context, c access.Caller) ([]Cashier, error) {
	members, err := a.Staff.List(ctx, c.Cinemas)
	cashiers := []Cashier{}
	for _, m := range members {
		if m.Is(staff.Cashier) && !m.Disabled {
			cashiers = append(cashiers, Cashier{m.ID, m.Name, m.Cinemas})
		}
	}
	return cashiers, err
}

// AsCashier puts a program at the counter in the name of one of its [App.Cashiers], and so only at their cinemas.
func (a *App) AsCashier(ctx context.Context, c access.Caller, id catalog.ID) (access.Caller, error) {
	cashiers, err := a.Cashiers(ctx, c)
	if err != nil {
		return c, err
	}
	for _, cashier := range cashiers {
		if cashier.ID == id {
			c.Cinemas = access.OnlyOrAll(cashier.Cinemas)
			return c.AtCounter(id), nil
		}
	}
	return c, fault.New(fault.Invalid, "nobody on the staff who may sell here has the id %s", id)
}

// Drawers gives those of a business day at a cinema, or with the zero day those of today.
func (a *App) Drawers(ctx context.Context, cinema *catalog.Cinema, day catalog.Day) ([]booking.CashUp, error) {
	found, err := a.Till.CashUp(ctx, cinema, a.dayOrToday(cinema, day))
	if err != nil {
		return nil, err
	}
	names, err := a.Staff.Names(ctx)
	drawers := make([]booking.CashUp, len(found))
	for i, d := range found {
		drawers[i] = publicDrawer(d, cinema)
		drawers[i].Name = names[d.Staff]
	}
	return drawers, err
}

func publicDrawer(d *till.Drawer, cinema *catalog.Cinema) booking.CashUp {
	drawer := booking.CashUp{Staff: d.Staff, Currency: cinema.Currency, Entries: []booking.CashUpEntry{}}
	for _, flow := range d.Flows {
		drawer.Tenders = append(drawer.Tenders, booking.CashUpFlow(flow))
	}
	for _, e := range d.Entries {
		drawer.Entries = append(drawer.Entries, booking.CashUpEntry{At: e.At.In(cinema.Zone), Order: e.Order, Tender: e.Method, Amount: e.Amount})
	}
	if d.Count != nil {
		drawer.Count = &booking.CashUpCount{Float: d.Count.Float, Counted: d.Count.Counted, Over: d.Over(), Moved: d.Moved()}
	}
	return drawer
}

// CountDrawer records the cash in the caller's drawer, in place of any earlier count that day, and returns the drawer.
func (a *App) CountDrawer(
	ctx context.Context, c access.Caller, cinema *catalog.Cinema, day catalog.Day, float, counted int64,
) (booking.CashUp, error) {
	if err := c.Cinemas.Check(cinema.ID); err != nil {
		return booking.CashUp{}, err
	}
	day = a.dayOrToday(cinema, day)
	switch {
	case max(float, counted) > catalog.MaxAmount:
		return booking.CashUp{}, fault.New(fault.Invalid, "a drawer cannot hold more than %s", cinema.FormatMoney(catalog.MaxAmount))
	case day.After(cinema.BusinessDay(a.Now())):
		return booking.CashUp{}, fault.New(fault.Invalid, "a drawer cannot be counted for a day that is still to come")
	}
	if err := a.Till.Count(ctx, cinema, day, till.DrawerCount{Staff: c.Staff, Float: float, Counted: counted}); err != nil {
		return booking.CashUp{}, err
	}
	drawers, err := a.Drawers(ctx, cinema, day)
	var own booking.CashUp
	for _, d := range drawers {
		if d.Staff == c.Staff {
			own = d
		}
	}
	return own, err
}

// Pickups lists what is paid for and still to be collected on a business day, or with the zero day today.
func (a *App) Pickups(ctx context.Context, c access.Caller, cinema *catalog.Cinema, day catalog.Day) ([]booking.Pickup, error) {
	waiting, err := a.Till.Waiting(ctx, c, cinema, a.dayOrToday(cinema, day))
	pickups := make([]booking.Pickup, len(waiting))
	for i, p := range waiting {
		b := cmp.Or(p.Booking, &booking.Booking{})
		pickups[i] = booking.Pickup{Order: p.Order.ID, Booking: b.ID, Show: b.Show, Name: p.Order.Name, Lines: p.Waiting}
	}
	return pickups, err
}

// LookUp searches as the counter does, from a business day on, and gives each order once and without its gift cards' codes.
func (a *App) LookUp(ctx context.Context, c access.Caller, cinema *catalog.Cinema, text string, from catalog.Day) ([]*booking.Order, error) {
	from = a.dayOrToday(cinema, from)
	bookings, err := a.Till.Find(ctx, c, cinema, text, from)
	if err != nil {
		return nil, err
	}
	found, err := a.Till.FindOrders(ctx, c, cinema, text, from)
	if err != nil {
		return nil, err
	}
	ids := make([]booking.ID, len(bookings))
	for i, b := range bookings {
		ids[i] = b.ID
	}
	ofBookings, err := a.Sales.OrdersByID(ctx, c, ids)
	if err != nil {
		return nil, err
	}
	found = append(found, ofBookings...)
	orders, listed := []*booking.Order{}, map[booking.ID]bool{}
	for _, o := range found {
		if !listed[o.ID] {
			orders, listed[o.ID] = append(orders, o.WithoutCodes()), true
		}
	}
	return orders, nil
}

func (a *App) dayOrToday(cinema *catalog.Cinema, day catalog.Day) catalog.Day {
	return cmp.Or(day, cinema.BusinessDay(a.Now()))
}
