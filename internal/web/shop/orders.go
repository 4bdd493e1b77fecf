package shop

import (
	"context"
	"net/http"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
)

var orderPage = newPage("order")

// loadOrder returns the order whose token is in the address.
func (s shop) loadOrder(c *web.Call) (*sales.Order, error) {
	id, ok := s.Tickets.OpenOrder(c.PathValue("token"))
	if !ok {
		return nil, web.ErrNoPage
	}
	o, err := s.Sales.Order(c.Context(), linkHolder, access.Order(id))
	if err == nil {
		c.AtCinema(o.Venue)
	}
	return o, err
}

// orderPath is the page that says all about an order, which for a lone booking is its tickets.
func (s shop) orderPath(o *sales.Order) string {
	if o.Lone() {
		return s.Tickets.Path(o.ID)
	}
	return s.Tickets.OrderPath(o.ID)
}

type orderView struct {
	*sales.Order
	Path    string
	Heading i18n.Text
	Receipt web.Receipt
	Papers  []web.Paper
	Notes   []i18n.Text
	// Standing are the bookings that have tickets, and Ended the others.
	Standing []ticketsView
	Ended    []bookingCard
	// Unsettled leads to a change that waits to be paid for.
	Unsettled string
	SentTo    string
}

func orderHeading(o *booking.Order) i18n.Text {
	switch {
	case o.Status == booking.Confirmed:
		return i18n.Message("Your order")
	case o.WasConfirmed():
		return i18n.Message("Order cancelled")
	case o.Status == booking.Expired:
		return i18n.Message("Your basket has lapsed")
	}
	return i18n.Message("Your basket was not paid for")
}

func (s shop) orderPage(c *web.Call, o *sales.Order) error {
	o, err := s.Payments.Recheck(c.Context(), linkHolder, access.Order(o.ID))
	switch {
	case err != nil:
		return err
	case o.RebookedAs != booking.ID{}:
		return c.Redirect(s.Tickets.OrderPath(o.RebookedAs))
	case o.Lone():
		return c.Redirect(s.Tickets.Path(o.ID))
	case o.Status == booking.Pending:
		return c.Redirect(s.billPath(o.ID))
	}
	forgetBasket(c, o.ID)
	view := orderView{
		Order: o, Path: s.Tickets.OrderPath(o.ID), Heading: orderHeading(o.Order), Receipt: web.ReceiptOfOrder(o),
		Notes: refundNotes(o.Order, o.Refunds, o.Venue), SentTo: addresses(c.Language, s.sentTo(c.Context(), o)),
	}
	view.Papers = web.PapersOf(c.Language, s.DocumentsIfReady(c.Context(), o.ID), view.Path)
	if o.Unpaid() {
		view.Unsettled = s.billPath(o.ID)
	}
	seats, err := s.Sales.SeatsAt(c.Context(), o.Bookings)
	if err != nil {
		return err
	}
	refunds := s.Sales.Refundable(c.Context(), linkHolder, o.Bookings...)
	for _, b := range o.Bookings {
		show := s.screeningOf(seats[b.Show])
		if stageOf(b, show) == confirmed {
			tickets := ticketsView{screening: show, Booking: b, Hold: s.held(b, show)}
			s.addTickets(c, &tickets, refunds)
			view.Standing = append(view.Standing, tickets)
		} else if b.Status != booking.Pending {
			view.Ended = append(view.Ended, s.cardOf(b, show.snapshot))
		}
	}
	slices.SortStableFunc(view.Standing, func(a, b ticketsView) int { return a.Show.Start.Compare(b.Show.Start) })
	return c.Render(http.StatusOK, orderPage, view)
}

func (s shop) giftCardPDF(c *web.Call, o *sales.Order) error {
	if len(o.GiftCards) == 0 {
		return c.Redirect(s.Tickets.OrderPath(o.ID))
	}
	pdf, err := s.Tickets.OrderGiftCardPDF(o.Venue, o.Order)
	if err != nil {
		return err
	}
	return c.SendFile("gift-cards.pdf", "application/pdf", pdf)
}

// orderCard is a line of My tickets for an order that is more than one booking.
type orderCard struct {
	*sales.Order
	URL           string
	Summary, Note i18n.Text
}

// ownOrders has those of a page of the visitor's orders that are worth a line, and the cursor of the next.
func (s shop) ownOrders(ctx context.Context, v visitor, cursor string) (cards []orderCard, next string, err error) {
	if v.buyer() == "" {
		return nil, "", nil
	}
	page, err := s.Sales.LargerOrders(ctx, v.caller(v.buyer()), cursor)
	for _, o := range page.Items {
		if !o.WasConfirmed() && o.RefundTotal == 0 {
			continue
		}
		card := orderCard{Order: o, URL: s.Tickets.OrderPath(o.ID), Summary: summarize(o)}
		if o.Status != booking.Confirmed {
			card.Note = orderHeading(o.Order)
		}
		cards = append(cards, card)
	}
	return cards, page.Next, err
}

func summarize(o *sales.Order) i18n.Text {
	var parts []i18n.Text
	seen := map[string]bool{}
	add := func(name string, part i18n.Text) {
		if !seen[name] {
			parts, seen[name] = append(parts, part), true
		}
	}
	for _, show := range o.Shows {
		add(show.Movie.Title, i18n.Own(show.Movie.Title))
	}
	for _, line := range o.Lines {
		if line.Name == "" {
			add("", i18n.Message("Gift card"))
		} else {
			add(line.Name, display.Name(line.Name))
		}
	}
	return i18n.Commas(parts)
}
