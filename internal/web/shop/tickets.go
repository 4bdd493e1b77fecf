package shop

import (
	"html/template"
	"net/http"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/web"
)

var ticketsPage = page("tickets")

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
	// Unsettled is set while the page may be about to change by itself.
	Unsettled bool
	Tickets   []ticket
	Receipt   web.Receipt
	Refunds   []string
	// PayURL is the provider's open page. CheckoutPath is set for the browser that made the hold, and for an offer.
	PayURL, CheckoutPath  string
	Paid, Emailed         bool
	CanCancel, FullRefund bool
	// Terms are those that the booking was sold under, whatever the cinema's are now.
	Terms string
}

func (v ticketsView) CalledOffNote() string { return calledOffNote(v.Booking) }

// SeatsFree reports whether all of the booking's seats could be held again.
func (v ticketsView) SeatsFree() bool {
	return !slices.ContainsFunc(v.Booking.Seats, func(seat string) bool {
		i, found := v.Show.Plan.Find(seat)
		return !found || v.snapshot.Status[i] != booking.Available
	})
}

type ticket struct {
	booking.Ticket
	QR template.HTML
}

func (s shop) tickets(c *web.Call, b *booking.Booking, show screening) error {
	wasLive := b.Live()
	b, err := s.Payments.Recheck(c.Context(), linkHolder, b.ID)
	if err != nil {
		return err
	}
	if b.RebookedAs != (booking.ID{}) {
		return c.Redirect(s.Tickets.Path(b.RebookedAs))
	}
	if b, err = s.Payments.Standing(c.Context(), b); err != nil {
		return err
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
		Unsettled: b.Status == booking.Pending || b.RefundDue > 0 || show.CalledOff && b.Live() ||
			hasPayment(b, func(p booking.Payment) bool { return p.Status == booking.PaymentPending }),
	}
	if page := b.OpenPage(); page != nil {
		view.PayURL = page.URL
	}
	if v, _ := s.welcome(c); v.made(b) { // tickets need no session
		view.CheckoutPath = checkoutPath(b.Show)
	}
	if b.Offered {
		view.CheckoutPath = view.Hold.Path + "/checkout"
	}
	if view.Stage == confirmed {
		_, refusal := s.Sales.Quote(c.Context(), linkHolder, b.ID, booking.Cancellation{})
		view.CanCancel, view.Terms = refusal == nil, cancellationTerms(show.Show, b.RefundTiers, s.Now())
		if view.FullRefund = b.RefundsInFull(s.Now()); view.FullRefund {
			view.Terms = "Cancel before " + display.ShortWhen(show.Show.Cinema, b.Moves.RefundUntil) + " for a full refund."
		}
		for _, t := range s.Tickets.Tickets(b) {
			qr, err := tickets.SVG(t.Code)
			if err != nil {
				return err
			}
			view.Tickets = append(view.Tickets, ticket{t, template.HTML(qr)})
		}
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
	if !b.HadTickets() && (!b.Live() || show.CalledOff) {
		return c.Redirect(s.Tickets.Path(b.ID))
	}
	file := s.EntryAt(show.snapshot, b).File()
	return c.Send(file.MediaType, file.Content)
}
