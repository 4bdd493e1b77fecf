package audit

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/auditstore"
)

// orderOfOne is the order of a booking that was made alone.
func orderOfOne(b *booking.Booking) *booking.Order {
	return &booking.Order{
		ID: b.ID, Status: b.Status, Currency: b.Currency, Test: b.Test,
		Bookings: []*booking.Booking{b}, Payments: b.Payments, Refunds: b.Refunds,
	}
}

// checkNamedOrders checks that the larger orders which bookings name have them. A hold that has ended can leave or outlive one.
func (a *auditor) checkNamedOrders(ctx context.Context, bookings []*booking.Booking) error {
	var named []booking.ID
	bookings = slices.DeleteFunc(slices.Clone(bookings), func(b *booking.Booking) bool {
		return !private.Of(b).InOrder || !b.Live() && !b.HadTickets()
	})
	for _, b := range bookings {
		named = append(named, b.Order)
	}
	orders, err := a.books.OrdersByID(ctx, named)
	if err != nil {
		return err
	}
	for _, b := range bookings {
		if o := orders[b.Order]; o == nil {
			a.breach("booking %s is part of order %s, which is not stored", b.ID, b.Order)
		} else if o.Booking(b.ID) == nil {
			a.breach("booking %s is part of order %s, which does not name it", b.ID, b.Order)
		}
	}
	return nil
}

// checkOrder checks an order that has a row.
func (a *auditor) checkOrder(ctx context.Context, o *booking.Order, page auditstore.OrderPage) error {
	named := o.Bookings
	o.Bookings = nil
	for _, stub := range named {
		switch b := page.Bookings[stub.ID]; {
		case b == nil:
			a.breach("order %s has booking %s, which is not stored", o.ID, stub.ID)
		case b.Order != o.ID || !private.Of(b).InOrder:
			a.breach("order %s has booking %s, which does not name it", o.ID, b.ID)
		default:
			if b.Channel != o.Channel && (catalog.IsPartner(b.Channel) || catalog.IsPartner(o.Channel)) {
				a.breach("order %s was made through %s, but its booking %s through %s", o.ID, o.Channel, b.ID, b.Channel)
			}
			o.Bookings = append(o.Bookings, b)
		}
	}
	if sold, unsold := cost(o); page.Totals[o.ID.Number] != sold+unsold {
		a.breach("order %s has the total %d, but its parts add up to %d", o.ID, page.Totals[o.ID.Number], sold+unsold)
	}
	a.checkWhole(o)
	if o.Unpaid() {
		watched, err := a.books.HasJob(ctx, rules.OrderWorker, o.ID.String())
		if err != nil {
			return err
		}
		if !watched {
			a.breach("order %s is waiting to be paid for, but nothing will let it lapse", o.ID)
		}
	}
	if err := a.checkSoldCards(ctx, o); err != nil {
		return err
	}
	if err := a.checkSoldMemberships(ctx, o); err != nil {
		return err
	}
	return a.checkMoney(ctx, o)
}

// checkWhole checks that an order was confirmed whole or not at all, and that its status says which.
// Only an exchange and further add-ons can be unpaid beside what is paid for.
func (a *auditor) checkWhole(o *booking.Order) {
	var leftOut, holds, stands bool
	for _, b := range o.Bookings {
		leftOut = leftOut || !b.HadTickets() && b.Replaces == booking.ID{}
		holds = holds || b.Status == booking.Pending
		stands = stands || b.Status == booking.Confirmed
	}
	for _, line := range o.Lines {
		leftOut = leftOut || line.Pending && line.Kind != booking.AddOnLine
		stands = stands || !line.Pending && !line.Cancelled
	}
	ended := o.Status == booking.Cancelled || o.Status == booking.Expired
	switch {
	case o.WasConfirmed() && leftOut:
		a.breach("order %s was confirmed only in part", o.ID)
	case stands != (o.Status == booking.Confirmed), ended && holds, o.WasConfirmed() && !stands && o.Status != booking.Cancelled:
		a.breach("order %s is %s, which its bookings and lines are not", o.ID, o.Status)
	}
}

// cost is what had to be paid for the part of an order that was confirmed, and what the rest costs.
// Tickets that were given in exchange pay for those that replace them.
func cost(o *booking.Order) (sold, unsold int64) {
	for _, b := range o.Bookings {
		if b.HadTickets() {
			sold += max(0, b.Total-b.Credit)
		} else {
			unsold += max(0, b.Total-b.Credit)
		}
	}
	for _, line := range o.Lines {
		if line.Pending {
			unsold += line.Paid()
		} else {
			sold += line.Paid()
		}
	}
	return sold, unsold
}

// checkSoldCards checks that each gift card which an order has bought exists, and cannot be spent once its money has gone back.
func (a *auditor) checkSoldCards(ctx context.Context, o *booking.Order) error {
	for i, line := range o.Lines {
		if line.GiftCard == nil || line.Pending {
			continue
		}
		card, err := a.books.Card(ctx, rules.CardKey(line.GiftCard.Code))
		switch {
		case err != nil:
			return err
		case card.Order != o.ID:
			a.breach("order %s has bought a gift card in line %d, which is not stored", o.ID, i)
		case card.Amount != line.Price || card.Currency != o.Currency:
			a.breach("order %s has paid %d %s for a gift card of %d %s", o.ID, line.Price, o.Currency, card.Amount, card.Currency)
		case card.Revoked == 0 && (line.Cancelled || line.Returned > 0):
			a.breach("order %s has given back the gift card in line %d, which can still be spent", o.ID, i)
		}
	}
	return nil
}
