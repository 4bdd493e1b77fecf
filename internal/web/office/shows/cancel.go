package shows

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/web/office"
)

var cancelPage = newPage("cancel")

type cancelView struct {
	showHeader
	House sales.House
	// Worth is all that the paid bookings have not had back. Usher cannot send the part of it that is ByHand.
	Worth, ByHand int64
	// Unreachable and UnreachableParties count those whom no message can be sent to.
	Unreachable, UnreachableParties int
	// Progress is set once the show is cancelled.
	Progress *booking.ShowCancellation
}

// askToCancel says whom cancelling would affect, and afterwards how far it has got.
func (p pages) askToCancel(c *office.Call) (err error) {
	view := cancelView{showHeader: headerOf(c)}
	if view.House, err = p.Sales.House(c.Context(), c.Show.ID); err != nil {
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
		view.add(b, channels)
	}
	for _, party := range view.House.Parties {
		if !channels.ForParty(party, c.Cinema).CanContact(party.Contact) {
			view.UnreachableParties++
		}
	}
	return c.Page(cancelPage, view)
}

func (v *cancelView) add(b *booking.Booking, channels app.Channels) {
	if !channels.CanContact(b.Contact) {
		v.Unreachable++
	}
	v.Worth += b.Kept()
	for payment := range b.Purchases {
		if !payment.AtProvider() {
			v.ByHand += b.Refundable(payment)
		}
	}
}

func (p pages) cancel(c *office.Call) error {
	if _, err := p.Sales.CancelShow(c.Context(), c.Caller(), c.Show.ID); err != nil {
		return err
	}
	return c.Done(office.ShowPath(c.Show.ID)+"/cancel", "Cancelled %s.", showName(c.Show))
}
