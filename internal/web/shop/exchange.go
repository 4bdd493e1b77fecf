package shop

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/seatmap"
)

// exchangeDays is how many of a cinema's days an exchange offers.
const exchangeDays = 60

var exchangeShowsPage, exchangeSeatsPage, exchangeQuotePage = newShowPage("exchange-shows"), newShowPage("exchange-seats"), newShowPage("exchange-quote")

var errNoExchange = fault.New(fault.CancellationClosed,
	"the cinema's terms give nothing back for these tickets now, so they cannot be exchanged")

func isExchange(b *booking.Booking) bool { return b.Replaces != booking.ID{} }

// pendingExchange returns the hold that waits for its difference to be paid, or nil.
func pendingExchange(o *booking.Order) *booking.Booking {
	return first(o.Bookings, func(b *booking.Booking) bool { return isExchange(b) && b.Status == booking.Pending })
}

func (s shop) chooseShow(c *web.Call, b *booking.Booking, from screening) error {
	cinema := from.Show.Cinema
	days, err := s.Search.Days(c.Context(), catalog.Query{CinemaID: cinema.ID}, exchangeDays)
	if err != nil {
		return err
	}
	view := struct {
		screening
		Back  string
		Days  []link
		Shows []catalog.Listing
	}{screening: from, Back: s.Tickets.Path(b.ID)}
	chosen := cmp.Or(c.Form.Get("date"), fmt.Sprint(cinema.BusinessDay(from.Show.Start)))
	if len(days) > 0 && !slices.Contains(days, chosen) {
		chosen = days[0]
	}
	for _, day := range days {
		date, _ := time.Parse(time.DateOnly, day) // the search wrote it
		view.Days = append(view.Days, link{Text: i18n.Time(date, "Monday 2 January"), URL: day, Current: day == chosen})
	}
	view.Shows, err = s.listings(c.Context(), catalog.Query{CinemaID: cinema.ID, Date: chosen})
	if err != nil {
		return err
	}
	view.Shows = slices.DeleteFunc(view.Shows, func(show catalog.Listing) bool {
		return show.ID == b.Show || show.Cancelled || !s.Now().Before(show.SalesEndAt) || s.Now().Before(show.SalesStartAt)
	})
	return c.Render(http.StatusOK, exchangeShowsPage, view)
}

// swap is an exchange as far as the buyer has chosen it. Its screening is the show of the new seats.
type swap struct {
	screening
	Old  *booking.Booking
	From *catalog.Show
	// Give are the old seats, and Take the new ones, or nil for the best.
	Give, Take []string
	// Action is the page's own address, and Back that of the old tickets.
	Action, Back, Problem string

	caller access.Caller
}

func (s shop) withExchange(handle func(*web.Call, *swap) error) web.Handler {
	return s.withTickets(func(c *web.Call, b *booking.Booking, from screening) error {
		inviteHolder(c, b, from.Show)
		to, err := s.loadScreening(c)
		if err != nil {
			return err
		}
		if to.Show.Cinema.ID != from.Show.Cinema.ID {
			return fault.New(fault.Invalid, "tickets can only be exchanged within their cinema")
		}
		v, err := s.visitor(c)
		if err == nil {
			v, err = s.withPlace(c, v, to.Show)
		}
		if err != nil {
			return err
		}
		x := &swap{
			screening: to, Old: b, From: from.Show, Give: c.Form["give"], Take: c.Form["seat"],
			Action: c.URL.Path, Back: s.Tickets.Path(b.ID), caller: v.caller(b.Buyer),
		}
		if x.Give == nil && (len(b.Seats) == 1 || !c.Form.Has("quote")) {
			x.Give = b.Seats
		}
		return handle(c, x)
	})
}

// Gives reports whether a seat is among those to give back.
func (x *swap) Gives(seat string) bool { return slices.Contains(x.Give, seat) }

// TicketName tells the old tickets apart: by their seats, or else by their types.
func (x *swap) TicketName(seat string) i18n.Text {
	if line, _, ok := catalog.ParseTicketID(seat); ok {
		return i18n.Commas([]i18n.Text{display.Seat(x.From, seat), i18n.Own(x.Old.Lines[line].Name)})
	}
	return i18n.Raw(seat)
}

func (x *swap) request() booking.Swap {
	swap := booking.Swap{Seats: slices.Clone(x.Give), Show: x.Show.ID}
	if !x.Show.Unreserved() {
		swap.To = slices.Clone(x.Take)
	}
	return swap
}

// chooseSeats shows the map or, once seats are chosen, what the exchange would come to.
func (s shop) chooseSeats(c *web.Call, x *swap) error {
	switch {
	case !c.Form.Has("quote"):
		return s.renderExchangeSeats(c, x, nil)
	case c.Form.Get("quote") == "best":
		x.Take = nil
	case x.Take == nil:
		return s.renderExchangeSeats(c, x, errNonePicked)
	}
	return s.renderExchangeQuote(c, x, nil)
}

func (s shop) renderExchangeSeats(c *web.Call, x *swap, problem error) error {
	seats := seatsView{screening: x.screening, Map: seatmap.New(x.snapshot)}
	if x.Show.ID == x.Old.Show {
		seats.Map.Own(x.Old.Seats)
	}
	if lost := seats.Map.Pick(x.Take[:min(len(x.Take), 2*x.Show.Cinema.MaxSeats)]); lost != nil && problem == nil {
		problem = fault.New(fault.SeatsTaken, "sorry, somebody else has just taken %s", lost[0].ID)
	}
	status, message := c.Explain(explainSeatRule(problem, x.Show))
	if problem != nil && !c.Form.Has("quote") && c.Method == http.MethodGet {
		status = http.StatusOK // the page's script is asking what became of its seats
	}
	x.Problem = message
	return c.Render(status, exchangeSeatsPage, struct {
		*swap
		Seats seatsView
	}{x, seats})
}

// quoteExchange also narrows the swap to the seats that would change.
func (s shop) quoteExchange(ctx context.Context, x *swap) (*booking.Booking, int64, error) {
	if x.Give == nil {
		return nil, 0, fault.New(fault.Invalid, "tick at least one ticket to exchange")
	}
	refund, err := s.Sales.Quote(ctx, linkHolder, x.Old.ID, booking.Cancellation{Seats: x.Give})
	if err != nil {
		return nil, 0, err
	}
	if !worthExchanging(x.Old, refund) {
		return nil, 0, errNoExchange
	}
	b, balance, err := s.Sales.QuoteExchange(ctx, x.caller, x.Old.ID, x.request())
	if err != nil {
		return nil, 0, err
	}
	if x.Show.ID == x.Old.Show && !slices.ContainsFunc(b.Seats, func(seat string) bool { return !x.Gives(seat) }) {
		return nil, 0, fault.New(fault.Invalid, "these are the seats that you have: pick others")
	}
	x.Give, x.Take = refund.Seats, b.Seats
	if given := private.Of(b).Given; given != nil {
		x.Give = nil
		for _, i := range given {
			if line := x.Old.Lines[i]; line.Kind == booking.TicketLine {
				x.Give = append(x.Give, line.Seat)
			}
		}
	}
	return b, balance, nil
}

// worthExchanging is false once the refund terms would let tickets count for nothing. Free ones, such as a pass's, lose nothing.
func worthExchanging(b *booking.Booking, refund booking.Quote) bool {
	paid := func(l booking.Line) bool {
		return !l.Cancelled && l.Paid()+l.Points > 0 && slices.Contains(refund.Seats, l.Seat)
	}
	return refund.Amount+refund.Points > 0 || !slices.ContainsFunc(b.Lines, paid)
}

func (s shop) renderExchangeQuote(c *web.Call, x *swap, problem error) error {
	b, balance, err := s.quoteExchange(c.Context(), x)
	if web.Refused(err) {
		return s.renderExchangeSeats(c, x, err)
	}
	if err != nil {
		return err
	}
	view := struct {
		*swap
		New *booking.Booking
		// Balance is to pay, and Refund its opposite. Paid is what was paid for all that is given back.
		Balance, Refund, Paid int64
		Rows                  []web.ReceiptRow
		Online                bool
	}{swap: x, New: b, Balance: balance, Refund: -balance, Rows: web.ReceiptOf(b, x.Show.Cinema).Rows, Online: s.paysOnline(c, x.Show.Cinema)}
	view.Paid = paidFor(x.Old, x.Give)
	status, message := c.Explain(problem)
	x.Problem = message
	return c.Render(status, exchangeQuotePage, view)
}

func (s shop) exchange(c *web.Call, x *swap) error {
	_, _, err := s.quoteExchange(c.Context(), x)
	if err == nil {
		err = s.checkNoPayment(c.Context(), x.Old)
	}
	var b *booking.Booking
	if err == nil {
		request := x.request()
		request.Balance = new(shownAmount(c, "balance"))
		b, err = s.Sales.Exchange(c.Context(), x.caller, x.Old.ID, request)
	}
	if web.Refused(err) {
		return s.renderExchangeQuote(c, x, err)
	}
	if err != nil {
		return err
	}
	return c.Redirect(s.Tickets.Path(b.ID))
}
