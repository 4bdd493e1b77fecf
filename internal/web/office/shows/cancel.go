package shows

import (
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/web/office"
	"github.com/usher-cinema/usher/notify"
)

var cancelPage = newPage("cancel")

type cancelView struct {
	showHeader
	House sales.House
	// Worth is all that the paid bookings have not had back. Usher cannot send the part of it that is ByHand.
	// The part that is Credited goes back to gift cards, or comes off invoices.
	Worth, ByHand, Credited int64
	// Unreachable and UnreachableParties count those whom no message can be sent to.
	Unreachable, UnreachableParties int
	// Progress is set once the show is cancelled.
	Progress *booking.ShowCancellation
}

// askToCancel says whom cancelling would affect, and afterwards how far it has got.
func (p pages) askToCancel(c *office.Call) (err error) {
	view := cancelView{showHeader: headerOf(c)}
	view.House, err = p.Sales.House(c.Context(), c.Show.ID)
	if err != nil {
		return err
	}
	if !view.House.Seats.CancelledAt.IsZero() {
		progress, err := p.Sales.ShowCancellation(c.Context(), c.Caller(), c.Show.ID)
		if err != nil {
			return err
		}
		view.Progress = &progress
		return c.Page(cancelPage, view)
	}
	paid, err := p.Sales.PaidBookings(c.Context(), c.Show)
	if err != nil {
		return err
	}
	channels := p.Channels()
	for _, b := range paid {
		if !channels.CanContact(b.Contact) {
			view.Unreachable++
		}
	}
	orders, err := p.ordersOf(c, paid)
	if err != nil {
		return err
	}
	for _, o := range orders {
		view.add(o, c.Show.ID)
	}
	for _, party := range view.House.Parties {
		to := party.Contact
		if !p.Texts.Allows(notify.Notice{Party: party, Cinema: c.Cinema}) {
			to.Phone = ""
		}
		if !channels.CanContact(to) {
			view.UnreachableParties++
		}
	}
	return c.Page(cancelPage, view)
}

// ordersOf gives each order once.
func (p pages) ordersOf(c *office.Call, bookings []*booking.Booking) (orders []*booking.Order, err error) {
	var larger []booking.ID
	for _, b := range bookings {
		switch {
		case !private.Of(b).InOrder:
			orders = append(orders, rules.OrderOfOne(b, c.Cinema.ID))
		case !slices.Contains(larger, b.Order):
			larger = append(larger, b.Order)
		}
	}
	found, err := p.Sales.OrdersByID(c.Context(), c.Caller(), larger)
	for _, o := range found {
		orders = append(orders, o.Order)
	}
	return orders, err
}

func (v *cancelView) add(o *booking.Order, show catalog.ID) {
	owed := rules.OwedWithout(o, func(b *booking.Booking) bool { return b.Show == show })
	v.Worth += owed
	for _, source := range money.RefundSources(o, owed) {
		switch payment := o.Payment(source.Payment); {
		case payment.Provider == booking.Gift, payment.Tender() == booking.Invoice:
			v.Credited += source.Amount
		case !payment.AtProvider():
			v.ByHand += source.Amount
		}
	}
}

func (p pages) cancel(c *office.Call) error {
	if _, err := p.Sales.CancelShow(c.Context(), c.Caller(), c.Show.ID); err != nil {
		return err
	}
	return c.Done(office.ShowPath(c.Show.ID)+"/cancel", "Cancelled %s.", showName(c.Show))
}
