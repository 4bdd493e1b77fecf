package shop

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/web"
)

var snacksPage = newShowPage("snacks")

// withTickets is withBooking for the pages that change tickets which stand.
func (s shop) withTickets(handle func(*web.Call, *booking.Booking, screening) error) web.Handler {
	return s.withBooking(func(c *web.Call, b *booking.Booking, show screening) error {
		if stageOf(b, show) != confirmed {
			return c.Redirect(s.Tickets.Path(b.ID))
		}
		return handle(c, b, show)
	})
}

func (s shop) snacks(c *web.Call, b *booking.Booking, show screening) error {
	return s.renderSnacks(c, b, show, nil)
}

func (s shop) renderSnacks(c *web.Call, b *booking.Booking, show screening, problem error) error {
	status, message := c.Explain(problem)
	return c.Render(status, snacksPage, struct {
		screening
		AddOns        []money.AddOnChoice
		Wanted        map[string]int64
		Back, Problem string
	}{show, money.AddOnsFor(show.Show.Cinema, nil), readOrder(c.PostForm, b).AddOns, s.Tickets.Path(b.ID), message})
}

func (s shop) addSnacks(c *web.Call, b *booking.Booking, show screening) error {
	r := &booking.OrderRequest{AddOns: readOrder(c.PostForm, b).AddOns, AddTo: b.ID}
	if len(r.AddOns) == 0 {
		return s.renderSnacks(c, b, show, fault.New(fault.Invalid, "say how many you would like of at least one"))
	}
	err := s.checkNoPayment(c.Context(), b)
	if err == nil {
		_, err = s.Sales.ChangeOrder(c.Context(), visitor{client: c.Client()}.caller(b.Buyer), access.OrderOf(b.ID), r)
	}
	if web.Refused(err) {
		return s.renderSnacks(c, b, show, err)
	}
	if err != nil {
		return err
	}
	return c.Redirect(s.changePath(b.ID))
}

// checkNoPayment keeps a new change from replacing one that the buyer is paying for, or has just paid for.
func (s shop) checkNoPayment(ctx context.Context, b *booking.Booking) error {
	if b.OpenPage() == nil || s.Payments.RefreshBooking(ctx, b).OpenPage() == nil {
		return nil
	}
	return fault.New(fault.Invalid, "a payment for another change to this order is under way: finish or cancel it first")
}
