package shop

import (
	"net/http"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
)

var ticketsPage = newShowPage("tickets")

// linkHolder is whoever has a booking's link, which is all the proof that its pages ask for.
var linkHolder = access.LinkHolder()

// withBooking opens the booking whose token is in the address.
func (s shop) withBooking(handle func(*web.Call, *booking.Booking, screening) error) web.Handler {
	return func(c *web.Call) error {
		id, ok := s.Tickets.Open(c.PathValue("token"))
		if !ok {
			return web.ErrNoPage
		}
		b, _, err := s.Sales.Follow(c.Context(), linkHolder, id)
		if err != nil {
			return err
		}
		show, err := s.screening(c.Context(), id.Show)
		if err != nil {
			return err
		}
		c.AtCinema(show.Show.Cinema)
		return handle(c, b, show)
	}
}

type ticketsView struct {
	screening
	Booking *booking.Booking
	Stage   stage
	Hold    *held
	// MayChange is set while the page may be about to change by itself.
	MayChange bool
	Tickets   []booking.Ticket
	Receipt   web.Receipt
	Papers    []web.Paper
	Refunds   []i18n.Text
	// PayURL is the provider's open page. CheckoutPath is set for the browser that made the hold, and for an offer.
	PayURL, CheckoutPath string
	Paid                 bool
	// SentTo has the addresses that the tickets go to, if any.
	SentTo                    string
	CanCancel, FullRefund     bool
	CanExchange, CanAddSnacks bool
	// OrderPath is set only for the order's owner. ChangePath leads to a change to these tickets that waits to be paid for.
	OrderPath, ChangePath string
	// EarlierPath leads from an exchange that was never made to the tickets that were kept.
	EarlierPath string
	// Terms are those that the booking was sold under, whatever the cinema's are now.
	Terms i18n.Text
}

// SeatsFree reports whether all of the booking's seats could be held again.
func (v ticketsView) SeatsFree() bool {
	if v.Show.Unreserved() {
		return placesFree(v.snapshot.Places(), v.Booking)
	}
	return !slices.ContainsFunc(v.Booking.Seats, func(seat string) bool {
		i, found := v.Show.Plan.Find(seat)
		return !found || v.snapshot.Status[i] != booking.Available
	})
}

func (s shop) tickets(c *web.Call, b *booking.Booking, show screening) error {
	wasLive := b.Live()
	o, err := s.Payments.Recheck(c.Context(), linkHolder, access.OrderOf(b.ID))
	if err != nil {
		return err
	}
	b = o.Via
	v, _ := s.visitorOrNewGuest(c) // tickets need no session
	switch {
	case b.RebookedAs != booking.ID{}:
		return c.Redirect(s.Tickets.Path(b.RebookedAs))
	case b.Status == booking.Pending && isExchange(b):
		return c.Redirect(s.changePath(b.ID))
	case b.Status == booking.Pending && !o.Lone() && v.made(b):
		return c.Redirect(s.billPath(o.ID))
	case o.Status != booking.Pending:
		forgetBasket(c, o.ID)
	}
	if wasLive && !b.Live() { // its seats have been freed since the show was read
		show, err = s.screening(c.Context(), b.Show)
		if err != nil {
			return err
		}
	}
	view := ticketsView{
		screening: show, Booking: b, Stage: stageOf(b, show), Hold: s.held(b, show),
		Receipt: web.ReceiptOf(b, show.Show.Cinema), Refunds: refundNotes(o.Order, refundsFor(o.Order, b), show.Show.Cinema),
		Paid: b.HadTickets(), SentTo: addresses(c.Language, s.sentTo(c.Context(), o)),
		MayChange: b.Status == booking.Pending || b.RefundDue > 0 || show.ShowCancelled && b.Live() ||
			slices.ContainsFunc(b.Payments, func(p booking.Payment) bool { return p.Status == booking.PaymentPending }),
	}
	if page := b.OpenPage(); page != nil && o.Lone() {
		view.PayURL = page.URL
	}
	if v.made(b) || b.Offered {
		view.CheckoutPath = s.checkoutOf(b)
	}
	if !o.Lone() && v.owns(o.Order) && o.Booking(b.ID) != nil {
		view.OrderPath = s.Tickets.OrderPath(o.ID)
	}
	changed := changedBooking(o.Order)
	if changed != nil && (changed.ID == b.ID || changed.Status == booking.Pending && changed.Replaces == b.ID) {
		view.ChangePath = s.changePath(changed.ID)
	}
	if isExchange(b) && !b.HadTickets() {
		view.EarlierPath = s.Tickets.Path(b.Replaces)
	}
	if b.HadTickets() {
		view.Papers = web.PapersOfBooking(c.Language, s.DocumentsIfReady(c.Context(), o.ID), b.ID, s.Tickets.Path(b.ID))
	}
	if view.Stage == confirmed {
		s.addTickets(c, &view, s.Sales.Refundable(c.Context(), linkHolder, view.Booking))
	}
	return c.Render(http.StatusOK, ticketsPage, view)
}

// addTickets gives the view of a confirmed booking its tickets, and what can still be done with them.
func (s shop) addTickets(c *web.Call, view *ticketsView, refunds map[booking.ID]booking.Quote) {
	b, show, now := view.Booking, view.Show, s.Now()
	refund, refundable := refunds[b.ID]
	view.CanCancel, view.Terms = refundable, cancellationTerms(show, b.RefundTiers, now)
	view.FullRefund = b.RefundsInFull(now)
	if view.FullRefund {
		view.Terms = i18n.Message("Cancel before %s for a full refund.", display.ShortWhen(show.Cinema, b.Moves.RefundUntil))
	}
	view.CanExchange = view.CanCancel && !b.Test && worthExchanging(b, refund) && now.Before(show.Start)
	view.CanAddSnacks = money.AddOnsFor(show.Cinema, nil) != nil &&
		now.Before(show.Cinema.Over(show.Start, show.Minutes)) && s.paysOnline(c, show.Cinema)
	view.Tickets = s.Tickets.Tickets(b)
}

func (s shop) pdf(c *web.Call, b *booking.Booking, show screening) error {
	if stageOf(b, show) != confirmed {
		return c.Redirect(s.Tickets.Path(b.ID))
	}
	pdf, err := s.TicketsPDF(c.Context(), show.Show, b)
	if err != nil {
		return err
	}
	return c.SendFile("tickets.pdf", "application/pdf", pdf)
}

func (s shop) calendar(c *web.Call, b *booking.Booking, show screening) error {
	if !b.HadTickets() && (!b.Live() || show.ShowCancelled) {
		return c.Redirect(s.Tickets.Path(b.ID))
	}
	file := s.Tickets.Calendar(s.EntryAt(show.snapshot, b))
	return c.Send(file.MediaType, file.Content)
}

// InFamily reports whether the ticket for a seat is part of a family ticket.
func (v ticketsView) InFamily(seat string) bool {
	return len(withFamilies(v.Booking, []string{seat})) > 1
}
