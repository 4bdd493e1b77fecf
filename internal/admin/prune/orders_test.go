package prune_test

import (
	"context"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/prune"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/notify"
)

func (c *cinema) place(holds ...*booking.Booking) *sales.Order {
	r := &booking.OrderRequest{GiftCards: []int64{50000}}
	for _, b := range holds {
		r.Bookings = append(r.Bookings, b.ID)
	}
	return testkit.Get(c.Sales.Place(c.Context(), trusted, c.Cinema, r))
}

func (c *cinema) take(id booking.ID, short int64) {
	due := testkit.Get(c.Sales.Order(c.Context(), trusted, access.Order(id))).BalanceDue
	testkit.Get(c.Sales.Take(c.Context(), trusted, access.Order(id), sales.Tendered{Method: booking.Cash, Amount: due - short, Balance: due}))
}

func TestOrdersWithoutAPaymentGoWithTheirBookings(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		c := open(t, location, app.Config{})
		matinee := func() *booking.Booking { return c.HoldAt(c.Matinee, booking.Request{Count: 1}) }
		lapsed := c.place(c.hold("A1"), matinee())
		c.place()
		released := c.place(matinee(), c.hold("A2"), c.hold("A3"))
		c.Cancel(released.Bookings[0])
		c.Cancel(released.Bookings[1])
		testkit.Get(c.Sales.CancelOrder(t.Context(), trusted, released.ID, booking.OrderCancellation{}))

		c.take(c.place().ID, 0)
		partPaid := c.place(c.hold("A4"), matinee())
		c.take(partPaid.ID, 100)
		paid := c.place(c.hold("A5"), c.hold("A6"), matinee())
		c.Cancel(paid.Bookings[0])
		c.Cancel(paid.Bookings[1])
		c.take(paid.ID, 0)
		c.Wait(time.Hour)

		c.pruneAfter(prune.Retention-2*time.Hour, "orders", 6, "bookings", 10)
		c.pruneAfter(3 * time.Hour) // an order waits for the events at its later shows
		c.pruneAfter(time.Hour, "orders", 3, "bookings", 4, "events", 0)
		c.Equal("which exist", []bool{c.exists(paid.Bookings[0]), c.exists(paid.Bookings[1]), c.exists(partPaid.Bookings[1])}, "[true false true]")
		_, err := c.Sales.Order(t.Context(), trusted, access.Order(lapsed.ID))
		c.Refused(err, fault.NotFound)
		c.Equal("the paid order", testkit.Get(c.Sales.Order(t.Context(), trusted, access.Order(paid.ID))).Status, booking.Confirmed)
	})
}

func TestAnOrderStaysWhileAJobIsOwedUnderItsID(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		c := open(t, location, app.Config{Observers: map[string]notify.Observer{"deaf": deafToOrders{}}})
		c.place()
		c.Wait(time.Hour)
		c.pruneAfter(prune.Retention+time.Hour, "orders", 1, "events WHERE type = 'order.released'", 1)
		c.Exec("DELETE FROM jobs")
		c.pruneAfter(time.Hour, "orders", 0, "events", 0)
	})
}

type deafToOrders struct{}

func (deafToOrders) Interest() notify.Interest {
	return notify.Interest{Types: []booking.EventType{booking.EventOrderReleased}, Orders: true}
}

func (deafToOrders) Observe(context.Context, notify.Notice) error { return notify.ErrUndeliverable }
