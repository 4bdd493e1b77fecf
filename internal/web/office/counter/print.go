package counter

import (
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/web/office"
)

var printPage = newPage("print")

type printView struct {
	orderView
	Valid []app.ValidTickets
	// Back is the page that it was printed from.
	Back string
}

func (s counter) validTickets(c *office.Call) (app.ValidTickets, error) {
	return s.ValidTickets(c.Context(), c.Member.Caller(), c.Booking)
}

// printBooking gives the booking's tickets, and the receipt of its whole order.
func (s counter) printBooking(c *office.Call, valid app.ValidTickets) error {
	o, err := s.orderOf(c)
	if err != nil {
		return err
	}
	return c.Page(printPage, printView{s.orderView(c, o), []app.ValidTickets{valid}, office.BookingPath(c.Booking)})
}

func (s counter) printOrder(c *office.Call, o *sales.Order) error {
	if !o.WasConfirmed() {
		return fault.New(fault.NotPaid, "this order is not paid for, so it has no receipt")
	}
	valid, err := s.OrderTickets(c.Context(), o.Order)
	if err != nil {
		return err
	}
	return c.Page(printPage, printView{orderView: s.orderView(c, o), Back: office.OrderPath(o.ID), Valid: valid})
}

func (s counter) pdf(c *office.Call, valid app.ValidTickets) error {
	content, err := s.TicketsPDF(c.Context(), valid.Show, valid.Booking)
	if err != nil {
		return err
	}
	return c.Send("application/pdf", content)
}

func (s counter) giftCardPDF(c *office.Call, o *sales.Order) error {
	if !o.WasConfirmed() || len(o.GiftCards) == 0 {
		return fault.New(fault.NotPaid, "this order has no gift cards that are paid for")
	}
	if !s.mayPrintCards(c, o) {
		return fault.New(fault.Forbidden, "these gift cards were not sold at the counter today, so only a manager can print them")
	}
	content, err := s.Tickets.OrderGiftCardPDF(o.Venue, o.Order)
	if err != nil {
		return err
	}
	return c.Send("application/pdf", content)
}

// mayPrintCards keeps a cashier to the gift cards that the counter has sold today, since a code is money.
func (s counter) mayPrintCards(c *office.Call, o *sales.Order) bool {
	if len(o.GiftCards) == 0 {
		return false
	}
	p := o.Purchase()
	soldToday := p != nil && private.Of(p).Staff != 0 && o.Venue.BusinessDay(p.CreatedAt).Equal(o.Venue.BusinessDay(s.Now()))
	return soldToday || c.Member.Is(staff.Manager)
}
