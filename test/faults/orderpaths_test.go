package faults

import (
	"errors"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/testkit"
)

// cardCode is that of the one gift card that a path can sell, since a random one would make no two runs alike.
const cardCode = "THEG-1FTC-ARD0-0001"

var orderPaths = []path{
	{name: "place a basket", prepare: (*cinema).heldAtBoth, act: func(c *cinema) error { return c.place(keyed) }},
	{name: "sell a gift card", act: func(c *cinema) error { return c.sellCard(keyed) }},
	{name: "pay part by gift card", prepare: (*cinema).basketAndCard, act: func(c *cinema) error { return c.spendCard(keyed) }},
	{name: "pay the last part", prepare: (*cinema).partPaid, act: func(c *cinema) error { return c.payRest(keyed) }},
	job("let a basket lapse", func(c *cinema) { c.partPaid(); c.clock.Advance(time.Hour) }),
	{name: "refund a basket to two tenders", prepare: (*cinema).basketSold, act: func(c *cinema) error {
		return failure(c.Sales.CancelOrder(ctx, keyed, c.booking.ID, booking.OrderCancellation{}))
	}},
	{name: "correct a tender", prepare: (*cinema).sold, act: func(c *cinema) error {
		return failure(c.Sales.CorrectTender(ctx, keyed, c.booking.Payments[0].ID, booking.Card))
	}},
	withoutSpareOrderJob(job("learn that an exchange is paid for", func(c *cinema) {
		c.sold()
		swap := c.swap()
		swap.Method, swap.Balance = "", nil
		testkit.Get(c.Sales.Exchange(ctx, trusted, c.booking.ID, swap))
		started := testkit.Get(c.Payments.Start(ctx, trusted, access.Order(c.booking.ID), booking.Checkout{}))
		c.provider.edit(started.ID.String(), func(p *page) { p.paid = true })
	})),
}

// withoutSpareOrderJob drops the job of an order once that is paid for, as it stays or goes by which worker came first.
func withoutSpareOrderJob(p path) path {
	act := p.act
	p.act = func(c *cinema) error {
		defer c.exec("DELETE FROM jobs WHERE receiver = $1 AND NOT EXISTS (SELECT 1 FROM bookings WHERE status = 'pending')", rules.OrderWorker)
		return act(c)
	}
	return p
}

// heldAtBoth leaves the id of the matinee's hold in word.
func (c *cinema) heldAtBoth() {
	c.held()
	c.word = testkit.Get(c.Sales.Hold(ctx, trusted, c.matinee, &booking.Request{Count: 1})).ID.String()
}

func (c *cinema) place(by access.Caller) error {
	holds := []booking.ID{c.booking.ID, testkit.Get(booking.ParseID(c.word))}
	return failure(c.Sales.Place(ctx, by, c.id, &booking.OrderRequest{Bookings: holds, AddOns: map[string]int64{"popcorn": 1}}))
}

func (c *cinema) sellCard(by access.Caller) error {
	cash := sales.Tendered{Method: booking.Cash, Amount: 250_00, Balance: 250_00}
	return failure(c.Sales.Sell(ctx, by, c.id, &booking.OrderRequest{GiftCards: []int64{cash.Amount}}, cash))
}

func (c *cinema) basketAndCard() {
	c.heldAtBoth()
	must(errors.Join(c.place(trusted), c.sellCard(trusted)))
}

func (c *cinema) spendCard(by access.Caller) error {
	return failure(c.Payments.Start(ctx, by, access.Order(c.booking.ID), booking.Checkout{GiftCard: cardCode}))
}

func (c *cinema) partPaid() {
	c.basketAndCard()
	must(c.spendCard(trusted))
	c.balance = testkit.Get(c.Sales.Order(ctx, trusted, access.Order(c.booking.ID))).BalanceDue
}

func (c *cinema) payRest(by access.Caller) error {
	return failure(c.Sales.Take(ctx, by, access.Order(c.booking.ID), sales.Tendered{Method: booking.Cash, Amount: c.balance, Balance: c.balance}))
}

func (c *cinema) basketSold() {
	c.partPaid()
	must(c.payRest(trusted))
}
