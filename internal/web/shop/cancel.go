package shop

import (
	"errors"
	"net/http"
	"slices"
	"strconv"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/web"
)

var cancelPage, releasePage = newShowPage("cancel"), newShowPage("release")

func (s shop) quote(c *web.Call, b *booking.Booking, show screening) error {
	return s.renderQuote(c, b, show, nil)
}

// renderQuote asks before cancelling the seats that the form names, or all of them.
func (s shop) renderQuote(c *web.Call, b *booking.Booking, show screening, problem error) error {
	back := s.Tickets.Path(b.ID)
	if stageOf(b, show) != confirmed {
		return c.Redirect(back)
	}
	quote, err := s.Sales.Quote(c.Context(), linkHolder, b.ID, booking.Cancellation{Seats: withFamilies(b, c.Form["seat"])})
	if err != nil {
		return err
	}
	if len(quote.Seats) == 0 {
		return c.Redirect(back)
	}
	view := struct {
		screening
		Of            *booking.Booking
		Quote         booking.Quote
		Whole         bool
		Paid          int64
		Back, Problem string
	}{screening: show, Of: b, Quote: quote, Whole: len(quote.Seats) == len(b.Seats), Back: back}
	view.Paid = paidFor(b, quote.Seats)
	status, message := c.Explain(problem)
	view.Problem = message
	return c.Render(status, cancelPage, view)
}

func (s shop) cancel(c *web.Call, b *booking.Booking, show screening) error {
	shown, err := strconv.ParseInt(c.PostForm.Get("refund"), 10, 64)
	if err != nil {
		return s.renderQuote(c, b, show, nil)
	}
	_, err = s.Sales.Cancel(c.Context(), linkHolder, b.ID, booking.Cancellation{Seats: c.Form["seat"], Refund: &shown})
	if errors.Is(err, fault.AmountChanged) {
		return s.renderQuote(c, b, show, err)
	}
	if err != nil {
		return err
	}
	return c.Redirect(s.Tickets.Path(b.ID))
}

// release gives up a hold, or a reservation once the buyer is sure. If it was paid for a moment ago, the buyer sees their tickets instead.
func (s shop) release(c *web.Call, b *booking.Booking, show screening) error {
	b = s.Payments.RefreshBooking(c.Context(), b)
	if rules.IsReserved(b) && !c.PostForm.Has("sure") {
		return c.Render(http.StatusOK, releasePage, struct {
			screening
			Seats []string
			Back  string
		}{show, b.Seats, s.Tickets.Path(b.ID)})
	}
	if _, err := s.Sales.Cancel(c.Context(), linkHolder, b.ID, booking.Cancellation{HoldOnly: true}); err != nil && !holdEnded(err) {
		return err
	}
	if private.Of(b).InOrder && c.Cookie(web.BasketCookie) == b.Order.String() {
		return c.Redirect("/basket")
	}
	return c.Redirect(s.Tickets.Path(b.ID))
}

// paidFor is what was paid for some of a booking's tickets and, if they are its last, for the rest of it.
func paidFor(b *booking.Booking, seats []string) (paid int64) {
	tickets := len(b.Seats)
	for _, line := range b.Lines {
		if line.Cancelled {
			continue
		}
		if line.Compulsory {
			tickets-- // as many of them stay as there are tickets left
		}
		if len(seats) == len(b.Seats) || slices.Contains(seats, line.Seat) || line.Compulsory && tickets < len(seats) {
			paid += line.Paid()
		}
	}
	return paid
}

// withFamilies adds to some seats the rest of each family ticket that they are part of, since that is cancelled only whole.
func withFamilies(b *booking.Booking, seats []string) []string {
	families := map[int]bool{}
	for _, line := range b.Lines {
		if line.Family != nil && slices.Contains(seats, line.Seat) {
			families[line.Family.Number] = true
		}
	}
	for _, line := range b.Lines {
		if line.Family != nil && families[line.Family.Number] && !slices.Contains(seats, line.Seat) {
			seats = append(seats, line.Seat)
		}
	}
	return seats
}
