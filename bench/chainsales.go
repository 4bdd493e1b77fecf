package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/usher-cinema/usher/bench/load"
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/prune"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/allowancestore"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/web/routes"
)

const (
	coupon = "REGULAR"
	// hallBookings fill three quarters of the large hall.
	hallBookings = 1500
)

// pageData has the ids and cookies that the timed pages need. It is alike in both chains.
type pageData struct {
	// values stand in for the wildcards of an address, and cookies sign in an owner and a buyer.
	values  map[string]string
	cookies string
	// officeRoutes are the patterns of all of the office's routes.
	officeRoutes []string
}

// withApp lets work use the real operations on the chain, in this process.
func (c *chain) withApp(ctx context.Context, work func(*app.App, *store.Store) error) error {
	st, err := store.Open(ctx, c.db)
	if err != nil {
		return err
	}
	a, err := app.New(ctx, st, app.Config{Engine: engine.Options{Clock: c.clock.now}})
	if err != nil {
		return err
	}
	return errors.Join(work(a, st), a.Close())
}

// fill sells tomorrow evening's show in the small room, and makes every show until then a copy of it.
func (c *chain) fill(ctx context.Context) error {
	model, err := c.eveningShow(ctx, load.Small, 1)
	if err != nil {
		return err
	}
	err = c.withApp(ctx, func(a *app.App, _ *store.Store) error { return sellModel(ctx, a, model) })
	if err != nil {
		return err
	}
	if err := c.multiply(ctx, model); err != nil {
		return err
	}
	return c.withApp(ctx, func(a *app.App, st *store.Store) error {
		for more := true; more && err == nil; { // as pruning would have
			more, err = allowancestore.New(st).CompactCouponUses(ctx, a.Now().Add(-prune.Retention), c.bookings())
		}
		err = errors.Join(err, c.copyDocuments(ctx, a, st, model), c.runFirstCinema(ctx, a, model), c.preparePages(ctx, a, model))
		if err != nil {
			return err
		}
		return errors.Join(c.nameRecords(ctx), a.Reports.SumPastDays(ctx))
	})
}

// eveningShow is the last of a day in a hall of the first cinema.
func (c *chain) eveningShow(ctx context.Context, hall load.Hall, day int) (show catalog.ID, err error) {
	err = queryRow(ctx, c.db, []any{&show}, "SELECT id FROM shows WHERE starts_at = $1 AND capacity = $2 ORDER BY id LIMIT 1",
		c.day(day).Add(19*time.Hour).UnixMicro(), int64(hall.Size()))
	if err == nil && show == 0 {
		err = fmt.Errorf("the chain has no show on %s", c.date(day))
	}
	return show, err
}

// sellModel sells out the small room, once with a coupon and every third time with a snack, and then refunds one booking.
// The shop sells most of it, and a partner and a program the rest.
func sellModel(ctx context.Context, a *app.App, show catalog.ID) (err error) {
	var last *booking.Booking
	for i, seats := 0, load.Small.Seats(); i < bookingsPerShow; i++ {
		r := booking.Request{Seats: seats[2*i : 2*i+2]}
		if i == 0 {
			r.Coupon = new(coupon)
		}
		if i%3 == 0 {
			r.AddOns = map[string]int64{[]string{"Popcorn", "Cola"}[i%2]: 1}
		}
		seller := access.LinkHolder()
		switch i % 10 {
		case 1:
			seller = access.APIKey(partner, access.AllCinemas()).Through(partner)
		case 4:
			seller = access.Program()
		}
		last, err = sell(ctx, a, seller, show, fmt.Sprintf("%s-%d", copyMark, i), r)
		if err != nil {
			return err
		}
	}
	last, err = a.Sales.Cancel(ctx, access.Program(), last.ID, booking.Cancellation{})
	if err != nil {
		return err
	}
	_, err = a.Payments.MarkPaid(ctx, access.Program(), last.Refunds[0].ID, booking.External)
	return err
}

// sell holds seats and pays for them, with a contact and a payment that are named after a patron.
func sell(ctx context.Context, a *app.App, seller access.Caller, show catalog.ID, patron string, r booking.Request) (*booking.Booking, error) {
	r.Name, r.Email = new("Patron "+patron), new(patron+"@example.com")
	b, err := a.Sales.Hold(ctx, seller.For(cmp.Or(seller.Buyer, names.GuestRef(patron))), show, &r)
	if err != nil {
		return nil, err
	}
	return a.Sales.Confirm(ctx, access.Program(), b.ID, booking.Report{ID: "pay-" + patron, Status: booking.PaymentSuccess, Amount: b.Total})
}

// sellPairs sells a hall's seats from the back.
func sellPairs(ctx context.Context, a *app.App, show catalog.ID, hall load.Hall, pairs int) error {
	var group errgroup.Group
	group.SetLimit(256)
	seats := hall.Seats()[hall.Size()-2*pairs:]
	for i := range pairs {
		group.Go(func() error {
			_, err := sell(ctx, a, access.Program(), show, fmt.Sprintf("%s-%d", show, i), booking.Request{Seats: seats[2*i : 2*i+2]})
			return err
		})
	}
	return group.Wait()
}

// preparePages makes what the pages need: a busy hall, an owner, and a buyer who has tickets, a hold and a place on a waitlist.
func (c *chain) preparePages(ctx context.Context, a *app.App, room catalog.ID) error {
	hall, noHall := c.eveningShow(ctx, load.Large, 1)
	usual, noUsual := c.eveningShow(ctx, load.Standard, 1)
	queued, noQueued := c.eveningShow(ctx, load.Small, 2)
	unsold, noUnsold := c.eveningShow(ctx, load.Small, 3)
	owner, noOwner := a.Staff.Add(ctx, staff.Member{Name: "The owner", Email: "owner@example.com", Role: staff.Owner})
	link, noLink := a.Staff.Recover(ctx, owner.Email, staff.ResetPassword)
	if err := errors.Join(noHall, noUsual, noQueued, noUnsold, noOwner, noLink); err != nil {
		return err
	}
	guest := a.Customers.Guest()
	buyer := access.Program().For(guest.Buyer)
	session, noSession := a.Staff.UseLink(ctx, path.Base(link.URL), "", staff.Credentials{Password: rand.Text()})
	bought, notBought := sell(ctx, a, buyer, usual, "regular", booking.Request{Seats: []string{"K1", "K2"}})
	_, notHeld := a.Sales.Hold(ctx, buyer, usual, &booking.Request{Seats: []string{"L1", "L2"}})
	party, noParty := a.Sales.Join(ctx, buyer, room, booking.Wish{Count: 4, Contact: booking.Contact{Email: "regular@example.com"}})
	_, noQueue := a.WaitingRoom.Switch(ctx, access.Program(), queued, catalog.RoomOn)
	var cinema, screen, film catalog.ID
	unknown := queryRow(ctx, c.db, []any{&cinema, &screen, &film}, "SELECT cinema_id, screen_id, movie_id FROM shows WHERE id = $1",
		int64(hall))
	if err := errors.Join(noSession, notBought, notHeld, noParty, noQueue, unknown,
		sellPairs(ctx, a, hall, load.Large, hallBookings)); err != nil {
		return err
	}
	invoices, err := a.Documents.Of(ctx, bought.ID)
	if err != nil {
		return err
	}
	c.cookies = "usher-staff=" + session.Token + "; usher-guest=" + guest.Token
	c.values = map[string]string{
		"cinema": cinema.String(), "screen": screen.String(), "film": film.String(), "member": owner.ID.String(), "code": coupon,
		"currency": "INR", "list": "Morning", "yesterday": c.date(-1),
		"room": room.String(), "show": usual.String(), "hall": hall.String(), "queued": queued.String(), "unsold": unsold.String(),
		"booking": bought.ID.String(), "order": bought.ID.String(), "number": invoices[0].Number,
		"tickets": a.Tickets.Path(bought.ID), "party": a.Tickets.PartyPath(party.ID),
		"tomorrow": c.date(1), "last-week": c.date(-7), "next-week": c.date(7),
	}
	for _, route := range routes.Office(a) {
		if !route.Public {
			c.officeRoutes = append(c.officeRoutes, route.Pattern)
		}
	}
	return nil
}
