package faults

import (
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/tillstore"
	"github.com/usher-cinema/usher/internal/testkit"
)

var salesPaths = []path{
	{name: "hold", act: func(c *cinema) error {
		return failure(c.Sales.Hold(ctx, keyed, c.evening, &booking.Request{Count: 2}))
	}},
	{name: "hold with a coupon", act: func(c *cinema) error {
		return failure(c.Sales.Hold(ctx, keyed, c.evening, &booking.Request{Count: 2, Coupon: new("QUARTER")}))
	}},
	{name: "change", prepare: (*cinema).held, act: func(c *cinema) error {
		return failure(c.Sales.Change(ctx, keyed, c.booking.ID, &booking.Request{Seats: []string{"B1", "B2"}}))
	}},
	{name: "transfer", prepare: (*cinema).held, act: func(c *cinema) error {
		return failure(c.Sales.Transfer(ctx, keyed, access.OrderOf(c.booking.ID), "member"))
	}},
	{name: "confirm", prepare: (*cinema).held, act: func(c *cinema) error {
		return failure(c.Sales.Confirm(ctx, keyed, c.booking.ID, booking.Report{ID: "paid", Status: booking.PaymentSuccess, Amount: c.booking.Total}))
	}},
	{name: "release", prepare: (*cinema).held, act: func(c *cinema) error { return c.cancel(keyed) }},
	{name: "expire", prepare: func(c *cinema) { c.held(); c.clock.Advance(time.Hour) }, act: func(c *cinema) error { return c.Engine.ExpireHolds(ctx) }},
	{name: "cancel a ticket", prepare: (*cinema).sold, act: func(c *cinema) error { return c.cancel(keyed, "A2") }},
	{name: "sell at the counter", prepare: (*cinema).held, act: func(c *cinema) error {
		return failure(c.Sales.Collect(ctx, keyed, c.booking.ID, booking.Cash, c.booking.Total))
	}},
	{name: "exchange across two shows", prepare: func(c *cinema) {
		c.sold()
		_, balance, err := c.Sales.QuoteExchange(ctx, trusted, c.booking.ID, c.swap())
		c.balance = testkit.Get(balance, err)
	}, act: func(c *cinema) error {
		return failure(c.Sales.Exchange(ctx, keyed, c.booking.ID, c.swap()))
	}},
	{name: "resend", prepare: (*cinema).sold, act: func(c *cinema) error {
		return failure(c.Sales.Resend(ctx, keyed, access.OrderOf(c.booking.ID), &booking.Request{Email: new("other@example.com")}))
	}},
	{name: "count a drawer", act: func(c *cinema) error {
		return c.Till.Count(ctx, &catalog.Cinema{ID: c.id, Zone: time.UTC}, time.Date(2031, time.January, 20, 0, 0, 0, 0, time.UTC), tillstore.DrawerCount{Staff: c.owner.ID, Counted: 100})
	}},
	{name: "scan", aside: []string{"scans"}, prepare: (*cinema).atTheDoor, act: func(c *cinema) error { return c.scan(keyed) }},
	{name: "undo a scan", aside: []string{"scans"}, prepare: func(c *cinema) { c.atTheDoor(); must(c.scan(trusted)) }, act: func(c *cinema) error {
		return failure(c.Door.Undo(ctx, keyed, c.booking.ID, "A1"))
	}},
	{name: "block", act: func(c *cinema) error { return c.Sales.Block(ctx, keyed, c.evening, []string{"C8"}, true) }},
	{name: "join the waitlist", prepare: (*cinema).premiumHeld, act: func(c *cinema) error { return failure(c.wait(keyed)) }},
	{name: "leave the waitlist", prepare: func(c *cinema) { c.premiumHeld(); c.word = testkit.Get(c.wait(trusted)).ID.String() }, act: func(c *cinema) error {
		return failure(c.Sales.Leave(ctx, keyed, testkit.Get(booking.ParseID(c.word))))
	}},
	{name: "offer seats to the waitlist", prepare: func(c *cinema) { c.premiumHeld(); testkit.Get(c.wait(trusted)) }, act: func(c *cinema) error {
		return c.cancel(keyed)
	}},
	{name: "open the waiting room", act: (*cinema).openRoom},
	{name: "join the waiting room", prepare: func(c *cinema) { must(c.openRoom()) }, act: func(c *cinema) error {
		return failure(c.WaitingRoom.Join(ctx, access.Program().For("member"), c.evening))
	}},
}

func (c *cinema) swap() booking.Swap {
	return booking.Swap{Seats: c.booking.Seats, Show: c.matinee, To: []string{"B1", "B2"}, Balance: new(c.balance), Method: booking.Cash}
}

func (c *cinema) premiumHeld() { c.hold("B1", "B2", "B3", "B4", "B5", "B6", "B7", "B8") }

func (c *cinema) wait(by access.Caller) (booking.Party, error) {
	return c.Sales.Join(ctx, by, c.evening, booking.Wish{Count: 2, Class: "premium"})
}

func (c *cinema) openRoom() error {
	return failure(c.WaitingRoom.Switch(ctx, trusted, c.evening, catalog.RoomOn))
}

// job is the path of the workers that a preparation leaves something for.
func job(name string, prepare func(*cinema)) path {
	return path{name: name, prepare: prepare, act: (*cinema).work, background: true, aside: []string{"jobs.due_at", "jobs.owed_since"}}
}

var moneyPaths = []path{
	// A page whose address nobody has learnt takes no money.
	{name: "start a payment", inSteps: true, aside: []string{"provider"}, prepare: (*cinema).held, act: func(c *cinema) error {
		return failure(c.Payments.Start(ctx, keyed, access.OrderOf(c.booking.ID), booking.Checkout{}))
	}},
	{name: "reserve for the counter", prepare: (*cinema).held, act: func(c *cinema) error {
		return failure(c.Payments.Start(ctx, keyed, access.OrderOf(c.booking.ID), booking.Checkout{Provider: booking.Counter}))
	}},
	{name: "take a webhook", prepare: (*cinema).charged, act: func(c *cinema) error { return c.Payments.Webhook(ctx, "bank", nil, []byte(c.word)) }},
	job("learn of a payment", (*cinema).charged),
	job("close a page", func(c *cinema) { c.paying(); must(c.cancel(trusted)) }),
	job("refund a late payment", func(c *cinema) { c.charged(); must(c.cancel(trusted)) }),
	job("send a refund", func(c *cinema) { c.paid(); must(c.cancel(trusted, "A2")) }),
	{name: "pay a refund by hand", prepare: func(c *cinema) {
		c.sold()
		c.booking = testkit.Get(c.Sales.Cancel(ctx, trusted, c.booking.ID, booking.Cancellation{}))
	}, act: func(c *cinema) error {
		return failure(c.Payments.MarkPaid(ctx, keyed, c.booking.Refunds[0].ID, booking.Cash))
	}},
}

var showPaths = []path{
	{name: "cancel a show", prepare: (*cinema).paid, act: func(c *cinema) error { return failure(c.Sales.CancelShow(ctx, keyed, c.evening)) }},
	job("refund a cancelled show", func(c *cinema) { c.paid(); testkit.Get(c.Sales.CancelShow(ctx, trusted, c.evening)) }),
	{name: "move a show", prepare: (*cinema).sold, act: func(c *cinema) error {
		return failure(c.Moves.Move(ctx, keyed, c.evening, booking.Move{Start: "2031-01-23 20:00"}, false))
	}},
	{name: "swap two shows", prepare: func(c *cinema) {
		must(c.addScreen())
		must(c.load("shows.csv", programmeHeader+"Pune,Regal,2,Night Train,2031-01-23 19:00,120"))
		c.sold()
	}, act: func(c *cinema) error {
		return failure(c.Moves.Move(ctx, keyed, c.evening, booking.Move{Screen: "2", Swap: true}, false))
	}},
	{name: "take seats out of use", prepare: (*cinema).sold, act: func(c *cinema) error {
		return failure(c.Moves.SetOutOfUse(ctx, keyed, c.id, booking.Breakage{Screen: "1", OutOfUse: []string{"A1", "A2"}}, false))
	}},
	{name: "prune", background: true, prepare: func(c *cinema) {
		c.charged()
		must(c.Payments.Webhook(ctx, "bank", nil, []byte(c.word)))
		c.hold("B1")
		must(c.cancel(trusted))
		must(c.work())
		c.clock.Advance(8 * 24 * time.Hour)
		must(c.work())
	}, act: func(c *cinema) error { return c.Prune(ctx) }},
}
