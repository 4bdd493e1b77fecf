package shop

import (
	"net/http"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/web"
)

var ticketsPage = newPage("tickets")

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
	Refunds   []string
	// PayURL is the provider's open page. CheckoutPath is set for the browser that made the hold, and for an offer.
	PayURL, CheckoutPath  string
	Paid, Emailed         bool
	CanCancel, FullRefund bool
	// Terms are those that the booking was sold under, whatever the cinema's are now.
	Terms string
}

// SeatsFree reports whether all of the booking's seats could be held again.
func (v ticketsView) SeatsFree() bool {
	return !slices.ContainsFunc(v.Booking.Seats, func(seat string) bool {
		i, found := v.Show.Plan.Find(seat)
		return !found || v.snapshot.Status[i] != booking.Available
	})
}

func (s shop) tickets(c *web.Call, b *booking.Booking, show screening) error {
	wasLive := b.Live()
	b, err := sales.Via(s.Payments.Recheck(c.Context(), linkHolder, access.OrderOf(b.ID)))
	if err != nil {
		return err
	}
	if b.RebookedAs != (booking.ID{}) {
		return c.Redirect(s.Tickets.Path(b.RebookedAs))
	}
	if wasLive && !b.Live() { // its seats have been freed since the show was read
		if show, err = s.screening(c.Context(), b.Show); err != nil {
			return err
		}
	}
	view := ticketsView{
		screening: show, Booking: b, Stage: stageOf(b, show), Hold: s.held(b, show),
		Receipt: web.ReceiptOf(b, show.Show.Cinema), Refunds: refundNotes(b, show.Show.Cinema),
		Paid: b.HadTickets(), Emailed: b.Email != "" && s.Channels().Email,
		MayChange: b.Status == booking.Pending || b.RefundDue > 0 || show.ShowCancelled && b.Live() ||
			slices.ContainsFunc(b.Payments, func(p booking.Payment) bool { return p.Status == booking.PaymentPending }),
	}
	if page := b.OpenPage(); page != nil {
		view.PayURL = page.URL
	}
	if v, _ := s.visitorOrNewGuest(c); v.made(b) || b.Offered { // tickets need no session
		view.CheckoutPath = s.checkoutOf(b)
	}
	if view.Stage == confirmed {
		_, refusal := s.Sales.Quote(c.Context(), linkHolder, b.ID, booking.Cancellation{})
		view.CanCancel, view.Terms = refusal == nil, cancellationTerms(show.Show, b.RefundTiers, s.Now())
		view.FullRefund = b.RefundsInFull(s.Now())
		if view.FullRefund {
			view.Terms = "Cancel before " + display.ShortWhen(show.Show.Cinema, b.Moves.RefundUntil) + " for a full refund."
		}
		view.Tickets = s.Tickets.Tickets(b)
	}
	return c.Render(http.StatusOK, ticketsPage, view)
}

func (s shop) pdf(c *web.Call, b *booking.Booking, show screening) error {
	if stageOf(b, show) != confirmed {
		return c.Redirect(s.Tickets.Path(b.ID))
	}
	pdf, err := s.Tickets.PDF(show.Show, b)
	if err != nil {
		return err
	}
	c.Attach("tickets.pdf")
	return c.Send("application/pdf", pdf)
}

func (s shop) calendar(c *web.Call, b *booking.Booking, show screening) error {
	if !b.HadTickets() && (!b.Live() || show.ShowCancelled) {
		return c.Redirect(s.Tickets.Path(b.ID))
	}
	file := s.EntryAt(show.snapshot, b).File()
	return c.Send(file.MediaType, file.Content)
}
